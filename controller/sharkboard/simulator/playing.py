"""Puts the simulated people beside a loop, and plays a game with no waiting."""

from dataclasses import replace

from sharkboard.game.commands import Start
from sharkboard.game.events import Event
from sharkboard.game.phase import Phase
from sharkboard.protocol.errors import SharkboardError
from sharkboard.runtime.loop import Loop
from sharkboard.simulator.rig import SimulatedRig

MAX_GAME_SECONDS = 15 * 60


def seat_family(loop: Loop, rig: SimulatedRig) -> None:
    events: list[Event] = []

    def react() -> None:
        for command in rig.react(events, loop.game):
            loop.submit(command)
        events.clear()

    loop.listeners.append(events.append)
    loop.after_step.append(react)


def play_out(loop: Loop, start: Start) -> None:
    """Plays a game, or every round of a match, until its last words have been said."""
    _play_round(loop, start)
    while loop.game.awaits_next_round:
        _play_round(loop, replace(start))  # A copy, since the rig lays out a table for each new object.


def _play_round(loop: Loop, start: Start) -> None:
    started = loop.submit(start)
    while not started.done():
        loop.step()
    started.result()
    deadline = loop.now + MAX_GAME_SECONDS
    while loop.busy:
        loop.step()
        if loop.now > deadline:
            raise SharkboardError("The simulated game does not end. Report its seed as a fault.")
        if loop.game.phase is Phase.PAUSED:
            raise SharkboardError(
                f"The game paused ({loop.game.pause_reason}). Play it without --fast to resume."
            )
