"""Keeps the record of the game on the table, takes people's corrections, and follows the match.

Until its verdict a game is the rules' to judge, and the record follows their events. From then on only the
record is corrected, and the rules get an `Outcome`: what the record now means for the next start.
"""

import threading
import time
import uuid
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace

from sharkboard.game import events as ev
from sharkboard.game import match
from sharkboard.game.commands import NO_GAME, MarkEaten, RaiseDoubt, RefusedError, Ruling, fish_meant
from sharkboard.game.match import MAX_BREAK_SECONDS
from sharkboard.game.phase import Phase
from sharkboard.game.record import (
    CLOCK,
    HEADER,
    NAMES,
    NEXT_ROUND,
    GameRecord,
    Json,
    clock,
    correct,
    merged,
    shifted,
)
from sharkboard.game.report import as_json
from sharkboard.history.archive import Archive, Entry
from sharkboard.history.tables import way_of_playing
from sharkboard.protocol.errors import SharkboardError
from sharkboard.protocol.options import Options
from sharkboard.protocol.problems import Problem
from sharkboard.runtime.frames import Frames
from sharkboard.runtime.service import Actions, ChaseState, Service, Snapshot
from sharkboard.services.leads import Leads
from sharkboard.services.replays import ReplayCutter

SAVE_TIMEOUT_SECONDS = 0.5
MAX_EVENTS = 4000
"""A record that has this many leaves out the `_MINOR` ones, which also wait for the next save."""
_MINOR = ("roll", "moved", "leads", "reminder", "notice", "called_again", "turn", "countdown")


