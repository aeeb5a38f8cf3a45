"""What to say about an event, and how urgent it is. Names and numbers are clips of their own.

An event is spoken if `languages/*.toml` has a phrase under its name, and a notice if there is one under its
kind. `Phrasebook._line` needs a case only for a line that takes more than one fish's colour, or goes stale.
"""

import hashlib
import math
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace

from sharkboard.game import events
from sharkboard.game.events import Event
from sharkboard.protocol.names import plain_name
from sharkboard.speech.language import Language

NAME_PREFIX = "name."
CALL_MAX_AGE, REMINDER_MAX_AGE = 1.5, 3.0  # seconds
NUMBERS = tuple(map(str, range(60)))
Parts = tuple[str, ...]
Result = events.Verdict | events.Standing | events.Record
_Call = events.Eaten | events.Spared | events.Doubt
_IN_EVERY_GAME = ("count_3", "count_2", "count_1", "eaten", "eaten_2", "winner")


@dataclass(frozen=True, slots=True)
class Line:
    parts: Parts
    """Each part is one clip."""
    topic: str | None = None
    """Set for a line that soon goes stale. Other lines go first, and a newer one on its topic replaces it."""
    max_age: float = math.inf
    """Seconds after which it is no longer worth saying."""
    shown: str | None = None
    """What the event stream gets instead of words that are only for those in the room."""
    variants: tuple[Parts, ...] = ()
    """Other wordings of `parts`."""
    about: Event | None = None


