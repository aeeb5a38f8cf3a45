"""The Pi's ribbon camera, through a pipe from rpicam-vid: OpenCV cannot read it."""

import math
import os
import re
import select
import subprocess
import tempfile
import time

import cv2
import numpy as np

from sharkvision.errors import VisionError
from sharkvision.frame import Array, Frame
from sharkvision.sources.controls import Controls, Hold
from sharkvision.sources.live import GIVE_UP_SECONDS

PROGRAM = "rpicam-vid"
_ROW_ALIGNMENT = 128
"""Rows of any other width are padded, and differently on each model of Pi."""
_START_SECONDS = 8.0
_PIPE_BYTES = 1 << 20
"""Room for a whole frame, so that it takes one read even while another thread is busy."""
_UNCROPPED_MODE = "1296:1200"
"""No sensor's own size: by rpicam-vid's scoring, the nearest to it is the whole view of Camera Modules 1 to 3
and of the HQ camera. Any wider and Module 1 crops to 1920×1080; much lower and Module 3 crops too."""


class RibbonCamera:
    """rpicam-vid cannot be adjusted while it runs, so it is restarted for each change."""

    def __init__(
        self, number: int, size: tuple[int, int], rate: int, mains_hertz: int, cropped: bool
    ) -> None:
        self.name = f"ribbon camera {number}" if number else "ribbon camera"
        self._width = math.ceil(size[0] / _ROW_ALIGNMENT) * _ROW_ALIGNMENT
        self._height = 2 * round(size[1] * self._width / size[0] / 2)
        self._options = (
            f"--camera {number} --timeout 0 --nopreview --verbose 0 --codec yuv420 --width {self._width} "
            f"--height {self._height} --framerate {rate} --flicker-period {500_000 // mains_hertz}us "
            "--flush --output - --metadata-format txt"
        )
        self._metadata: dict[str, list[float]] = {}
        """Of the newest frame."""
        self._start(Controls(cropped=cropped))

    def adjust(self, controls: Controls) -> None:
        if controls != self._controls or controls.hold is Hold.NOTHING:
            self.close()
            self._start(controls)

    def _start(self, controls: Controls) -> None:
        self._controls, self._timeout, self._unread = controls, _START_SECONDS, b""
        self._log = tempfile.TemporaryFile()  # noqa: SIM115 (it lives as long as the process)
        reading, writing = os.pipe()
        os.set_blocking(reading, False)
        self._metadata_pipe = os.fdopen(reading, "rb", buffering=0)
        mode = "" if controls.cropped else f"--mode {_UNCROPPED_MODE}"
        options = f"{self._options} --metadata /dev/fd/{writing} {mode} {self._holding(controls.hold)}"
        try:
            self._process = subprocess.Popen(
                [PROGRAM, *options.split()],
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=self._log,
                pipesize=_PIPE_BYTES,
                pass_fds=[writing],
            )
        except OSError as error:
            self._log.close()
            self._metadata_pipe.close()
            raise VisionError(
                f"The {self.name} needs {PROGRAM}, which cannot be run ({error.strerror}). "
                "Install it with `sudo apt install rpicam-apps-lite`.",
                "ribbon_program",
            ) from error
        finally:
            os.close(writing)

    def _holding(self, hold: Hold) -> str:
        match self._metadata:
            case {"LensPosition": [dioptres]} if Hold.FOCUS in hold:
                focus = f"--autofocus-mode manual --lens-position {dioptres}"
            case _:  # Focusing once keeps the lens from hunting after hands.
                focus = "--autofocus-mode auto"
        match self._metadata:
            case {
                "ExposureTime": [microseconds],
                "AnalogueGain": [analogue],
                "DigitalGain": [digital],
                "ColourGains": [red, blue],
            } if Hold.LIGHT in hold:
                exposure = f"--shutter {microseconds:.0f}us --gain {analogue * digital}"
                return f"{focus} {exposure} --awbgains {red},{blue}"
        return focus

    def read(self) -> Frame:
        assert self._process.stdout
        pipe = self._process.stdout.fileno()
        raw = np.empty(self._width * self._height * 3 // 2, np.uint8)
        unfilled = raw.data
        while unfilled:
            ready = select.select([pipe], [], [], self._timeout)[0]
            if not (ready and (got := os.readv(pipe, [unfilled]))):
                raise self._failure()
            unfilled = unfilled[got:]
        self._timeout = GIVE_UP_SECONDS
        self._read_metadata()
        return Frame(time.monotonic(), raw)  # The pipe carries no timestamps.

    def to_bgr(self, raw: Array) -> Array:
        """The values are full range, for which OpenCV's I420 conversion is wrong."""
        width, height = self._width, self._height
        luma = raw[: width * height].reshape(height, width)
        blue, red = raw[width * height :].reshape(2, height // 2, width // 2)
        planes = [luma, cv2.resize(red, (width, height)), cv2.resize(blue, (width, height))]
        return cv2.cvtColor(cv2.merge(planes), cv2.COLOR_YCrCb2BGR)

    def close(self) -> None:
        with self._process:
            self._process.kill()
        self._log.close()
        self._metadata_pipe.close()

    def _read_metadata(self) -> None:
        """Lines of NAME=VALUE, with an empty one after each frame's."""
        *whole, self._unread = (self._unread + (self._metadata_pipe.read(_PIPE_BYTES) or b"")).split(b"\n\n")
        if whole:
            lines = (line.partition("=") for line in whole[-1].decode(errors="replace").splitlines())
            self._metadata = {
                name: list(map(float, re.findall(r"\d+\.?\d*", value))) for name, _, value in lines
            }

    def _failure(self) -> VisionError:
        # Reading by position leaves the offset, which the process shares, where it is.
        log = os.pread(self._log.fileno(), 1 << 16, 0).decode(errors="replace")
        errors = re.findall(r"ERROR: \*\*\* (.+?) \*\*\*", log)
        cause = f" ({PROGRAM}: {errors[-1]})" if errors else ""
        if "acquire" in cause:
            return VisionError(
                f"The {self.name} is in use{cause}. Stop the daemon or the other program.", "camera_busy"
            )
        return VisionError(
            f"The {self.name} gives no picture{cause}. Switch the Pi off and check both ends of the ribbon.",
            "ribbon_silent",
        )
