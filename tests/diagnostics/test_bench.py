"""A run that a terminal asks for, with no daemon."""

import pytest

from sharkboard.app.wiring import open_loop
from sharkboard.diagnostics.bench import SIMULATION
from sharkboard.diagnostics.local_bench import LocalBench
from sharkboard.game.phase import Phase
from sharkboard.simulator.electrics import Electrics
from sharkboard.simulator.simulation import Simulation
from tests.firmware.stand_in import StandInPico
from tools.games.playing import simulated_settings


@pytest.mark.parametrize("mishap", [None, "reset", "freeze", "ctrl-z"])
def test_what_befalls_a_countdown_voids_the_run(mishap):
    with open_loop(simulated_settings(), Simulation(0, drawn=False), aloud=False) as loop:
        rig, ran, counted = loop.rig, [], []
        rig.electrics = Electrics()
        pico = StandInPico(rig.electrics)
        rig.drive = pico.drive()

        def watch():
            ran.append(pico.motor_on)
            counted.extend([loop.now] * (loop.game.phase is Phase.COUNTDOWN))
            if len(counted) == 30:
                rig._now += 60 if mishap == "freeze" else 0
                {"reset": pico.reset, "ctrl-z": rig.drive.stop}.get(mishap, lambda: None)()
                counted.append(loop.now)

        loop.after_step.append(watch)
        LocalBench(loop, SIMULATION).run(1)
    assert len(counted) > 30
    assert any(ran) == (mishap is None)
