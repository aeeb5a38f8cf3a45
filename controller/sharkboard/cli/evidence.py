"""The films by which a person can check `referee`: the whole game annotated, and a clip of each bite."""

import math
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
from sharkvision.overlay import draw_sighting, with_captions
from sharkvision.sighting import Sighting
from sharkvision.sources.clip import ClipWriter, check_clip_name

_CAPTION_SECONDS, _WIDTH = 5.0, 960  # one width for every film, so that the lettering is always as large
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
        picture = draw_sighting(frame.image, observer, sighting, _WIDTH / frame.image.shape[1])
        self._seconds += min(max(frame.t - self._last_t, 0), _MAX_GAP_SECONDS)
        self._last_t = frame.t
        drawn = Frame(self._seconds, with_captions(picture, [commentary(event) for event in self._captioned]))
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
        self._recent: list[Frame] = []
        self._filming: dict[Path, tuple[float, list[Frame]]] = {}
        """When each clip ends, and its frames so far."""
        self._encoder = ThreadPoolExecutor(1, "clips")  # so that encoding holds up no live camera
        self._saving: list[Future[None]] = []

    def begin(self, event: Event) -> Path | None:
        """Where the event's clip will be. There is none without frames, as in a report's long pause."""
        before = [frame for frame in self._recent if event.t - frame.t <= _SECONDS_BEFORE]
        if not (before and isinstance(event, Eaten | Doubt)):
            return None
        path = self._folder / f"{event.t:06.1f}s-{event.fish}-{event.name}.mp4"
        self._filming.setdefault(path, (event.t + _SECONDS_AFTER, before))
        return path

    def add(self, frame: Frame) -> None:
        if (factor := _MAX_CLIP_SIDE / max(frame.image.shape)) < 1:
            small = cv2.resize(frame.image, None, fx=factor, fy=factor, interpolation=cv2.INTER_AREA)
            frame = Frame(frame.t, small)
        self._save_until(frame.t)
        for _, frames in self._filming.values():
            frames.append(frame)
        self._recent = [*(old for old in self._recent if frame.t - old.t <= _SECONDS_BEFORE), frame]
        if self._saving and self._saving[0].done():
            self._saving.pop(0).result()

    def close(self) -> None:
        with self._encoder:
            self._save_until(math.inf)
            for saving in self._saving:
                saving.result()

    def _save_until(self, t: float) -> None:
        for path in [path for path, (end, _) in self._filming.items() if end < t]:
            self._saving.append(self._encoder.submit(_save, path, self._filming.pop(path)[1]))


def _save(path: Path, frames: Sequence[Frame]) -> None:
    with closing(ClipWriter(path, frames[0], MAX_FRAME_RATE)) as writer:
        for frame in frames:
            writer.write(frame)
