"""What children do with a fish that the shark never gets, on an invented table."""

from random import Random

import pytest

from sharkboard.game.events import Eaten
from sharkboard.game.referee import Referee
from sharkboard.game.scene import Scene
from sharkboard.simulator.drawing.painter import Painter
from sharkboard.simulator.limbs import Limb
from sharkboard.simulator.players import Players
from sharkboard.simulator.world import World
from sharkvision.frame import Frame
from sharkvision.geometry import COLUMNS
from sharkvision.observer import MAX_FRAME_RATE, Observer
from sharkvision.shark.tracker import SharkTracker
from tests.vision.invented import learned
from tools.footage.film import Film
from tools.footage.variety import invent

pytestmark = pytest.mark.film

START = 4.5


class Stage:
    """One fish, a space ahead of the mouth."""

    def __init__(self):
        self.design = invent(1)
        self.world = World(self.design.toy, mouth=START - 1.1)
        self.world.pose, self.world.drive = self.design.pose, 1.0
        self.players = Players(self.world, Random(1))
        self.fish = self.players.put_on_start("red")
        self.hand = Limb(0, 0)

    def reach(self, place, seconds):
        self.hand.seat = self.design.toy.angle(place) + self.design.pose.turn
        return self.hand.glide(self.world.spot(place, self.fish.stand.radius), self.world.now, seconds)

    def take(self):
        self.hand = Limb(self.design.toy.angle(START) + self.design.pose.turn, 0)
        self.world.limbs.append(self.hand)
        yield self.reach(self.fish.stand.place, 0.45)
        self.fish.hand = self.hand

    def leave(self):
        return self.hand.glide(self.hand.home, self.world.now, 0.5)

    def put_down(self, space):
        yield from self.players.carry(self.fish, self.hand, space)
        yield from self.players.withdraw(self.hand)

    def called_eaten(self, story, seconds):
        design, world = self.design, self.world
        world.run(story(self))
        painter = Painter(design.toy, design.look)
        film = Film(design.look.mount.size, design.sensor, MAX_FRAME_RATE, 1)
        observer, seen, calls = Observer(learned(1)), Scene(learned(1).track), []
        referee = Referee(seen, seen.track.starts)
        for t in (n / MAX_FRAME_RATE for n in range(round(seconds * MAX_FRAME_RATE))):
            world.step(t)
            sighting = observer.see(Frame(t, film.expose(painter.paint(world, ()), design.light)))
            seen.see(sighting)
            calls += referee.watch(sighting)
        assert seen.placed[0].colour == "red"
        return [call.t for call in calls if isinstance(call, Eaten)]


def taken_away(scene):
    yield 1.0
    yield from scene.take()
    yield scene.leave()


def held_over_the_track_and_drawn_back(scene):
    yield 1.0
    yield from scene.take()
    yield scene.reach(START + 3, 0.5) + 5.5
    yield scene.leave() + 0.5
    yield from scene.put_down(9)


def held_ahead_of_the_mouth(scene):
    yield 1.0
    yield from scene.take()
    while True:
        yield scene.reach(scene.world.mouth + 2, 0.3)


def snatched_and_held_over_the_head(scene):
    while scene.fish.stand.covered(scene.world.mouth) < -0.1:
        yield 0.02
    yield from scene.take()
    yield 1.4
    yield scene.leave() + 1.0
    yield from scene.put_down(7)


def put_at_the_tail_and_slid_forwards(scene):
    scene.world.drive, scene.world.mouth = 0.0, START + scene.design.toy.shark_length - 0.2
    yield 2.0
    for _ in range(5):
        scene.fish.stand = scene.fish.stand._replace(place=scene.fish.stand.place + 0.04)
        yield 0.1


@pytest.mark.parametrize(
    ("story", "seconds"),
    [
        (taken_away, 14),
        (held_over_the_track_and_drawn_back, 10),
        (held_ahead_of_the_mouth, 14),
        (put_at_the_tail_and_slid_forwards, 4),
        (snatched_and_held_over_the_head, 7),
    ],
)
def test_it_is_not_called_eaten(story, seconds):
    assert Stage().called_eaten(story, seconds) == []


@pytest.mark.parametrize("leap", [0, 0.42 * COLUMNS])
def test_one_that_is_left_to_stand_is_though_the_shark_seems_to_leap_past_it(monkeypatch, leap):
    scene, update = Stage(), SharkTracker.update
    learned(1)

    def mistaken(tracker, segments, turn, t):
        update(tracker, segments, turn, t)
        tracker.column += leap * (round(t * MAX_FRAME_RATE) == 22)

    monkeypatch.setattr(SharkTracker, "update", mistaken)
    assert scene.called_eaten(lambda _: iter(()), 6) == [pytest.approx(scene.fish.eaten_at + 0.5, abs=0.5)]
