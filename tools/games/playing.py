"""Plays whole simulated games through the real loop, motor class and meter class."""

from contextlib import contextmanager
from dataclasses import dataclass
from math import inf
from typing import Any

from sharkboard.app.wiring import open_loop
from sharkboard.game.commands import Start
from sharkboard.game.events import Doubt, Eaten, Winner
from sharkboard.power.alerts import Alert
from sharkboard.settings.sections import Settings
from sharkboard.simulator.playing import play_out
from sharkboard.simulator.simulation import SIMULATED_DEVICES, Simulation

TRIPS = {notice.value for notice in Alert if notice.stops}
EARLY_SECONDS = 0.75


def simulated_settings(**sections: Any) -> Settings:
    """With a motor and a meter, unless `sections` say otherwise."""
    devices = {name: values | sections.get(name, {}) for name, values in SIMULATED_DEVICES.items()}
    return Settings.model_validate(sections | devices)


@contextmanager
def simulated(
    seed=0, *, drawn=False, reaction=0.5, fast_start=False, calibrated=True, children=None, **sections
):
    """A loop on a simulated table, and the list that its events go to."""
    table = Simulation(seed, fast_start, drawn, reaction, calibrated=calibrated, children=children or {})
    with open_loop(simulated_settings(**sections), table, aloud=False) as loop:
        events = []
        loop.listeners.append(events.append)
        yield loop, events


def step_until(loop, condition, seconds=300):
    deadline = loop.now + seconds
    while not condition():
        assert loop.now < deadline, f"still {loop.game.phase} after {seconds} s"
        loop.step()


def step_for(loop, seconds):
    end = loop.now + seconds
    step_until(loop, lambda: loop.now >= end, seconds + 1)


def of_kind(events, kind):
    return [event for event in events if isinstance(event, kind)]


@dataclass
class Outcome:
    events: list
    seconds: float
    winner: str | None
    doubts: int
    tips: int
    """Fish that were called while the shark rested with their tip still outside its mouth."""
    faults: list[str]


def play(seed, players=4, **table):
    """One game, checked against the simulator's own geometry."""
    with simulated(seed, **table) as (loop, events):
        box = loop.rig.equipment.fish
        play_out(loop, Start(tuple(box[(seed + seat) % len(box)] for seat in range(players))))
        chase, world = loop.game.chase, loop.rig.table
        early = [
            call
            for call in of_kind(events, Eaten)
            if call.t < world.eaten.get(call.fish, inf) - EARLY_SECONDS
        ]
        # As on the rough recorded tables, where a shark may rest on all but the tip of a fish.
        nearly = world.nearly_eaten if loop.rig.electrics.toy.steps else {}
        tips = {c.fish: nearly[c.fish] for c in early if c.t >= nearly.get(c.fish, inf) - EARLY_SECONDS / 2}
        verdict, truth = chase.round.verdict, world.verdict(eaten=world.eaten | tips)
        winner = verdict.fish if isinstance(verdict, Winner) else None
        faults = [f"{c.fish} was called eaten at {c.t} s, and was not" for c in early if c.fish not in tips]
        if truth is None or truth.winner != winner:
            faults.append(f"the verdict is {verdict}, by geometry {truth}, with {world.eaten}")
        faults += [
            f"the guard {event.kind} tripped at {event.t} s"
            for event in events
            if event.name == "notice" and event.kind in TRIPS
        ]
        if loop.rig.electrics.pin_high:
            faults.append("the motor is still on")
        return Outcome(
            events, chase.played.at(loop.now), winner, len(of_kind(events, Doubt)), len(tips), faults
        )