class HistoryRecorder(Service):
    def __init__(
        self, frames: Frames | None, archive: Archive, names: Callable[[], Mapping[str, str]]
    ) -> None:
        self.archive, self._names = archive, names
        self.rounds: list[Entry] = []
        """The last game, after the earlier rounds of its match."""
        self.playing = False
        """The last game has started, and has neither a verdict nor been stopped."""
        self.result_shown = False
        """Its result is still shown at the table."""
        self.doubt: ev.Doubt | None = None
        """One that people raised after the game."""
        self.correction_lock = threading.Lock()
        """Held from `find` until the correction is saved."""
        self._leads, self._cutter = Leads(), ReplayCutter(frames, archive)
        self._began = 0.0  # the last game, by the loop's clock
        self._stored_match: list[Entry] | None = None
        self._from_the_file = False  # the match, until its next round starts
        self.load_match()

    @property
    def problems(self) -> Iterable[Problem | None]:
        return [self.archive.backlog.problem]

    @property
    def last(self) -> Entry | None:
        return next(reversed(self.rounds), None)

    @property
    def verdict(self) -> Json | None:
        """Of the last game, at its time by the loop's clock."""
        return self._record.verdict and shifted(self._record.verdict, self._began)

    @property
    def match_is_open(self) -> bool:
        return match.is_open([entry.record for entry in self.rounds])

    def standing(self, now: float) -> ev.Standing | None:
        """Of the last game's match, unless that was given up."""
        if not self.rounds or "match" not in self._record.header:
            return None
        standing = ev.Standing(now, **match.standing([entry.record for entry in self.rounds]))
        return standing if standing.champion or not self._record.last(ev.MatchEnded.name) else None

    def load_match(self) -> None:
        """Looks in the file for a match to go on with, which the next step takes up. Not in the loop.

        The games at the table give way only if a restore has brought later rounds or corrections of them.
        """
        with suppress(SharkboardError, ValueError):  # The archive names a file that cannot be read.
            store, known = self.archive.flushed(), self.rounds
            rounds, stored = store.last_match(), []
            if match.is_open(records := list(rounds.values())):
                Options(**records[-1].latest_options)  # A backup may have brought unknown ones.
                stored = [Entry(number, record) for number, record in rounds.items()]
            pairs = ((store.record(entry.id), entry.record) for entry in known)
            corrected = any(theirs.uid == ours.uid and merged(ours, theirs) != ours for theirs, ours in pairs)
            if not known or corrected or known[-1].record.uid in (record.uid for record in records[:-1]):
                self._stored_match = stored

    def find(self, number: int) -> Entry:
        """Any game of the history. Not in the loop."""
        store = self.archive.flushed()
        in_memory = (entry for entry in (*self.rounds, *self.archive.waiting) if entry.id == number)
        return next(in_memory, None) or Entry(number, store.record(number))

    def step(self, snapshot: Snapshot, events: Sequence[ev.Event]) -> Actions:
        if (stored := self._stored_match) is not None:
            self._stored_match = None
            if not (snapshot.under_way or self.playing):
                yield from self.forget(snapshot)
                if stored:
                    self.rounds, self._began = stored, snapshot.now - stored[-1].record.end
                    self._from_the_file = True
                    yield self._outcome(snapshot)
        for event in events:
            yield from self._handle_event(event, snapshot)
        # A Pi wakes at the time when it was switched off, and gets the true one from the network later.
        awaits_round = self._from_the_file and not snapshot.under_way and self.match_is_open
        if awaits_round and time.time() - self._record.header["at"] - self._record.end > MAX_BREAK_SECONDS:
            yield from self.forget(snapshot)
        if self.doubt and (snapshot.under_way or snapshot.now - self.doubt.t > MAX_BREAK_SECONDS):
            self.doubt = None  # Or tomorrow's first press of the button would answer it.
        if self.playing and snapshot.chase:
            self._follow(snapshot, snapshot.chase)
        if snapshot.match and self.match_is_open and _fields(snapshot.match) != self._record.latest_options:
            self._note({"t": snapshot.now, "event": NEXT_ROUND, "options": _fields(snapshot.match)})
            yield self._outcome(snapshot)
        self._cutter.step(snapshot, self.last)

    def correct(self, snapshot: Snapshot, ruling: Ruling, entry: Entry | None = None) -> Actions:
        """By default of the last game. A doubt leaves its result standing until people answer."""
        if (entry := entry or (None if snapshot.under_way else self.last)) is None:
            raise RefusedError.of(NO_GAME)
        is_last = entry is self.last
        if is_last and snapshot.chase and snapshot.phase is not Phase.OVER:
            raise RefusedError("busy", "That game is still on. Leave its number out, or stop it first.")
        if isinstance(ruling, RaiseDoubt):
            entry.record.check_is_player(ruling.fish)
            self.doubt = ev.Doubt(snapshot.now, ruling.fish, "asked")
            self._note(as_json(self.doubt))
            yield self.doubt
            return
        in_doubt = self.doubt.fish if self.doubt and is_last else None
        fish, eaten = fish_meant(ruling, in_doubt), isinstance(ruling, MarkEaten)
        t = round(max(entry.record.end, snapshot.now - self._began if is_last else 0), 2)
        entry.record, added = correct(entry.record, fish, eaten, t, round(time.time()), fish == (in_doubt,))
        self.archive.save(entry)
        if entry in self.rounds:
            yield self._outcome(snapshot)
        if is_last and not snapshot.under_way:
            self.doubt, self.result_shown = None if in_doubt in fish else self.doubt, True
            for event in added:
                if isinstance(event, ev.Eaten):
                    event = replace(event, covered_at=event.covered_at + self._began)
                yield replace(event, t=snapshot.now)
            yield from self._after_verdict(snapshot.now) if isinstance(added[-1], ev.Verdict) else ()

    def drop_doubt(self, snapshot: Snapshot) -> Actions:
        self.doubt = None
        return ()

    def forget(self, snapshot: Snapshot) -> Actions:
        """Before the archive is erased, or when a restore has overtaken the games at the table."""
        snapshot.check_between_games()
        self.rounds, self.doubt, self.result_shown, self._stored_match = [], None, False, None
        self._cutter.begin()
        return [match.Outcome()]

    def close(self) -> None:
        if self.playing:
            self.archive.save(self.rounds[-1])
        self.archive.backlog.close()

    @property
    def _record(self) -> GameRecord:
        return self.rounds[-1].record

    def _handle_event(self, event: ev.Event, snapshot: Snapshot) -> Actions:
        if isinstance(event, ev.Started) and snapshot.chase:
            self._begin(event.t, snapshot.chase)
            yield self._outcome(snapshot)
        elif isinstance(event, ev.Reopened):
            self.playing = bool(self.rounds)
        elif isinstance(event, ev.Stopped | ev.SetupStep):
            self._end(event.t, snapshot)
            self.result_shown = False
        noted = self.match_is_open if isinstance(event, ev.MatchEnded) else self.playing
        if not noted or isinstance(event, ev.Said):
            return
        self._note(as_json(event) | (self._leads.escape(event) if isinstance(event, ev.Moved) else {}))
        if isinstance(event, ev.Eaten | ev.Doubt) and snapshot.chase:
            self._cutter.mark(event.fish, snapshot.chase.covered_at.get(event.fish, event.t))
        elif isinstance(event, ev.Verdict):
            self._end(event.t, snapshot)
            self.result_shown = True
            yield self._outcome(snapshot)
            yield from self._after_verdict(event.t)

    def _begin(self, now: float, chase: ChaseState) -> None:
        uid, in_match = uuid.uuid4().hex, chase.options.game == "match"
        earlier = self.rounds if in_match and self.match_is_open else []
        header = {
            "t": 0,
            "event": HEADER,
            "at": round(time.time()),
            "fish": list(chase.players),
            "options": _fields(chase.options),
            "head_start": {fish: ahead for fish, ahead in chase.head_starts.items() if fish in chase.players},
        }
        if in_match:
            header["match"] = earlier[0].record.header["match"] if earlier else uid
        self.rounds = [*earlier, self.archive.new_entry(GameRecord(uid, (header,)))]
        self._began, self.playing, self.result_shown, self._leads = now, True, False, Leads()
        self._from_the_file = False
        self._cutter.begin()

    def _end(self, now: float, snapshot: Snapshot) -> None:
        if self.playing and snapshot.chase and snapshot.phase is Phase.OVER:
            self._follow(snapshot, snapshot.chase)
        elif self.playing:
            self._note(clock(now, False, self._record.seconds_at(now - self._began)))
        self.playing = False

    def _follow(self, snapshot: Snapshot, chase: ChaseState) -> None:
        """Notes what no event tells: the names, the clock and the leads."""
        names = {fish: name for fish, name in self._names().items() if fish in chase.players}
        if names != self._record.names:
            self._note({"t": snapshot.now, "event": NAMES, "names": names})
        if (in_play := snapshot.phase is Phase.PLAYING) != self._record.last(CLOCK).get("playing"):
            self._note(clock(snapshot.now, in_play, chase.seconds))
        if sample := self._leads.see(snapshot):
            self._note(sample)
        for fish in chase.doubted:  # Now, since the buffer will have moved on when its turn comes.
            self._cutter.mark(fish, chase.covered_at.get(fish, snapshot.now))

    def _note(self, event: Json) -> None:
        """Adds to the last game's record."""
        entry, minor = self.rounds[-1], event["event"] in _MINOR
        if not minor or len(entry.record.events) < MAX_EVENTS:
            entry.record = entry.record.plus(shifted(event, -self._began, 2))
        if not minor:
            self.archive.save(entry)

    def _outcome(self, snapshot: Snapshot) -> match.Outcome:
        record = self._record
        still_in = () if record.verdict or self.playing else record.alive
        next_round = (snapshot.match or Options(**record.latest_options)) if self.match_is_open else None
        return match.Outcome(record.players, bool(record.summary["draw"]), still_in, next_round)

    def _after_verdict(self, now: float) -> Iterable[ev.Event]:
        # The motor is off by now, and a verdict that phones are shown should outlast a power cut.
        self.archive.flushed(SAVE_TIMEOUT_SECONDS)
        game = self._record.summary
        if standing := self.standing(now):
            yield standing
        if "lasted" in game and (records := self.archive.records) is not None:
            alike = (one for one in records if way_of_playing(game).items() <= one.items())
            best = max((one["seconds"] for one in alike if one["game"] != self.rounds[-1].id), default=-1)
            yield ev.Record(now, max(best, game["lasted"]), beaten=game["lasted"] > best)


def _fields(options: Options) -> Json:
    return options.model_dump(mode="json", include=set(Options.model_fields))
