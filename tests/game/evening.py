"""A table for tests that read as stories: a fake clock, a camera that shows what it is told, and a
referee whose calls the test makes."""

from random import Random
from unittest.mock import patch

from sharkboard.game import chase
from sharkboard.game.calls import Bite, Unclear
from sharkboard.game.commands import Start
from sharkboard.game.equipment import Equipment
from sharkboard.game.events import Draw, Eaten, Moved, Roll, Winner
from sharkboard.game.game import Game
from sharkboard.game.phase import Phase
from sharkboard.protocol.options import Options
from sharkboard.simulator.gait import Gait
from sharkvision.sighting import Piece, Shark, Sighting, Track, View

BOX = ("red", "yellow", "green", "blue")
TRACK = Track(24, dict.fromkeys(BOX, 5))
TICK = 0.05


def piece(colour, place, **measured):
    """Each colour has a lane of its own."""
    return Piece(
        place, {each: 4 if each == colour else -4 for each in BOX}, BOX.index(colour) / 2, **measured
    )


class ScriptedReferee:
    def __init__(self):
        self.calls, self.reopened = [], []

    def watch(self, sighting, in_play):
        calls, self.calls = self.calls, []
        return calls

    def reopen(self, fish):
        self.reopened.append(fish)


class Evening:
    def __init__(self, on_board=BOX, *, motor=True, camera=True, seed=0, referee=None, **options):
        self.referee = ScriptedReferee()
        equipment = Equipment(BOX, motor, TRACK if camera else None)
        self.game = Game(equipment, Options(**options), Random(seed))
        self._use_referee = patch.object(chase, "Referee", referee or (lambda *_: self.referee))
        self.fish = {colour: piece(colour, 5.5) for colour in on_board}
        self.now = self.mouth = 0.0
        self.speed, self.gait, self.turns = 0.4, Gait(), 0.0
        self.hands = self.switched_on = False
        self.filming, self.board_in_view, self.speaker_free = camera, True, True
        self.events, self.view, self.dice = [], View(), None
        self.wait(1)

    @property
    def motor(self):
        return self.game.wants_motor

    @property
    def phase(self):
        return self.game.phase

    @property
    def alive(self):
        return self.game.chase.round.alive

    @property
    def verdicts(self):
        return [e.fish if isinstance(e, Winner) else e.between for e in self.events_of(Winner | Draw)]

    def events_of(self, kind):
        return [event for event in self.events if isinstance(event, kind)]

    def tick(self):
        speed = self.speed * (self.motor or self.switched_on)
        self.now = round(self.now + TICK, 3)
        self.mouth += self.gait.advance(self.turns + speed * TICK) - self.gait.advance(self.turns)
        self.turns += speed * TICK
        if self.filming:
            shark = Shark(self.mouth % 24, speed, 3, touched=self.hands)
            seen = Sighting(self.now, shark, tuple(self.fish.values()), self.hands, self.dice, view=self.view)
            self.events += self.game.see(seen if self.board_in_view else Sighting(self.now))
        with self._use_referee:
            self.events += self.game.step(self.now, self.speaker_free)

    def wait(self, seconds):
        for _ in range(round(seconds / TICK)):
            self.tick()

    def until(self, condition, seconds=30):
        """Returns how long it took."""
        began = self.now
        while not condition():
            assert self.now - began < seconds, f"still {self.phase} after {seconds} s"
            self.tick()
        return self.now - began

    def put(self, colour, place):
        """Puts a fish down anywhere, and gives the camera time to find it."""
        self.fish[colour] = piece(colour, place)
        self.until(lambda: any(f.colour == colour and f.position == place for f in self.game.scene.placed))

    def take_off(self, colour):
        del self.fish[colour]
        self.until(lambda: colour not in self.game.scene.fish)

    def say(self, command):
        self.events += self.game.execute(command, self.now, self.now)

    def start(self, *fish):
        self.say(Start(fish))
        self.until(lambda: self.phase is Phase.PLAYING)
        return self

    def call(self, *calls):
        self.referee.calls += calls
        self.tick()

    def bite(self, fish):
        self.call(Bite(self.now, fish, self.now))

    def swallow(self, fish, ago=0.0):
        self.call(Bite(self.now, fish, self.now - ago), Eaten(self.now, fish, self.now - ago, confidence=0.9))

    def unclear(self, fish, ago=2.0):
        self.call(Bite(self.now, fish, self.now - ago), Unclear(self.now, fish, self.now - ago))

    def throw(self, *faces):
        self.call(Roll(self.now, faces, faces, "people"))

    def move(self, fish, spaces=1, shoved=False):
        self.call(Moved(self.now, fish, self.game.chase.throws.steps[fish] + spaces, shoved))

    def next_roll(self):
        count = len(self.events_of(Roll))
        self.until(lambda: len(self.events_of(Roll)) > count)
        return self.events_of(Roll)[-1]

    def obey(self, roll):
        for fish in roll.colours:
            if fish in self.alive:
                self.move(fish)
