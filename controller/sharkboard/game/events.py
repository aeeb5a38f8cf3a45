"""What happens in a game. `name` and the fields are public: they are the JSON of the event stream.

The `wording` is an event's usual line of commentary, which `game.report` fills in.
"""

from dataclasses import dataclass
from typing import ClassVar, Literal, dataclass_transform

from sharkboard.protocol.problems import Figure, Problem


@dataclass_transform(frozen_default=True)
@dataclass(frozen=True)
class Event:
    """Every subclass is a frozen dataclass too."""

    name: ClassVar[str]
    wording: ClassVar[str]
    t: float

    def __init_subclass__(cls, name: str, wording: str = "") -> None:
        cls.name, cls.wording = name, wording
        dataclass(frozen=True)(cls)


class Countdown(Event, name="countdown", wording="{left}…"):
    left: int


class Started(Event, name="start", wording="The shark sets off after {fish}."):
    fish: tuple[str, ...]


class Roll(Event, name="roll", wording="Dice: {colours}."):
    colours: tuple[str, ...]
    called: tuple[str, ...]
    """The colours to say aloud, in order. A double is there twice."""
    by: Literal["pi", "people"]


class CalledAgain(Event, name="called_again", wording="{fish} is called again."):
    """A small player has not moved on their call."""

    fish: str
    spaces: int


class Turn(Event, name="turn", wording="The dice pass to {fish}."):
    """The dice pass to the player of this fish."""

    fish: str


class Moved(Event, name="moved", wording="{fish} moves to {steps} from its start. {reason}"):
    fish: str
    steps: int
    """Spaces from its own start space, counting on past a whole lap."""
    shoved: bool = False
    """The shark pushed it there, which is no move of the player's."""
    reason: str | None = None
    """What the referee saw, if it was a narrow escape."""


class Reminder(Event, name="reminder"):
    kind: Literal["wrong_start", "head_start", "not_called", "too_far", "hand"]
    fish: str | None = None


class Doubt(Event, name="doubt", wording="Doubt: is {fish} eaten? {reason}"):
    fish: str
    why: Literal["unclear", "suggested", "asked"] = "unclear"
    reason: str | None = None
    """One line from the referee on what it saw."""


class Eaten(Event, name="eaten", wording="{fish} is eaten. {reason}"):
    fish: str
    covered_at: float
    by: Literal["referee", "people"] = "referee"
    confidence: float | None = None
    """The probability that it is in the mouth."""
    frame_t: float | None = None
    """The time of the frame that shows it."""
    reason: str | None = None


class Spared(Event, name="spared", wording="{fish} is still in."):
    """A fish in doubt, or one that had been called eaten, is still in."""

    fish: str
    by: Literal["referee", "people", "silence"]


class Winner(Event, name="winner", wording="{fish} wins!"):
    fish: str


class Draw(Event, name="draw", wording="A draw between {between}. Play a new round."):
    between: tuple[str, ...]


class Lasted(Event, name="lasted", wording="The fish lasted {seconds} s."):
    """The verdict of a game of survival: the last fish was eaten after this many whole seconds of play."""

    team: tuple[str, ...]
    seconds: int


class Record(Event, name="record", wording="The family record is {seconds} s."):
    """The family's record, after a game of survival."""

    seconds: int
    beaten: bool
    """This game has set it."""


class Standing(Event, name="standing", wording="First to {to_win} wins: {wins}."):
    """The score of a match, after each round."""

    wins: dict[str, int]
    to_win: int
    champion: str | None


class HeadStarts(Event, name="head_starts", wording="Head starts, in spaces: {spaces}."):
    """How far beyond their own start spaces the fish are to be put."""

    spaces: dict[str, int]
    all_alike: bool


class Withdrawn(Event, name="withdrawn", wording="The verdict is withdrawn."):
    """The last verdict no longer stands."""


class Reopened(Event, name="reopened", wording="The game is taken up again."):
    """A game that a correction left without a verdict is to be played on."""


class MatchEnded(Event, name="match_ended", wording="The match ends without a champion."):
    """The match is given up without a champion."""


class Paused(Event, name="paused", wording="Paused."):
    reason: str


class Resumed(Event, name="resumed", wording="Play goes on."):
    pass


class Stopped(Event, name="stopped", wording="Stopped."):
    """The game, or a run of the shark, has ended without a verdict."""


class Notice(Event, name="notice", wording="{text}"):
    """Something that the players should know, such as a low battery."""

    kind: str
    text: str
    figures: dict[str, Figure] | None = None

    @classmethod
    def of(cls, t: float, problem: Problem) -> "Notice":
        return cls(t, problem.kind, problem.text, dict(problem.figures) or None)

    @property
    def problem(self) -> Problem:
        return Problem(self.kind, self.text, self.figures or {})


class SetupStep(Event, name="setup", wording="Set-up: {step}."):
    """The set-up has come to a step."""

    step: str
    fish: tuple[str, ...]
    """The fish that the family chose, or that were last learned."""


class Said(Event, name="said", wording="“{words}”"):
    """The words that the speaker begins to say, or would if there were one."""

    words: str


Verdict = Winner | Draw | Lasted
