"""Opens a report. It comes from someone else, so all of it is checked before any is used."""

import io
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise
from pathlib import Path

from sharkboard.protocol.errors import SharkboardError
from sharkboard.reports import format
from sharkboard.reports.footage import restore
from sharkboard.reports.format import CALIBRATION, MAX_BYTES, GamePart, KeptFrame, Manifest, PartName
from sharkboard.settings.zips import Bundle, reading
from sharkvision.calibration.file import parse_calibration
from sharkvision.errors import VisionError
from sharkvision.frame import Frame
from sharkvision.jpeg import jpeg_size
from sharkvision.sources.quiet import silence_opencv

MAX_MEMBERS = 4 * format.MAX_FRAMES  # two parts, and as much again that a Mac adds when it packs a folder
MAX_MEMBER_BYTES = 4_000_000
_DIRECTORY_ENTRY = b"PK\x01\x02"


class Report:
    def __init__(self, path: Path) -> None:
        self.path = path
        with reading(path) as file:
            bundle = _within_limits(path, file.read(MAX_BYTES + 1))
            self.manifest = Manifest.model_validate(bundle.manifest(format.VERSION))
            for part in format.PARTS:
                frames = self.manifest.frames(part)
                for number, frame in enumerate(frames):
                    frames[number] = replace(frame, jpeg=bundle.read(format.frame_name(part, number)))
                if not all(map(_fits, frames)) or any(one.t > later.t for one, later in pairwise(frames)):
                    raise ValueError("frames that no camera gave")
            try:
                has_board = CALIBRATION in bundle.members
                self.calibration = parse_calibration(bundle.read(CALIBRATION), path) if has_board else None
            except VisionError as error:
                raise ValueError from error

    def filmed_game(self) -> GamePart:
        game, setup = self.manifest.game, self.manifest.setup
        if game is None:
            failed = f", only a set-up that failed with {setup.fault!r:.40}" if setup and setup.fault else ""
            raise SharkboardError(f"{self.path} holds no game{failed}. Save a report after one.")
        if not game.frames:
            cure = "That takes a camera, and keep_frames on."
            raise SharkboardError(f"{self.path} holds no frames of its game. {cure}")
        return game

    def frames(self, part: PartName) -> Iterator[Frame]:
        silence_opencv()
        for kept in self.manifest.frames(part):
            if (frame := restore(kept)) is None:
                raise SharkboardError(f"{self.path} has a damaged frame. Use another copy.")
            yield frame


def _within_limits(path: Path, content: bytes) -> Bundle:
    # The members are counted beforehand, since `zipfile` takes seconds to list a million.
    if len(content) <= MAX_BYTES and content.count(_DIRECTORY_ENTRY) <= MAX_MEMBERS:
        bundle = Bundle(path, io.BytesIO(content), "report")
        sizes = [member.file_size for member in bundle.members.values()]
        if sum(sizes) <= MAX_BYTES and max(sizes) <= MAX_MEMBER_BYTES:
            return bundle
    raise SharkboardError(f"{path} holds more than any report does. Name a file from `sharkboard report`.")


def _fits(frame: KeptFrame) -> bool:
    left, top, width, height = frame.box
    stated = jpeg_size(frame.jpeg)
    inside = left + width <= frame.size[0] and top + height <= frame.size[1]
    return inside and stated is not None and stated[0] <= width and stated[1] <= height
