"""What clients can read of the table as it is now. docs/internals/api-reference.md describes each reading."""

from dataclasses import asdict

from sharkboard.api.endpoint import JPEG, Call, Endpoints, File
from sharkboard.game.flaws import PICTURE_PROBLEMS
from sharkboard.protocol.client import Json
from sharkboard.protocol.errors import NotFoundError
from sharkboard.protocol.languages import language_codes
from sharkboard.protocol.paths import SNAPSHOT
from sharkboard.protocol.requests import Number
from sharkboard.protocol.values import LanguageCode
from sharkboard.reports.format import PartName
from sharkboard.reports.writer import write_report
from sharkboard.runtime.frames import Frames
from sharkboard.settings.backlog import writing
from sharkvision.files import write_atomically

endpoints = Endpoints()
reading = endpoints.add("GET")


@reading
def status(call: Call) -> None:
    """Whatever returns nothing is answered with the status."""


@reading
def camera(call: Call, view: str = "camera") -> File:
    frames = _frames(call, live=view in ("camera", "overlay", "above"))
    return File(call.table.setup.picture() if view == "setup" else frames.picture(view), JPEG)


@endpoints.add(None)
def snapshot(call: Call, view: str) -> Json:
    """For a terminal, which cannot show a picture."""
    path = call.table.folder / SNAPSHOT
    with writing(path):
        write_atomically(path, b"".join(camera(call, view).pieces))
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
    if live and (trouble := rig.camera_problem()):
        raise NotFoundError(trouble.text)  # An old picture would pass for a live one.
    return rig.frames
