"""Plays whole simulated games through the real loop, motor class and meter class."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from math import inf
from typing import Any, TypeVar

from sharkboard.app.wiring import open_loop
from sharkboard.game.commands import Start
from sharkboard.game.events import Doubt, Eaten, Event, Notice, Winner
from sharkboard.power.alerts import Alert
from sharkboard.runtime.loop import Loop
from sharkboard.settings.sections import Settings
from sharkboard.simulator.playing import play_out
from sharkboard.simulator.rig import SimulatedRig
from sharkboard.simulator.simulation import SIMULATED_DEVICES, Child, Simulation

TRIPS = {notice.value for notice in Alert if notice.stops}
EARLY_SECONDS = 0.75
E = TypeVar("E", bound=Event)


def simulated_settings(**sections: Any) -> Settings:
    """With a motor and a meter, unless `sections` say otherwise."""
    devices = {name: values | sections.get(name, {}) for name, values in SIMULATED_DEVICES.items()}
    return Settings.model_validate(sections | devices)


@contextmanager
def simulated(
    seed: int = 0,
    *,
    drawn: bool = False,
    reaction: float = 0.5,
    fast_start: bool = False,
    calibrated: bool = True,
    children: Mapping[str, Child] | None = None,
    **sections: Any,
) -> Iterator[tuple[Loop, list[Event]]]:
    """A loop on a simulated table, and the list that its events go to."""
    settings = simulated_settings(**sections)
    everyone = dict.fromkeys(settings.board.fish, Child(reaction)) | dict(children or {})
    table = Simulation(seed, fast_start, drawn, calibrated=calibrated, children=everyone)
    with open_loop(settings, table, aloud=False) as loop:
        events: list[Event] = []
        loop.listeners.append(events.append)
        yield loop, events


def rig_of(loop: Loop) -> SimulatedRig:
    assert isinstance(loop.rig, SimulatedRig)
    return loop.rig


def step_until(loop: Loop, condition: Callable[[], object], seconds: float = 300) -> None:
    deadline = loop.now + seconds
    while not condition():
        assert loop.now < deadline, f"still {loop.game.phase} after {seconds} s"
        loop.step()


def step_for(loop: Loop, seconds: float) -> None:
    end = loop.now + seconds
    step_until(loop, lambda: loop.now >= end, seconds + 1)


def of_kind(events: Iterable[Event], kind: type[E]) -> list[E]:
    return [event for event in events if isinstance(event, kind)]


def trips(events: Iterable[Event]) -> list[Notice]:
    """Those of the guards that stop the motor."""
    return [notice for notice in of_kind(events, Notice) if notice.kind in TRIPS]


@dataclass
class Outcome:
    events: list[Event]
    seconds: float
    winner: str | None
    doubts: int
    tips: int
    """Fish that were called while the shark rested with their tip still outside its mouth."""
    faults: list[str]


def play(seed: int, players: int = 4, **table: Any) -> Outcome:
    """One game, checked against the simulator's own geometry."""
    with simulated(seed, **table) as (loop, events):
        box = loop.rig.equipment.fish
        play_out(loop, Start(tuple(box[(seed + seat) % len(box)] for seat in range(players))))
        chase, world = loop.game.chase, rig_of(loop).table
        assert chase
        early = [
            call
            for call in of_kind(events, Eaten)
            if call.t < world.eaten.get(call.fish, inf) - EARLY_SECONDS
        ]
        # As on the rough recorded tables, where a shark may rest on all but the tip of a fish.
        nearly = world.nearly_eaten if rig_of(loop).electrics.toy.steps else {}
        tips = {c.fish: nearly[c.fish] for c in early if c.t >= nearly.get(c.fish, inf) - EARLY_SECONDS / 2}
        verdict, truth = chase.round.verdict, world.verdict(eaten=world.eaten | tips)
        winner = verdict.fish if isinstance(verdict, Winner) else None
        faults = [f"{c.fish} was called eaten at {c.t} s, and was not" for c in early if c.fish not in tips]
        if truth is None or truth.winner != winner:
            faults.append(f"the verdict is {verdict}, by geometry {truth}, with {world.eaten}")
        faults += [f"the guard {trip.kind} tripped at {trip.t} s" for trip in trips(events)]
        if rig_of(loop).electrics.pin_high:
            faults.append("the motor is still on")
        return Outcome(
            events, chase.played.at(loop.now), winner, len(of_kind(events, Doubt)), len(tips), faults
        )
