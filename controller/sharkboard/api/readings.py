"""What clients can read: JSON, pictures and files. docs/internals/api-reference.md describes each reading."""

from dataclasses import asdict
from itertools import islice
from typing import Annotated

from pydantic import Field

from sharkboard.api import games
from sharkboard.api.endpoint import Call, Endpoints, File
from sharkboard.game.flaws import PICTURE_PROBLEMS
from sharkboard.history import tables
from sharkboard.history.clips import Replay, as_clip
from sharkboard.history.store import NO_REPLAY
from sharkboard.power.report import history_json, status_json
from sharkboard.protocol.client import Json
from sharkboard.protocol.errors import NotFoundError, SharkboardError
from sharkboard.protocol.languages import language_codes
from sharkboard.protocol.paths import SNAPSHOT
from sharkboard.protocol.requests import Number
from sharkboard.protocol.values import LanguageCode
from sharkboard.reports.format import PartName
from sharkboard.reports.writer import write_report
from sharkboard.runtime.frames import Frames
from sharkvision.files import write_atomically

JPEG = "image/jpeg"
EXPORT_BATCH_GAMES = 200

endpoints = Endpoints()
reading = endpoints.add("GET")


@reading
def status(call: Call) -> None:
    """Whatever returns nothing is answered with the status."""


@reading
def power(call: Call) -> Json:
    return status_json(call.with_drive(lambda drive: drive.status()))


@reading
def power_history(call: Call) -> Json:
    return history_json(*call.with_drive(lambda drive: (drive.history(), drive.status())))


@reading
def camera(call: Call, view: str = "camera") -> File:
    frames = _frames(call, live=view in ("camera", "overlay", "above"))
    return File(call.table.setup.picture() if view == "setup" else frames.picture(view), JPEG)


@endpoints.add(None)
def snapshot(call: Call, view: str) -> Json:
    """For a terminal, which cannot show a picture."""
    path = call.table.folder / SNAPSHOT
    try:
        write_atomically(path, b"".join(camera(call, view).pieces))
    except OSError as error:
        raise SharkboardError(f"Cannot write {path}: {error.strerror}. Free some space.") from error
    return {"path": str(path)}


@reading
def aim(call: Call) -> Json:
    return {"problems": [asdict(PICTURE_PROBLEMS[fault]) for fault in _frames(call, live=True).check_aim()]}


@reading
def calibration(call: Call) -> Json:
    return call.table.board.describe(call.table.loop.snapshot.usual_options.fast_mark)


@reading
def languages(call: Call) -> Json:
    return {"languages": language_codes()}


@reading
def words(call: Call) -> Json:
    return call.table.preferences.words()


@reading
def voice(call: Call, language: LanguageCode | None = None) -> Json:
    return call.table.preferences.natural_voice(language)


@reading
def history(
    call: Call, limit: Annotated[int, Field(ge=1, le=200)] = 20, before: Number | None = None
) -> Json:
    return games.list_games(call.table, limit, before)


@reading
def scoreboard(call: Call) -> Json:
    return games.scoreboard(call.table)


@reading
def records(call: Call) -> Json:
    return {"records": call.table.history.archive.flushed().records()}


@reading
def suggestion(call: Call) -> Json:
    return games.suggest_head_starts(call.table)


@endpoints.add(None)
def waiting_games(call: Call) -> Json:
    """For `sharkboard backup`."""
    return {"games": games.waiting_games(call.table)}


@endpoints.add("GET", "games/{id:int}")
def game(call: Call, id: Number) -> Json:
    return games.describe_game(call.table, id)


@endpoints.add("GET", "games/{id:int}/bites/{bite:int}/{frame:int}")
def replay_frame(call: Call, id: Number, bite: Number, frame: Number) -> File:
    replays = _replays_in_memory(call, id)
    if bite < len(replays) and frame < len(replays[bite].jpegs):
        return File(replays[bite].jpegs[frame], JPEG)
    return File(call.table.history.archive.store.frame(id, bite, frame), JPEG)


@endpoints.add("GET", "games/{id:int}/bites/{bite:int}/clip.mp4")
def clip(call: Call, id: Number, bite: Number) -> File:
    store = call.table.history.archive.flushed()
    replays = _replays_in_memory(call, id) or store.replays(id)
    if bite >= len(replays):
        raise NotFoundError(NO_REPLAY)
    return File(as_clip(replays[bite]), "video/mp4", f"sharkboard-{id}-{bite + 1}.mp4")


@endpoints.add("GET", "export.csv")
def export_csv(call: Call, language: str = "en") -> File:
    return _export(call, "csv", "text/csv", language)


@endpoints.add("GET", "export.json")
def export_json(call: Call) -> File:
    return _export(call, "json", "application/json")


@reading
def report(call: Call) -> Json:
    return call.table.reports.summary()


@endpoints.add("GET", "report.zip")
def report_file(call: Call) -> File:
    table = call.table
    pieces = write_report(table.reports.contents(), table.run_doctor(), table.simulated)
    return File(pieces, "application/zip", "sharkboard-report.zip")


@endpoints.add("GET", "report/{part}/{frame:int}")
def report_frame(call: Call, part: PartName, frame: Number) -> File:
    return File(call.table.reports.picture(part, frame), JPEG)


def _frames(call: Call, live: bool) -> Frames:
    rig = call.table.rig
    if rig.frames is None:
        raise NotFoundError("This table has no camera.")
    if live and (trouble := rig.camera_trouble()):
        raise NotFoundError(trouble.text)  # An old picture would pass for a live one.
    return rig.frames


def _replays_in_memory(call: Call, number: int) -> list[Replay]:
    """Those of the last game, which a full card may not have taken."""
    last = call.table.history.last
    return list(last.replays) if last and last.id == number else []


def _export(call: Call, form: str, media_type: str, language: str = "en") -> File:
    pieces = tables.export(call.table.history.archive.flushed().all_games(), form, language)
    # A piece for each game would cost more to send than to make.
    batches = iter(lambda: list(islice(pieces, EXPORT_BATCH_GAMES)), [])
    return File(("".join(batch).encode() for batch in batches), media_type, f"sharkboard.{form}")
