"""Where an evening stands, and which phase may follow which.

With a motor, PLAYING and RUNNING are entered only from COUNTDOWN, and COUNTDOWN only with a person's consent
or once the hands are gone. Only a person leads from PAUSED or OVER to where the shark may run.
"""

from enum import StrEnum


class Phase(StrEnum):
    IDLE = "idle"
    WAITING = "waiting"
    """For the hands to go or, without a motor, for a person to switch the shark on."""
    COUNTDOWN = "countdown"
    PLAYING = "playing"
    DOUBT = "doubt"
    PAUSED = "paused"
    OVER = "over"
    RUNNING = "running"
    """The shark runs outside play, because a person asked for it."""


BETWEEN_GAMES = (Phase.IDLE, Phase.OVER)
UNDER_WAY = (Phase.WAITING, Phase.COUNTDOWN, Phase.PLAYING, Phase.RUNNING)
"""The shark runs, or is about to."""
_HALTS = {Phase.DOUBT, Phase.PAUSED, *BETWEEN_GAMES}
NEXT_PHASES = {
    Phase.IDLE: {Phase.IDLE, Phase.WAITING, Phase.COUNTDOWN},
    Phase.OVER: {Phase.IDLE, Phase.WAITING, Phase.COUNTDOWN},
    Phase.WAITING: _HALTS | {Phase.COUNTDOWN, Phase.PLAYING, Phase.RUNNING},
    Phase.COUNTDOWN: _HALTS | {Phase.WAITING, Phase.PLAYING, Phase.RUNNING},
    Phase.PLAYING: _HALTS | {Phase.WAITING},
    Phase.DOUBT: _HALTS | {Phase.WAITING},
    Phase.PAUSED: _HALTS | {Phase.WAITING, Phase.COUNTDOWN},
    Phase.RUNNING: {Phase.IDLE},
}
