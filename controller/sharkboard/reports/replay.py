"""Plays a report's game again with today's vision and rules, and people's words as they fell."""

import math
from collections import deque
from collections.abc import Iterator
from contextlib import suppress
from random import Random

from pydantic import ValidationError

from sharkboard.game.chase import Chase
from sharkboard.game.commands import MarkEaten, RaiseDoubt, Ruling, Spare
from sharkboard.game.equipment import Equipment
from sharkboard.game.events import Event, Reminder, Reopened, Started
from sharkboard.game.record import HEADER, GameRecord, clock, correct
from sharkboard.game.report import as_json
from sharkboard.game.scene import Scene
from sharkboard.protocol.errors import SharkboardError
from sharkboard.protocol.options import Options
from sharkboard.reports.format import Correction, GamePart, LoggedEvent
from sharkvision.sighting import Sighting, Track

SAME_SECONDS = 1.5
"""Two calls on one fish that are no further apart are the same call."""
Cue = Started | bool | Correction | LoggedEvent
"""What happened at the table and no frame shows: the start, whether play goes on, a word, or a silence."""


class Replay:
    """Stands where a `Spectator` does for a video."""

    def __init__(self, game: GamePart, track: Track) -> None:
        if not set(game.players) <= set(track.starts):
            players = ", ".join(game.players)
            raise SharkboardError(f"The calibration lacks some of this game's fish: {players}. Use another.")
        known = game.options.keys() & Options.model_fields
        try:
            options = Options.model_validate({key: game.options[key] for key in known})
        except ValidationError as error:
            raise SharkboardError("The report's game has unknown rules. Upgrade Sharkboard.") from error
        self._game, self._scene, self._in_play = game, Scene(track), False
        equipment = Equipment(tuple(track.starts), game.motor, track)
        self._chase = Chase(game.players, equipment, options, Random(0), self._scene)
        self._record = GameRecord("", ({"event": HEADER, "fish": game.players, "options": dict(options)},))
        cues: list[tuple[float, Cue]] = [(game.began, Started(game.began, game.players)), *game.play]
        cues += [(said.t, said) for said in game.corrections]
        cues += [(event.t, event) for event in game.events if event.by == "silence"]
        self._cues = deque(sorted(cues, key=lambda cue: cue[0]))

    def watch(self, sighting: Sighting) -> list[Event]:
        chase, now = self._chase, sighting.t
        events = list(self.catch_up(now))
        self._scene.see(sighting)
        if now < self._game.began:
            return events
        # Reminders go by the dice that the Pi threw, which are not thrown again.
        events += [event for event in chase.watch(sighting) if not isinstance(event, Reminder)]
        events += self._noted(*chase.settle(now))
        if doubt := chase.disputes.ask_next(now, self._in_play):
            events.append(doubt)
            if not any(_same(event, "doubt", doubt.fish, now) for event in self._game.events):
                chase.disputes.asked = None  # No answer will come, so the referee must settle it.
        if self._in_play:
            chase.play(now, speaker_free=False)
        return events

    def catch_up(self, now: float = math.inf) -> Iterator[Event]:
        """On what people did until then. By default on all that they did after the last frame."""
        while self._cues and self._cues[0][0] <= now:
            with suppress(SharkboardError):  # It corrects a call that is no longer made.
                yield from self._follow(*self._cues.popleft())

    def differences(self) -> list[str]:
        """Between the referee's bites at the table and those of this replay, a sentence for each."""
        then = [event for event in self._game.events if event.event == "eaten" and event.by == "referee"]
        new = []
        for bite in (call for call in self._record.of_kind("eaten") if call["by"] == "referee"):
            if same := [event for event in then if _same(event, "eaten", bite["fish"], bite["t"])]:
                then.remove(same[0])
            else:
                new.append(f"{bite['fish']} is called eaten at {bite['t']:.1f} s, and was not at the table.")
        return [f"{old.fish} was called eaten at {old.t:.1f} s, and is not now." for old in then] + new

    def _follow(self, t: float, cue: Cue) -> list[Event]:
        """As at the table, the rules take a correction until their verdict, and the record from then on."""
        chase, asked = self._chase, self._chase.disputes.asked
        match cue:
            case Started():
                return [cue]
            case bool():
                if cue and chase.round.verdict and not self._record.verdict:
                    chase.disputes.reopen(self._record.alive, t)
                    self._noted(Reopened(t))
                chase.set_in_play(cue, t)
                self._in_play, self._record = cue, self._record.plus(clock(t, cue, chase.played.at(t)))
            case Correction() if not chase.round.verdict:
                return self._noted(*chase.disputes.execute(_ruling(cue), t)[0], *chase.settle(t))
            case Correction() if cue.command != "doubt":
                self._record, events = correct(self._record, cue.fish, cue.command == "eaten", t, 0)
                return events
            case LoggedEvent() if asked and asked.fish == cue.fish:
                return self._noted(chase.disputes.spare(asked.fish, t, "silence"))
        return []

    def _noted(self, *events: Event) -> list[Event]:
        self._record = self._record.plus(*map(as_json, events))
        return list(events)


def _same(event: LoggedEvent, kind: str, fish: str, t: float) -> bool:
    return (event.event, event.fish) == (kind, fish) and abs(event.t - t) <= SAME_SECONDS


def _ruling(said: Correction) -> Ruling:
    if said.command == "eaten":
        return MarkEaten(said.fish)
    return Spare(said.fish[0]) if said.command == "spare" else RaiseDoubt(said.fish[0])
