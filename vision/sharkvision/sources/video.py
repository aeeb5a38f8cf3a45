"""A recording as a sequence of frames, upright and with their true times."""

import math
import os
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import cast

import cv2

from sharkvision.errors import VisionError
from sharkvision.frame import Frame
from sharkvision.sources.quiet import silence_opencv

_USUAL_RATE = 30.0
_SLACK = 0.25
"""The share of an interval by which a frame may be early, since timestamps are rounded and jitter."""
_MAX_BAD_FRAMES = 600
"""In a row. OpenCV fails alike on a bad frame and at the end, where asking again costs microseconds."""
_SHORT_SECONDS = 1.0
"""By this much a whole film may fall short of its stated length, which can be that of its sound."""


class VideoFile:
    """Can be iterated many times; each pass decodes the file anew."""

    def __init__(self, path: Path | str, warn: Callable[[VisionError], None] = lambda _: None) -> None:
        """Damage is read past. `warn` is called once for each damaged place, and for a missing end."""
        self.path = Path(path)
        self._warn = warn
        self._reported: set[str] = set()
        capture = self._open()
        try:  # No frame is retrieved here: for an HDR film the first takes seconds.
            if _grab(capture) is None:
                raise self._unreadable()
            if cv2.haveImageReader(opencv_name(self.path)) and not capture.grab():  # A film of one frame.
                text = f"{self.path} is a still picture. Give a video, such as an MP4 file."
                raise VisionError(text, "film_is_photo", path=str(self.path))
            rate, count = capture.get(cv2.CAP_PROP_FPS), capture.get(cv2.CAP_PROP_FRAME_COUNT)
        finally:
            capture.release()
        self.rate = rate if rate > 0 else _USUAL_RATE
        """Frames a second, on average."""
        self.seconds = max(count, 0) / self.rate
        """The length that the file states, or 0. Good for a progress bar, not for timing."""

    def __iter__(self) -> Iterator[Frame]:
        return self.frames()

    def frames(self, max_rate: float = math.inf) -> Iterator[Frame]:
        """Frames beyond `max_rate` are decoded, as they must be, but not converted to BGR."""
        interval = 1 / max_rate
        capture = self._open()
        try:
            due = 0.0
            for t in self._grab_each(capture):
                if t < due - _SLACK * interval:
                    continue
                found, image = capture.retrieve()
                if found:
                    due = max(due, t - _SLACK * interval) + interval
                    yield Frame(t, image)
        finally:
            capture.release()

    def _grab_each(self, capture: cv2.VideoCapture) -> Iterator[float]:
        origin, last, count = 0.0, 0.0, 0
        while (bad := _grab(capture)) is not None:
            if bad:
                self._note(f"is damaged at {last:.0f} s, and calls near there may be wrong", "damaged", last)
            stamp = capture.get(cv2.CAP_PROP_POS_MSEC) / 1000
            if not count:
                origin = 0.0 if bad else stamp
                last = max(stamp - origin, 0)
            elif stamp - origin > last:
                last = stamp - origin
            else:  # A raw stream has no timestamps, and those of joined clips start again.
                last += 1 / self.rate
                origin = stamp - last
            count += 1
            yield last
        enough = max(last, count / self.rate) + _SHORT_SECONDS
        if enough < self.seconds and enough < (seconds := self._trimmed_seconds()):
            self._note(f"ends after {last:.0f} of its {seconds:.0f} s", "cut_short", last)

    def _trimmed_seconds(self) -> float:
        """A phone trims an MP4 or MOV film by hiding frames, which OpenCV still counts."""
        import av  # It is large, and seldom needed.

        with suppress(av.FFmpegError), av.open(str(self.path.absolute()), metadata_errors="ignore") as film:
            pictures = film.streams.video[0]
            if "mp4" in film.format.name and pictures.duration and pictures.time_base:
                return float(pictures.duration * pictures.time_base)
        return self.seconds

    def _note(self, what: str, kind: str, t: float) -> None:
        if what not in self._reported:
            self._reported.add(what)
            message = f"{self.path} {what}. Copy it from the camera again if you can."
            self._warn(VisionError(message, f"film_{kind}", path=str(self.path), seconds=round(t)))

    def _open(self) -> cv2.VideoCapture:
        try:
            self.path.open("rb").close()
        except OSError as error:
            raise VisionError(
                f"Cannot open the video {self.path}: {error.strerror}. Check its name and permissions.",
                "film_unopened",
                path=str(self.path),
            ) from error
        silence_opencv()
        # More threads only cost more CPU time.
        capture = cv2.VideoCapture(opencv_name(self.path), cv2.CAP_FFMPEG, [cv2.CAP_PROP_N_THREADS, 1])
        # FFmpeg plays a text file as a picture of a terminal.
        if not capture.isOpened() or capture.get(cv2.CAP_PROP_FOURCC) == cv2.VideoWriter.fourcc(*"ansi"):
            raise self._unreadable()
        capture.set(cv2.CAP_PROP_ORIENTATION_AUTO, 1)  # The default differs between releases.
        return capture

    def _unreadable(self) -> VisionError:
        return VisionError(
            f"{self.path} is not a video that can be read. Copy it from the camera again, or save it as MP4.",
            "film_unreadable",
            path=str(self.path),
        )


def opencv_name(path: Path) -> str:
    """As bytes, since OpenCV crashes on text that is not UTF-8. Absolute, or a colon would make it a URL."""
    return cast(str, os.fsencode(path.absolute()))


def _grab(capture: cv2.VideoCapture) -> int | None:
    """Goes on to the next frame that can be decoded, and says how many could not. None at the end."""
    return next((bad for bad in range(_MAX_BAD_FRAMES) if capture.grab()), None)
