"""The films by which a person can check `referee`: the whole game annotated, and a clip of each bite."""

import math
from collections import deque
from collections.abc import Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import cv2

from sharkboard.cli.output import check_output_file
from sharkboard.game.events import Doubt, Eaten, Event, Moved, Roll
from sharkboard.game.report import commentary
from sharkboard.protocol.errors import SharkboardError
from sharkvision.frame import Frame
from sharkvision.observer import MAX_FRAME_RATE, Observer
from sharkvision.overlay import draw_sighting
from sharkvision.sighting import Sighting
from sharkvision.sources.clip import ClipWriter, check_clip_name

_CAPTION_SECONDS = 3.0  # short, since captions hide part of the board
_MAX_GAP_SECONDS = 2.0  # between two frames of a film, since a report's pause may have lasted all night
_SECONDS_BEFORE, _SECONDS_AFTER = 4.0, 1.5
_MAX_CLIP_SIDE = 1280  # a clip's frames wait in memory


class AnnotatedFilm:
    def __init__(self, path: Path, force: bool) -> None:
        check_output_file(path, force=force)
        check_clip_name(path)
        self._path = path
        self._writer: ClipWriter | None = None
        self._captioned: list[Event] = []
        self._seconds, self._last_t = 0.0, math.inf

    def add(self, frame: Frame, observer: Observer, sighting: Sighting, events: Sequence[Event]) -> None:
        self._captioned = [event for event in self._captioned if frame.t - event.t < _CAPTION_SECONDS]
        self._captioned += (event for event in events if not isinstance(event, Moved | Roll))
        captions = [commentary(event) for event in self._captioned]
        self._seconds += min(max(frame.t - self._last_t, 0), _MAX_GAP_SECONDS)
        self._last_t = frame.t
        drawn = Frame(self._seconds, draw_sighting(frame.image, observer, sighting, captions))
        self._writer = self._writer or ClipWriter(self._path, drawn, MAX_FRAME_RATE)
        self._writer.write(drawn)

    def close(self) -> None:
        if self._writer:
            self._writer.close()


class BiteClips:
    """Saves a clip of each bite and doubt. Nothing is drawn on it, so it shows just what the camera saw."""

    def __init__(self, folder: Path, force: bool) -> None:
        try:
            folder.mkdir(exist_ok=True)
        except OSError as error:
            raise SharkboardError(
                f"Cannot make the folder {folder}: {error.strerror}. Give --bites another name."
            ) from error
        if not force and any(any(folder.glob(f"*s-*-{kind.name}.mp4")) for kind in (Eaten, Doubt)):
            raise SharkboardError(f"{folder} holds clips already. Choose another folder, or add --force.")
        self._folder = folder
        self._recent: deque[Frame] = deque()
        self._filming: list[tuple[Eaten | Doubt, list[Frame]]] = []
        self._encoder = ThreadPoolExecutor(1, "clips")  # so that encoding holds up no live camera
        self._saving: list[Future[None]] = []

    def path_of(self, event: Event) -> Path | None:
        if not isinstance(event, Eaten | Doubt):
            return None
        return self._folder / f"{event.t:06.1f}s-{event.fish}-{event.name}.mp4"

    def add(self, frame: Frame, events: Sequence[Event]) -> None:
        if (factor := _MAX_CLIP_SIDE / max(frame.image.shape)) < 1:
            small = cv2.resize(frame.image, None, fx=factor, fy=factor, interpolation=cv2.INTER_AREA)
            frame = Frame(frame.t, small)
        while self._recent and frame.t - self._recent[0].t > _SECONDS_BEFORE:
            self._recent.popleft()
        while self._filming and frame.t - self._filming[0][0].t > _SECONDS_AFTER + _MAX_GAP_SECONDS:
            self._save_first()
        self._filming += ((event, [*self._recent]) for event in events if isinstance(event, Eaten | Doubt))
        self._recent.append(frame)
        for _, frames in self._filming:
            frames.append(frame)
        while self._filming and frame.t - self._filming[0][0].t >= _SECONDS_AFTER:
            self._save_first()
        if self._saving and self._saving[0].done():
            self._saving.pop(0).result()

    def close(self) -> None:
        with self._encoder:
            while self._filming:
                self._save_first()
            for saving in self._saving:
                saving.result()

    def _save_first(self) -> None:
        event, frames = self._filming.pop(0)
        if path := self.path_of(event):
            self._saving.append(self._encoder.submit(_save, path, frames))


def _save(path: Path, frames: Sequence[Frame]) -> None:
    with closing(ClipWriter(path, frames[0], MAX_FRAME_RATE)) as writer:
        for frame in frames:
            writer.write(frame)
