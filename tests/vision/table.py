"""One simulated table, filmed and calibrated once for all the vision tests."""

from functools import cache

from sharkboard.game.spectator import Spectator
from sharkboard.simulator import rig
from sharkboard.simulator.table import SimulatedTable
from sharkvision.observer import MAX_FRAME_RATE, Observer

FISH = ("red", "yellow", "green", "blue")
SPACES = 24


@cache
def set_up_frames():
    return list(SimulatedTable(0, own_dice=True).setup_frames())


def calibration():
    """Learned from `set_up_frames`."""
    return rig.learn_table(FISH, SPACES, False)


def film(table, seconds, drive=1.0, since=0.0):
    """The shark stands for the first second."""
    for n in range(round(since * MAX_FRAME_RATE), round(seconds * MAX_FRAME_RATE)):
        t = n / MAX_FRAME_RATE
        table.step(t, drive if t > 1 else 0.0)
        yield table.frame()


def calls(frames, learned=None):
    learned = learned or calibration()
    observer, spectator = Observer(learned), Spectator(learned.track)
    return [event for frame in frames for event in spectator.watch(observer.see(frame))]


def named(events, name):
    return [event for event in events if event.name == name]
