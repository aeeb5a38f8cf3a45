"""Writes every film of the product: H.264 in an MP4 file, which browsers and phones play."""

from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from fractions import Fraction
from pathlib import Path
from typing import BinaryIO

import cv2
import numpy as np

from sharkvision.errors import VisionError
from sharkvision.files import replacing
from sharkvision.frame import Array, Frame

_X264 = {"profile": "baseline", "preset": "superfast", "crf": "21", "threads": "1"}
_BT601 = 6
"""FFmpeg's number for the matrix that it converts by. A browser would assume another for a large picture."""


class Encoder:
    """The film has a steady rate, so a frame is dropped or repeated to keep each at its time."""

    def __init__(self, file: BinaryIO, first: Frame, rate: float) -> None:
        import av  # It is large, and seldom needed.

        self._rate, self._origin = rate, first.t
        height, width = first.image.shape[:2]
        self._size = width - width % 2, height - height % 2  # H.264 has one colour for 2 × 2 pixels
        self._container = av.open(file, "w", "mp4")
        self._stream = self._container.add_stream("libx264", Fraction(rate).limit_denominator(1001), _X264)
        self._stream.width, self._stream.height = self._size
        self._stream.pix_fmt, self._stream.codec_context.colorspace = "yuv420p", _BT601
        self._last, self._written = first.image, 0
        self.write(first)

    @property
    def seconds(self) -> float:
        return self._written / self._rate

    def write(self, frame: Frame) -> None:
        from av import VideoFrame

        slot = round((frame.t - self._origin) * self._rate)
        while self._written <= slot:
            image = _fitted(frame.image if self._written == slot else self._last, self._size)
            picture = VideoFrame.from_ndarray(image, "bgr24")
            picture.pts = self._written
            self._container.mux(self._stream.encode(picture))
            self._written += 1
        self._last = frame.image

    def close(self) -> None:
        with closing(self._container):
            self._container.mux(self._stream.encode(None))


class ClipWriter:
    """An encoder with a file of its own, which appears under its name only once it is whole."""

    def __init__(self, path: Path, first: Frame, rate: float) -> None:
        check_clip_name(path)
        self._path, self._opened = path, ExitStack()
        with self._naming_the_file():
            file = self._opened.enter_context(replacing(path))
            self._encoder = self._opened.enter_context(closing(Encoder(file, first, rate)))

    @property
    def seconds(self) -> float:
        return self._encoder.seconds

    def write(self, frame: Frame) -> None:
        with self._naming_the_file():
            self._encoder.write(frame)

    def close(self) -> None:
        with self._naming_the_file():
            self._opened.close()

    @contextmanager
    def _naming_the_file(self) -> Iterator[None]:
        from av import FFmpegError

        try:
            yield
        except (OSError, FFmpegError) as error:
            with suppress(OSError, FFmpegError), self._opened:
                raise  # through the open file, which then discards its draft
            raise VisionError(
                f"Cannot write {self._path}: {error.strerror}. "
                "Choose a folder that exists and is writable, on a disk that is not full."
            ) from error


def check_clip_name(path: Path) -> None:
    if path.suffix.lower() != ".mp4":
        raise VisionError(f"Cannot write a video as {path}. Use a name that ends in .mp4.")


def _fitted(image: Array, size: tuple[int, int]) -> Array:
    """A picture of another shape gets black bars, so that the board stays round."""
    sides = np.array(image.shape[1::-1])
    across, down = (((sides / size).max() * np.array(size) - sides) / 2).astype(int).tolist()
    return cv2.resize(cv2.copyMakeBorder(image, down, down, across, across, cv2.BORDER_CONSTANT), size)
