"""The daemon's loop, history, socket and page on a simulated table whose parts fail at random."""

import math
import resource
from collections import Counter
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass
from random import Random
from types import SimpleNamespace
from unittest.mock import patch

from sharkboard.app.hosting import host
from sharkboard.devices.drive import open_drive
from sharkboard.devices.motor import LEASE_SECONDS
from sharkboard.game import commands
from sharkboard.game.events import Eaten
from sharkboard.game.phase import Phase
from sharkboard.protocol.chemistry import Chemistry
from sharkboard.settings.sections import Settings
from sharkboard.simulator.electrics import Electrics, Fault
from sharkboard.simulator.simulation import Simulation
from sharkboard.web.address import listen
from sharkboard.web.server import serve_page
from sharkvision.sighting import Sighting
from tests.firmware.board import eventually
from tests.soak.parts import Pico, SoundCard
from tests.soak.phones import Phones

MISHAPS = {
    "camera": ("lost", "covered"),
    "serial": ("unplugged", "garbled", "deaf", "reset"),
    "speaker": ("stalled",),
    "meter": (Fault.NO_METER, Fault.NO_PACK, Fault.WRONG_VOLTAGE),
    "motor": (Fault.STALL, Fault.SWITCH_OFF, Fault.ERRATIC, Fault.SLIPPING),
    "disk": ("full",),
    "loop": ("stuck",),
    "person": ("pause",),
}
SECONDS_BETWEEN_MISHAPS = 20
LONGEST_GAME_SECONDS = 30 * 60
OFF_WITHIN_SECONDS = 0.6
"""Of a camera or a Pico falling silent: the half second that is promised, and one step."""


@dataclass(frozen=True)
class Mishap:
    kind: str
    began: float
    ends: float


