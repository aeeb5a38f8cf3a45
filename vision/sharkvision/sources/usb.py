"""A USB camera or a laptop's own, through OpenCV."""

import os
import platform
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import cv2

from sharkvision.errors import VisionError
from sharkvision.frame import Array, Frame
from sharkvision.sources.controls import Controls, Hold
from sharkvision.sources.quiet import silence_opencv
from sharkvision.sources.v4l2 import allow_slowing, set_hold, set_mains

BY_IDENTITY = Path("/dev/v4l/by-id")
VIDEO_NODES, DEVICES = Path("/sys/class/video4linux"), Path("/dev")
_MAX_UNCOMPRESSED = 640 * 480 * 30
"""Pixels a second that USB 2 carries without compression."""
_MAX_STAMP_AGE_SECONDS = 10.0
_READ_SECONDS, _READ_TRIES = 3, 5
"""A read also fails for one damaged JPEG, and on a Mac for a camera that takes over a second to wake."""


def camera_finder(number: int, on_usb: bool) -> Callable[[], Path]:
    """It finds a replugged camera under its new path, and never takes one that was there beside it."""
    kind, prefix, listed = ("USB camera", "usb:", _usb_cameras) if on_usb else ("camera", "", _all_cameras)
    cameras = listed()
    if cameras and number >= len(cameras):
        cure = f"The last one is {prefix}{len(cameras) - 1}."
        raise VisionError(f"There is no {kind} {prefix}{number}. {cure}", "camera_missing")
    beside = cameras[:number] + cameras[number + 1 :]

    def find() -> Path:
        if found := [camera for camera in listed() if camera not in beside]:
            return found[0]
        cure = "Plug it in, or try another cable or port."
        raise VisionError(f"No {kind} is plugged in where one is expected. {cure}", "camera_missing")

    return find


def _usb_cameras() -> list[Path]:
    """By identity, which does not depend on the order of plugging in. A laptop's infrared one comes last."""
    links = sorted(BY_IDENTITY.glob("usb-*-video-index0"), key=lambda link: ("_IR_" in link.name, link))
    return [_in_colour(link) for link in links]


def _in_colour(link: Path) -> Path:
    """Where the infrared camera is the second half of one USB device, the link leads to either half."""
    device = (VIDEO_NODES / link.resolve().name / "device").resolve().parent
    halves = sorted(filter(_is_camera, device.glob("*/video4linux/video*")))
    return DEVICES / halves[0].name if len(halves) > 1 else link


def _all_cameras() -> list[Path]:
    nodes = [DEVICES / node.name for node in VIDEO_NODES.glob("video*") if _is_camera(node)]
    return sorted(nodes, key=lambda node: int(node.name.removeprefix("video")))


def _is_camera(node: Path) -> bool:
    """Each camera has a second node, for its metadata. A Pi's own chip has many that OpenCV cannot read."""
    on_the_chip = (node / "device/subsystem").resolve().name == "platform"
    with suppress(OSError):  # It has just been unplugged.
        return not on_the_chip and int((node / "index").read_text()) == 0
    return False


class _Capture:
    name: str

    def _open(self, source: str | int, backend: int, size: tuple[int, int], rate: int) -> bool:
        silence_opencv()
        self._capture = cv2.VideoCapture(source, backend)
        # These are wishes: the driver picks the nearest that the camera offers.
        if size[0] * size[1] * rate > _MAX_UNCOMPRESSED:
            self._capture.set(cv2.CAP_PROP_FOURCC, cv2.VideoWriter.fourcc(*"MJPG"))
        self._capture.set(cv2.CAP_PROP_FRAME_WIDTH, size[0])
        self._capture.set(cv2.CAP_PROP_FRAME_HEIGHT, size[1])
        self._capture.set(cv2.CAP_PROP_FPS, rate)
        return self._capture.isOpened()

    def read(self) -> Frame:
        give_up_at = time.monotonic() + _READ_SECONDS
        for _ in range(_READ_TRIES):
            with suppress(cv2.error):  # A JPEG that was cut off.
                found, image = self._capture.read()
                if found:
                    return Frame(self._taken_at(), image)
            if time.monotonic() >= give_up_at:
                break
        raise VisionError(f"The {self.name} gives no picture. Check its cable.")

    def _taken_at(self) -> float:
        # The driver stamps frames on the monotonic clock, which shows up one that has waited in a buffer.
        now, stamp = time.monotonic(), self._capture.get(cv2.CAP_PROP_POS_MSEC) / 1000
        return stamp if stamp > 0 and 0 <= now - stamp < _MAX_STAMP_AGE_SECONDS else now

    def to_bgr(self, raw: Array) -> Array:
        return raw

    def close(self) -> None:
        self._capture.release()


class UsbCamera(_Capture):
    """On Linux."""

    def __init__(self, path: Path, size: tuple[int, int], rate: int, mains_hertz: int) -> None:
        self.name = f"USB camera {path}"
        if not path.exists():
            raise VisionError(
                f"There is no camera at {path}. Plug it in, or choose the camera `usb`.", "camera_missing"
            )
        if not os.access(path, os.R_OK | os.W_OK):
            raise VisionError(
                f"The {self.name} may not be used. Add this user to the group `video`.", "camera_forbidden"
            )
        os.environ.setdefault("OPENCV_VIDEOIO_V4L_SELECT_TIMEOUT", str(_READ_SECONDS))  # Its own is 10 s.
        if not self._open(str(path), cv2.CAP_V4L2, size, rate):
            raise VisionError(
                f"The {self.name} cannot be opened. Check that it is a camera, and that neither the daemon "
                "nor another program is using it.",
                "camera_busy",
            )
        self._path = path
        set_mains(path, mains_hertz)
        set_hold(path, Hold.NOTHING)  # A program that was killed leaves the camera held.
        self._could_slow = allow_slowing(path, False)

    def adjust(self, controls: Controls) -> None:
        set_hold(self._path, controls.hold)

    def close(self) -> None:
        set_hold(self._path, Hold.NOTHING)  # The camera would keep both, also for the next video call.
        allow_slowing(self._path, self._could_slow)
        super().close()


class LaptopCamera(_Capture):
    """On macOS and Windows."""

    def __init__(self, number: int, size: tuple[int, int], rate: int) -> None:
        self.name = f"camera {number}"
        backend = cv2.CAP_AVFOUNDATION if platform.system() == "Darwin" else cv2.CAP_ANY
        if not self._open(number, backend, size, rate):
            raise VisionError(
                f"The {self.name} cannot be opened. Check its number, and let the terminal use the camera "
                "under Privacy & Security in the computer's settings.",
                "camera_not_allowed",
            )

    def adjust(self, controls: Controls) -> None:
        """OpenCV's AVFoundation backend sets nothing but size and rate."""