@dataclass(frozen=True)
class Phrasebook:
    language: Language
    reminders: bool = False
    motor: bool = True
    button: bool = False
    names: Mapping[str, str] = field(default_factory=dict)
    sounds: bool = False
    """Whether effects and variants are used."""

    def line(self, event: Event, halt: Event | None = None) -> Line | None:
        """`halt` is what has halted play, if it stands still. What was asked then is not asked again."""
        line = self._line(event, halt)
        return line and replace(line, about=event)

    def _line(self, event: Event, halt: Event | None) -> Line | None:
        say = self.language.phrase
        match event:
            case events.Roll() if event.called:
                colours = tuple(self.language.colours[colour] for colour in event.called)
                return Line(colours, "roll", math.inf if event.by == "pi" else CALL_MAX_AGE)
            case events.Turn():
                name = self.name(event.fish)
                line = self._worded(event, "your_throw" if name else "turn", event.fish, name)
                return replace(line, topic="turn", max_age=CALL_MAX_AGE)
            case events.Reminder() if self.reminders:
                return Line((say(event.kind, event.fish),), f"reminder {event.fish}", REMINDER_MAX_AGE)
            case events.CalledAgain():  # For a child who has missed a call: "Åse! red".
                colours = (self.language.colours[event.fish],) * event.spaces
                return Line((*self.name(event.fish), *colours), f"call {event.fish}", CALL_MAX_AGE)
            case events.Countdown():
                return Line((say(f"count_{event.left}"),))
            case events.Notice() if event.kind in self.language.phrases:
                keys = dict.fromkeys((event.kind, str(event.problem.figures.get("cause"))))
                return Line(tuple(say(key) for key in keys if key in self.language.phrases))
            case events.Paused(reason="overruled"):
                return Line((say("paused"), say("put_back"), *self._switch_off()))
            case events.Paused() if isinstance(halt, events.Doubt):
                return Line((say("paused"),))
            case events.SetupStep():
                return self._guide(event)
            case _ if event.name in self.language.phrases:
                fish = getattr(event, "fish", None)
                fish = fish if isinstance(fish, str) else None  # A start has several.
                name = self.name(fish) if isinstance(event, events.Winner | events.Eaten) else ()
                return self._worded(event, event.name, fish, name)
        return self._result(event, halt)

    def name(self, fish: str | None) -> Parts:
        """The part that goes before any words to this fish's player, if the player has a name."""
        name = plain_name(self.names.get(fish or "", ""))
        return (f"{name}!",) if name else ()

    def introduction(self, address: str, code: str) -> Line:
        """Spells out the page's address, and then the pairing code twice."""
        say = self.language.phrase
        marks = {".": say("dot"), ":": say("colon")}
        spelled = [marks.get(letter, letter) for letter in address]
        parts = (say("address"), *spelled, say("code"), *code, say("code"), *code)
        return Line(parts, shown=f"{say('address')} … {say('code')} …")

    def everything(self, fish: tuple[str, ...]) -> list[str]:
        """The clips to have ready, those of a game first. A die may show any colour."""
        words = self.words(fish)
        first = [words[key] for key in self.commonest(fish)]
        return list(dict.fromkeys([*first, *words.values(), *self.language.colours.values(), *NUMBERS]))

    def words(self, fish: Collection[str]) -> dict[str, str]:
        """All that a family can record for these fish, by key."""
        return self.language.everything(fish) | self.name_words(fish)

    def commonest(self, fish: Collection[str]) -> list[str]:
        """The keys of the words that a plain game is made of."""
        phrases = [key for key in self.language.everything(fish) if key.partition(".")[0] in _IN_EVERY_GAME]
        return [*fish, *self.name_words(fish), *phrases]

    def name_words(self, fish: Collection[str]) -> dict[str, str]:
        names = (name for colour in fish for name in self.name(colour))
        return {name_key(name): name for name in names}

    def _worded(
        self, event: Event, key: str, fish: str | None = None, before: Parts = (), after: Parts = ()
    ) -> Line:
        """The phrase `key` and its variants, each between the same parts."""
        after += (*(self._switch_off() if halts(event) else ()), *self._hint(f"press_{event.name}"))
        plain, *variants = ((*before, phrase, *after) for phrase in self.language.wordings(key, fish))
        return Line(plain, variants=tuple(variants))

    def _result(self, event: Event, halt: Event | None) -> Line | None:
        """Standings, times and head starts."""
        match event:
            case events.Standing() if event.champion:
                return self._worded(event, "champion", event.champion, self.name(event.champion))
            case events.Standing():
                scores: Parts = ()
                for fish in sorted(event.wins, key=lambda fish: -event.wins[fish]):
                    scores += (*(self.name(fish) or [self.language.colours[fish]]), str(event.wins[fish]))
                hint = () if isinstance(halt, events.Draw) else self._hint("press_round")
                return self._worded(event, "the_standing", after=scores + hint)
            case events.Record(beaten=True):
                return self._worded(event, "new_record")
            case events.Record():
                return self._worded(event, "the_record", after=self._time(event.seconds))
            case events.Lasted():
                return self._worded(event, "you_lasted", after=self._time(event.seconds))
            case events.HeadStarts(all_alike=True):
                spaces = max(event.spaces.values())
                return self._worded(event, "all_start", after=self._amount(spaces, "space"))
            case events.HeadStarts():
                starts: Parts = ()
                for fish, spaces in event.spaces.items():
                    starts += (*self.name(fish), self.language.phrase("fish_starts", fish))
                    starts += self._amount(spaces, "space")
                return Line(starts)
        return None

    def _time(self, seconds: int) -> Parts:
        minutes, seconds = divmod(seconds, 60)
        whole = self._amount(minutes, "minute") if minutes else ()
        return whole + (self._amount(seconds, "second") if seconds or not minutes else ())

    def _amount(self, number: int, unit: str) -> Parts:
        say = self.language.phrase
        return (say(f"unit_{unit}"),) if number == 1 else (str(number), say(f"unit_{unit}s"))

    def _guide(self, event: events.SetupStep) -> Line | None:
        say, key = self.language.phrase, f"setup_{event.step}"
        if key not in self.language.phrases:
            return None
        dice = [say("setup_dice")] if event.step == "fish" else []
        return Line((say(key), *dice, *self._hint(f"press_{event.step}")))

    def _switch_off(self) -> Parts:
        return () if self.motor else (self.language.phrase("switch_off"),)

    def _hint(self, key: str) -> Parts:
        return (self.language.phrase(key),) if self.button and key in self.language.phrases else ()


def name_key(words: str) -> str:
    """The file name for the recording of a player's name. It does not depend on which fish they play."""
    return f"{NAME_PREFIX}{hashlib.sha256(words.casefold().encode()).hexdigest():.12}"


def halts(event: Event) -> bool:
    return isinstance(event, events.Paused | events.Doubt | events.Verdict | events.Stopped)


def goes_on(event: Event | None) -> bool:
    """The shark sets off, or people are asked to make it."""
    asked = isinstance(event, events.Notice) and event.kind == "switch_on"
    return asked or isinstance(event, events.Started | events.Resumed)


def overtakes(new: Event, line: Line) -> bool:
    """Whether a line that is still waiting is no longer true, or no longer wanted, after this event."""
    old = line.about
    if line.topic or isinstance(old, events.Countdown) or isinstance(new, events.Stopped):
        return halts(new)
    sets_off = isinstance(new, events.Started | events.Resumed)
    if isinstance(old, _Call):
        return isinstance(new, events.Started) or (isinstance(new, _Call) and new.fish == old.fish)
    if isinstance(old, Result | events.HeadStarts):
        return sets_off or isinstance(new, events.Withdrawn)
    if isinstance(old, events.Withdrawn | events.Paused | events.Stopped):
        return goes_on(new) or isinstance(new, events.Verdict)
    return goes_on(old) and (sets_off or halts(new))
