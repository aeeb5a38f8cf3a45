"""A bench for when no daemon runs. It steps the daemon's own loop, so a run passes the same interlock."""

import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from typing import Any, cast

from sharkboard.api import power
from sharkboard.app.wiring import open_loop
from sharkboard.devices.drive import Drive
from sharkboard.devices.errors import PartError
from sharkboard.diagnostics.bench import DEVICES, SETTLING_SECONDS, SIMULATION, TEST_SECONDS, Bench, Source
from sharkboard.game.commands import RunShark
from sharkboard.protocol.client import Json
from sharkboard.protocol.paths import state_folder
from sharkboard.runtime.loop import Loop
from sharkboard.settings.choices import ChoiceFile
from sharkboard.settings.sections import ButtonSettings, CameraSettings, Settings, SpeechSettings
from sharkboard.simulator.faults import Fault
from sharkboard.simulator.simulation import Simulation
from sharkvision.errors import VisionError


class LocalBench(Bench):
    def __init__(self, loop: Loop, source: Source) -> None:
        super().__init__(source)
        self._loop = loop
        self.wait(SETTLING_SECONDS)

    def ask(self, command: str, **arguments: Any) -> Json:
        return cast(Json, power.endpoints[command].answer(self, arguments) or {})

    def with_drive(self, work: Callable[[Drive], power.T]) -> power.T:
        return work(self._loop.rig.drive)

    def wait(self, seconds: float) -> None:
        # Between games the simulated table takes a reading less often than a real one.
        end = self._loop.rig.now() + (2 * seconds if self.source.simulated else seconds)
        while self._loop.rig.now() < end:
            self._step()

    def run(self, seconds: float) -> None:
        self._step()
        started = self._loop.submit(RunShark(seconds))
        while not started.done() or self._loop.game.manoeuvre or self._loop.rig.drive.running:
            self._step()
        started.result()

    def _step(self) -> None:
        self._loop.step()
        if not self.source.simulated:
            self._loop.rig.wait(True, self._loop.inbox.arrived)


@contextmanager
def device_bench(settings: Settings, moves: bool) -> Iterator[Bench]:
    if settings.camera.recording and settings.motor.kind != "none":
        raise PartError(
            "motor", "The camera is a recording, so the motor stays off. Set camera.source to a camera."
        )
    chosen = ChoiceFile(settings, state_folder()).current
    speech = SpeechSettings(language=chosen.language, volume=chosen.volume, speaker=chosen.speaker)
    seeing = settings.model_copy(update={"speech": speech, "button": ButtonSettings()})
    blind = seeing.model_copy(update={"camera": CameraSettings(source="none")})
    with ExitStack() as stack:
        try:
            loop = stack.enter_context(open_loop(seeing if moves else blind, None, aloud=moves))
        except VisionError as error:
            print(f"No lap time: {error}", file=sys.stderr)
            loop = stack.enter_context(open_loop(blind, None))
        yield LocalBench(loop, DEVICES)


@contextmanager
def simulated_bench(settings: Settings, fault: Fault | None) -> Iterator[Bench]:
    """The simulated shark first gets a history of healthy runs to compare with, and then the fault."""
    from sharkboard.simulator.past import past_weeks
    from sharkboard.simulator.rig import SimulatedRig

    with open_loop(settings, Simulation(0, drawn=False), aloud=False) as loop:
        bench, rig = LocalBench(loop, SIMULATION), loop.rig
        assert isinstance(rig, SimulatedRig)
        for _ in range(3 if rig.drive.status().motor != "none" else 0):
            bench.run(TEST_SECONDS)
            bench.wait(SETTLING_SECONDS)
        rig.drive.restore(past_weeks(rig.drive.history().runs, wears=fault is Fault.WORN_MOTOR))
        rig.electrics.fault = fault
        bench.wait(SETTLING_SECONDS)
        yield bench
