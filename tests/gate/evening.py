"""One seeded evening of commands and mishaps. Each evening has only some kinds, so that the rare get deep."""

import heapq
import logging
from itertools import count
from random import Random
from unittest.mock import patch

from sharkboard.game import commands
from sharkboard.runtime.service import Service
from sharkboard.simulator.electrics import Fault
from tests.gate.audit import Audit
from tests.gate.table import open_table

FAULTS = (Fault.STALL, Fault.SWITCH_OFF, Fault.SLIPPING, Fault.ERRATIC, Fault.NO_PACK, Fault.WRONG_VOLTAGE)
DELAYS = (0, 0, 0, 0.05, 0.3, 2, 12)
LENGTHS = (0.1, 0.3, 0.7, 3, 25, 80)


class Faulty(Service):
    fails = False

    def step(self, snapshot, events):
        if self.fails:
            self.fails = False
            raise RuntimeError("caused by the test")
        return ()


class Evening:
    def __init__(self, table, events, random):
        self._table, self._loop, self._rig = table, table.loop, table.loop.rig
        self._events, self._random = events, random
        self.audit, self._faulty = Audit(table), Faulty()
        self._loop.add([self._faulty])
        self._later, self._order, self._asked = [], count(), []
        self._pace = random.choice(["gentle", "normal"])
        self._delays = random.choice([(0,), DELAYS])
        kinds = [getattr(self, name) for name in dir(self) if name.startswith("do_")]
        self._rates = {self.start: 0.5} | {
            kind: random.choice([0.03, 0.1, 0.3])
            for kind in random.sample(kinds, random.choice([1, 2, 3, 6]))
        }

    def step(self):
        rig, then = self._rig, self._rig.t
        faults = {rig.electrics.fault, "unplugged" if rig.pico and not rig.pico.plugged else None}
        self._loop.step()
        for said, done in self._asked:
            if done.done() and not done.exception():
                self.audit.word(said)
        self._asked = [asked for asked in self._asked if not asked[1].done()]
        self.audit.check(self._events, faults - self._unseen(), rig.t - then)
        self._events.clear()
        seconds = rig.t - then
        for act, rate in self._rates.items():
            if self._random.random() < rate * seconds:
                act()
        while self._later and self._later[0][0] <= rig.t:
            heapq.heappop(self._later)[2]()

    def start(self):
        game = self._loop.game
        play = commands.Start((), {"pace": self._pace})
        launches = [play, play, play, commands.RunShark(self._random.choice([2, 60])), commands.Park()]
        command = commands.Resume() if game.phase == "paused" else self._random.choice(launches)
        if game.phase in ("paused", "idle", "over") or self._random.random() < 0.05:
            self._say(command, self._rig.t, self._random.choice(self._delays))

    def do_halt(self):
        self._halt(self._random.choice([commands.Stop(), commands.Pause()]))

    def do_press(self):
        """On the page, where it may wait in a queue, or on the button."""
        said = self._rig.t
        if self._rig.motor_on:
            pin = self._rig.electrics.pins.pin(27)
            pin.drive_low()
            self.audit.halt(said)
            assert not self._rig.motor_on, "a press left the motor on"
            self._after(self._random.choice([0.1, 2.5]), pin.drive_high)
        else:
            self._after(self._random.choice(self._delays), lambda: self._press(said))

    def do_doubt(self):
        if self._loop.game.phase == "playing":
            self._loop.submit(commands.RaiseDoubt("red"))

    def do_answer(self):
        fish = self._random.choice(["red", "blue"])
        self._loop.submit(self._random.choice([commands.Spare(fish), commands.MarkEaten((fish,))]))
        self.audit.answer()

    def do_freeze(self):
        """What is sent meanwhile arrives afterwards, in any order."""
        said = self._rig.t + 0.5
        self._rig.t += self._random.choice([1.1, 5, 600])
        self._rig.electrics.advance(self._rig.t)
        self.audit.halt(self._rig.t)
        if self._random.random() < 0.5:
            self._after(0.3, lambda: self._say(commands.RunShark(2), said, 0))

    def do_hand(self):
        self._for_a_while(self._rig, "hands", True, False)

    def do_lose_frames(self):
        self._for_a_while(self._rig, self._random.choice(["camera_lost", "covered"]), True, False)

    def do_slow_frames(self):
        self._for_a_while(self._rig, "vision_seconds", self._random.choice([0.1, 0.2, 0.32, 0.6]), 0.0)

    def do_break_a_part(self):
        fault = self._random.choice(FAULTS if self._rig.pico else (*FAULTS, Fault.NO_METER))
        self._for_a_while(self._rig.electrics, "fault", fault, None)

    def do_upset_the_pico(self):
        pico, kind = self._rig.pico, self._random.choice(["reset", "overload", "unplug"])
        if pico and kind == "unplug":
            pico.unplug()
            self._after(self._random.choice(LENGTHS[:4]), pico.plug)
        elif pico and (kind == "reset" or pico.permit):
            getattr(pico, kind)()
            self._after(0.199, lambda at=self._rig.t: self.audit.halt(at))  # Heard in the second step.

    def do_raise_in_a_service(self):
        self._faulty.fails = True
        self._after(0.001, lambda at=self._rig.t: self.audit.halt(at))

    def do_pack_away(self):
        """The Pi takes its time to go off, and then is found not to have."""
        shutdown = self._table.shutdown
        self._halt(commands.Stop())
        shutdown._power_off = lambda: None
        self._loop.submit(shutdown.begin)
        self._after(20, lambda: setattr(shutdown, "_blocks", False))

    def _unseen(self):
        """Only a camera sees a wheel slip."""
        game, rig = self._loop.game, self._rig
        sees = game.scene and not (rig.camera_lost or rig.covered or rig.vision_seconds or rig.hands)
        return {None} if sees else {None, Fault.SLIPPING}

    def _halt(self, command):
        self._loop.submit(command)
        self.audit.halt(self._rig.t + 0.001)
        assert not self._rig.motor_on, "a halt left the motor on"

    def _say(self, command, said, delay):
        arrived = self._rig.t
        self._after(delay, lambda: self._asked.append((said, self._loop.submit(command, arrived))))

    def _press(self, said):
        if self._loop.interrupt():
            self.audit.halt(self._rig.t)
        else:
            button = self._table.button
            self._asked.append((said, self._loop.submit(lambda now: button.press(now, said), said)))
            self.audit.answer()

    def _after(self, seconds, act):
        heapq.heappush(self._later, (self._rig.t + seconds, next(self._order), act))

    def _for_a_while(self, part, name, value, usual):
        if getattr(part, name) == usual:
            setattr(part, name, value)
            self._after(self._random.choice(LENGTHS), lambda: setattr(part, name, usual))


def play_evening(seed, steps):
    """Raises AssertionError if a promise is broken. Gives a tally of the starts that were checked."""
    random = Random(seed)
    pico, camera = random.random() < 0.6, random.random() < 0.85
    with open_table(pico, camera, seed) as (table, events), patch.object(logging.Logger, "error"):
        evening = Evening(table, events, random)
        for _ in range(steps):
            try:
                evening.step()
            except AssertionError as error:
                raise AssertionError(f"{error}, with seed {seed} at {table.loop.now} s") from error
        return evening.audit.tally