class Table:
    def __init__(self, loop, api, pico, card, random):
        self.loop, self.api, self._pico, self._card, self._random = loop, api, pico, card, random
        self.rig, self.game = loop.rig, loop.game
        self.caused, self.false_calls = Counter(), []
        self._mishaps, self._calls, self._high_at = {}, [], -math.inf
        self._advance, self.rig.advance = self.rig.advance, self._see
        loop.listeners.append(lambda event: isinstance(event, Eaten) and self._calls.append(event))

    def play(self):
        """One game to its verdict, with an adult who resumes it after each pause."""
        random, deadline = self._random, self.loop.now + LONGEST_GAME_SECONDS
        fish = tuple(random.sample(self.rig.equipment.fish, random.randint(2, 4)))
        start = commands.Start(fish, {"pace": random.choice(["gentle", "normal", "fast"])})
        earlier, asked, full_disks = self.game.chase, None, self.caused["disk"]
        before = self._newest_game()
        while self.game.chase in (earlier, None) or self.game.phase is not Phase.OVER or self.loop.busy:
            assert self.loop.now < deadline, f"stuck in {self.game.phase}: {self.game.pause_reason}"
            waits = self.game.phase is Phase.PAUSED or not (self.loop.busy or self.game.phase is Phase.DOUBT)
            if waits and (asked is None or asked.done()) and random.random() < 0.1:
                if self.rig.drive.status().refusal and not self._mishaps:
                    self.rig.electrics.charge = 1.0
                    self.rig.drive.change_cells(Chemistry.ALKALINE)
                asked = self.loop.submit(commands.Resume() if self.game.phase is Phase.PAUSED else start)
            self.step(SECONDS_BETWEEN_MISHAPS)
        newest = self._newest_game()
        self._check_calls()
        self._mishaps.clear()
        self.step()
        assert self.caused["disk"] > full_disks or newest > before, "the game is not in the history"

    def step(self, between_mishaps=None):
        then = self.loop.now
        self._mishaps = {part: mishap for part, mishap in self._mishaps.items() if mishap.ends > then}
        self._break_parts()
        self.loop.step()
        now = self.loop.now
        self._card.pull(now - then)
        if self._pico:
            self._pico.step(now)
        self._check_motor(now)
        if between_mishaps and self._random.random() < (now - then) / between_mishaps:
            self._cause_mishap(now)

    def _cause_mishap(self, now):
        part = self._random.choice([part for part in MISHAPS if self._pico or part != "serial"])
        if self._pico and not self.caused:  # A short run has too few games with a Pico to leave it to chance.
            part = "serial"
        self.caused[part] += 1
        if part == "person":
            self.loop.submit(commands.Pause())
            assert not self.rig.electrics.pin_high, "a pause left the pin high"
        elif part == "loop":
            self.rig._now += LEASE_SECONDS + 0.1
            eventually(lambda: not self.rig.electrics.pin_high)
        else:
            seconds = self._random.choice((0.1, 1, 5, 60 if part in ("disk", "speaker") else 10))
            kind = self._random.choice(MISHAPS[part])
            if part == "disk":  # In mid-commit the limit would forbid the rollback too, unlike a full card.
                self.api.table.history.archive.flushed()
            self._mishaps[part] = Mishap(kind, now, now + (0.1 if kind == "reset" else seconds))

    def _kind(self, part):
        return self._mishaps[part].kind if part in self._mishaps else None

    def _break_parts(self):
        self.rig.electrics.fault = self._kind("meter") or self._kind("motor")
        self._card.stalled = "speaker" in self._mishaps
        if self._pico:
            self._pico.fault = self._kind("serial")
        most = resource.getrlimit(resource.RLIMIT_FSIZE)[1]
        resource.setrlimit(resource.RLIMIT_FSIZE, (0 if "disk" in self._mishaps else most, most))

    def _see(self, busy):
        now, sightings = self._advance(busy)
        if self._kind("camera") == "covered":
            return now, [Sighting(sighting.t) for sighting in sightings]
        return now, [] if self._kind("camera") else sightings

    def _check_motor(self, now):
        if not self.rig.electrics.pin_high:
            assert not (self._pico and self._pico.permit and now - self._high_at > LEASE_SECONDS), (
                "permit stays"
            )
            return
        self._high_at = now
        assert self.game.phase is Phase.PLAYING, f"the pin is high in {self.game.phase}"
        assert now <= self.rig.drive._motor._lease_ends <= now + LEASE_SECONDS, (
            "the pin is high with no lease"
        )
        for part, mishap in self._mishaps.items():
            silent = (
                mishap.kind == "lost"
                or part == "serial"
                or (mishap.kind is Fault.NO_METER and not self._pico)
            )
            assert not silent or now - mishap.began <= OFF_WITHIN_SECONDS, f"the pin is high despite {mishap}"

    def _check_calls(self):
        calls, self._calls, covered = self._calls, [], self.rig.table.eaten
        self.false_calls += [str(call) for call in calls if call.t < covered.get(call.fish, math.inf) - 0.75]

    def _newest_game(self):
        return max((game["id"] for game in self.api.ask("history", limit=1)["games"]), default=0)


@contextmanager
def open_table(folder, meter, drawn, seed):
    """`folder` must be the state folder."""
    random, card, made = Random(seed), SoundCard(), SimpleNamespace(pico=None, rig=None)
    settings = Settings(motor={"kind": "gpio"}, meter={"kind": meter, "port": str(folder / "pico")})
    clock = SimpleNamespace(monotonic=lambda: made.rig._now if made.rig else 0.0)
    with ExitStack() as stack:

        def real_drive(electrics):
            """With its file and its lease thread, which the simulation otherwise does without."""
            if meter == "pico":
                made.pico = stack.enter_context(closing(Pico(folder / "pico", electrics, random)))
            return stack.enter_context(open_drive(settings, folder, electrics.pins))

        stack.enter_context(patch.object(Electrics, "drive", real_drive))
        stack.enter_context(patch("sharkboard.devices.motor.time", clock))
        stack.enter_context(patch("miniaudio.PlaybackDevice", lambda **_: card))
        loop, api = stack.enter_context(host(settings, Simulation(seed, drawn=drawn), seed, as_daemon=True))
        made.rig, listener = loop.rig, listen("127.0.0.1", 0)
        stack.enter_context(serve_page(api, listener, folder))
        yield Table(loop, api, made.pico, card, random), Phones(api, listener.getsockname()[1], Random(seed))
