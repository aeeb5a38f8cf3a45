"""Keeps the frames of the last set-up and the last game, until someone saves a report."""

import math
from collections.abc import Sequence

from sharkboard.game.events import Doubt, Eaten, Event, SetupStep, Spared, Started
from sharkboard.game.phase import BETWEEN_GAMES, Phase
from sharkboard.game.record import Json, shifted
from sharkboard.game.report import as_json
from sharkboard.history.archive import Entry
from sharkboard.protocol.errors import NotFoundError
from sharkboard.reports.format import MAX_EVENTS, Part, PartName, SetupPart
from sharkboard.reports.writer import Contents, game_part, part_fields
from sharkboard.runtime.frames import Frames
from sharkboard.runtime.keeper import FrameKeeper
from sharkboard.runtime.service import Actions, Service, Snapshot
from sharkboard.services.history import HistoryRecorder
from sharkboard.services.preferences import Preferences
from sharkboard.services.setup.flow import Setup
from sharkvision.calibration import Calibration

HALTED_SECONDS, ENDED_SECONDS = 10.0, 3.0
"""For so long after play the frames are still kept: a doubt's usual time, and a last look at the board."""


class ReportRecorder(Service):
    """It steps after the set-up and the history, which it reads."""

    def __init__(
        self, frames: Frames | None, preferences: Preferences, guide: Setup, history: HistoryRecorder
    ) -> None:
        self._frames, self._preferences, self._guide, self._history = frames, preferences, guide, history
        self._keeper = frames.keeper if frames else FrameKeeper()
        self._setup: Json = {}
        """The fields of a `SetupPart` so far, and when it `began`."""
        self._game: tuple[Entry, float, bool, Calibration | None] | None = None
        """With when it began, whether it had a motor, and the calibration that it was played with."""
        self._setting_up = False
        self._played_at = -math.inf

    def step(self, snapshot: Snapshot, events: Sequence[Event]) -> Actions:
        keeper, chase = self._keeper, snapshot.chase
        keeper.on = self._preferences.choices.keep_frames
        if not keeper.on:
            keeper.erase()
        keeper.whole = (chase.options if chase else snapshot.usual_options).dice == "camera"
        self._follow_setup(events)
        for event in events:
            if isinstance(event, Started) and (entry := self._history.last):
                keeper.begin_game()
                self._game = entry, event.t, snapshot.equipment.motor, self._calibration
            if chase and keeper.game and isinstance(event, Started | Doubt | Eaten | Spared):
                keeper.game.mark(event.t)
        if snapshot.phase is Phase.PLAYING:
            self._played_at = snapshot.now
        after = ENDED_SECONDS if snapshot.phase in BETWEEN_GAMES else HALTED_SECONDS
        keeper.playing = chase is not None and snapshot.now - self._played_at <= after
        return ()

    def forget(self, snapshot: Snapshot) -> Actions:
        snapshot.check_between_games()
        self._setup, self._game, self._setting_up = {}, None, False
        self._keeper.erase()
        return ()

    def contents(self) -> Contents:
        """For any thread, as are `summary` and `picture`."""
        setup = None
        if log := self._setup:
            setup = SetupPart(**log | part_fields(log["events"].copy(), log["began"], self._keeper.setup))
        if not (game := self._game):
            return Contents(setup, None, self._calibration)
        entry, began, motor, calibration = game
        return Contents(setup, game_part(entry.record, began, motor, self._keeper.game), calibration)

    def summary(self) -> Json:
        setup, game, _ = self.contents()
        return {
            "setup": setup and _extent(setup) | {"learned": setup.learned, "fault": setup.fault},
            "game": game
            and _extent(game) | {"events": len(game.events), "corrections": len(game.corrections)},
            "calibration": self._calibration is not None,
        }

    def picture(self, part: PartName, number: int) -> bytes:
        footage = self._keeper.setup if part == "setup" else self._keeper.game
        if not footage or number >= len(frames := footage.frames):
            raise NotFoundError("No such frame is kept. Ask for `report` to see how many are.")
        return frames[number].jpeg

    @property
    def _calibration(self) -> Calibration | None:
        return self._frames.calibration if self._frames else None

    def _follow_setup(self, events: Sequence[Event]) -> None:
        for event in events:
            step, hints = isinstance(event, SetupStep) and event.step, self._guide.hints
            if step == "lap":
                self._keeper.begin_setup()
                self._setup, self._setting_up = {"began": event.t, "events": []}, True
            if self._setting_up and step in ("lap", "learning"):  # Of several tries, the last counts.
                self._setup |= {"spaces": hints.spaces, "fish": hints.fish, "learned": False, "fault": None}
                points = hints.pointers
                self._setup |= {"centre": points.centre, "nose": points.nose, "fish_at": points.fish}
            if self._setting_up and len(self._setup["events"]) < MAX_EVENTS:
                self._setup["events"].append(shifted(as_json(event), -self._setup["began"]))
        if not (self._setting_up and (status := self._guide.describe())):
            self._setting_up = False
        elif status["step"] == "check":
            self._setup |= {"learned": True, "fault": None}
        elif status["error_kind"] and not self._setup["learned"]:
            self._setup["fault"] = status["error_kind"]


def _extent(part: Part) -> Json:
    frames = part.frames
    return {
        "frames": len(frames),
        "seconds": round(frames[-1].t - frames[0].t, 1) if frames else 0,
        "bytes": sum(len(frame.jpeg) for frame in frames),
        "cropped": all(frame.box[2:] != frame.size for frame in frames),
    }
