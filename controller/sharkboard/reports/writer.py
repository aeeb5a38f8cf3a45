"""Makes a report from a game's record and the kept frames, with no copy of them and no room on the card."""

import io
import platform
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from importlib.metadata import version
from itertools import groupby
from typing import Any, NamedTuple

import cv2
import numpy as np

from sharkboard.game.record import CLOCK, GameRecord, Json, shifted
from sharkboard.power.diagnosis import Finding
from sharkboard.reports import format, privacy
from sharkboard.reports.footage import Footage
from sharkboard.reports.format import MAX_EVENTS, GamePart, Manifest, SetupPart
from sharkvision.calibration import Calibration
from sharkvision.calibration.file import dump_calibration

PIECE_BYTES = 256_000
_COMMANDS = {("doubt", "asked"): "doubt", ("eaten", "people"): "eaten", ("spared", "people"): "spare"}


def part_fields(events: Iterable[Json], began: float, footage: Footage | None) -> Json:
    """What both parts have. The times of `events` count from `began`, which is by the clock of the frames."""
    frames = footage.frames if footage else []
    origin = min(frames[0].t, began) if frames else began
    listed = [shifted(event, began - origin) for event in filter(None, map(privacy.listed_event, events))]
    return {
        "began": round(began - origin, 3),
        "events": listed[:MAX_EVENTS],
        "frames": [replace(frame, t=round(frame.t - origin, 3)) for frame in frames],
        "dropped": footage.dropped if footage else 0,
    }


def game_part(record: GameRecord, began: float, motor: bool, footage: Footage | None) -> GamePart:
    part = part_fields(record.events, began, footage)
    play = [(round(event["t"] + part["began"], 3), event["playing"]) for event in record.of_kind(CLOCK)]
    # Fish that were marked at one time were marked together, which makes a draw.
    said = groupby(part["events"], lambda e: (e["t"], _COMMANDS.get((e["event"], e.get("why", e.get("by"))))))
    part["corrections"] = [
        {"t": t, "command": command, "fish": [event["fish"] for event in together]}
        for (t, command), together in said
        if command
    ]
    options = privacy.listed_options(record.header["options"])
    return GamePart(**part, players=record.players, options=options, motor=motor, play=play[:MAX_EVENTS])


class Contents(NamedTuple):
    setup: SetupPart | None
    game: GamePart | None
    calibration: Calibration | None


class _Pipe(io.RawIOBase):
    """`zipfile` never goes back in a file that cannot seek."""

    waiting = b""

    def write(self, data: Any) -> int:
        self.waiting += data
        return len(data)

    def drain(self) -> bytes:
        piece, self.waiting = self.waiting, b""
        return piece


def write_report(contents: Contents, findings: Sequence[Finding], simulated: bool) -> Iterator[bytes]:
    """In pieces."""
    versions = {
        "sharkboard": version("sharkboard"),
        "python": platform.python_version(),
        "opencv": cv2.__version__,
        "numpy": np.__version__,
        "system": platform.system(),
        "machine": platform.machine(),
    }
    manifest = Manifest(
        version=format.VERSION,
        versions=versions,
        simulated=simulated,
        findings=[privacy.listed_finding(finding) for finding in findings],
        setup=contents.setup,
        game=contents.game,
    )
    with zipfile.ZipFile(pipe := _Pipe(), "w") as archive:
        archive.writestr(format.MANIFEST, manifest.model_dump_json(exclude_unset=True), zipfile.ZIP_DEFLATED)
        if contents.calibration:
            archive.writestr(format.CALIBRATION, dump_calibration(contents.calibration), zipfile.ZIP_DEFLATED)
        for part in format.PARTS:
            for number, frame in enumerate(manifest.frames(part)):
                archive.writestr(format.frame_name(part, number), frame.jpeg)
                if len(pipe.waiting) >= PIECE_BYTES:
                    yield pipe.drain()
    yield pipe.drain()
