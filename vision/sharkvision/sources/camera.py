"""Opens the camera that a user names."""

import platform
import re
import shutil
from functools import partial
from pathlib import Path

from sharkvision.errors import VisionError
from sharkvision.sources.live import LiveCamera
from sharkvision.sources.mains import local_mains_hertz
from sharkvision.sources.ribbon import PROGRAM, RibbonCamera
from sharkvision.sources.usb import LaptopCamera, UsbCamera, camera_finder


def open_camera(
    spec: str,
    size: tuple[int, int] = (640, 480),
    rate: int = 30,
    mains_hertz: int | None = None,
    cropped: bool = False,
) -> LiveCamera:
    """`spec` is auto, usb, ribbon, usb:N, ribbon:N or N (all counted from 0), or the path of a device."""
    mains, name = mains_hertz or local_mains_hertz(), spec.strip().lower()
    if spec.startswith("/"):
        return LiveCamera(lambda _: UsbCamera(Path(spec), size, rate, mains), cropped)
    if name == "auto":
        faults = []
        for kind in ("ribbon", "usb") if shutil.which(PROGRAM) else ("usb",):
            try:
                return open_camera(kind, size, rate, mains, cropped)
            except VisionError as error:
                faults.append(error)
        # A camera that is there but cannot be used says more than a socket with none in it.
        telling = min(faults, key=lambda fault: fault.kind in ("ribbon_silent", "camera_missing"))
        raise VisionError(" ".join(map(str, faults)), telling.kind, **telling.figures)
    if not (match := re.fullmatch(r"(usb|ribbon)(?::([0-9]{1,2}))?|([0-9]{1,2})", name)):
        raise VisionError(
            f"{spec!r} names no camera. Use auto, a number such as 0, usb, usb:1, ribbon or /dev/video0.",
            "camera_unknown",
        )
    number = int(match[2] or match[3] or 0)
    if match[1] == "ribbon":
        return LiveCamera(partial(RibbonCamera, number, size, rate, mains), cropped)
    if platform.system() != "Linux":
        return LiveCamera(lambda _: LaptopCamera(number, size, rate), cropped)
    find = camera_finder(number, on_usb=bool(match[1]))
    return LiveCamera(lambda _: UsbCamera(find(), size, rate, mains), cropped)
