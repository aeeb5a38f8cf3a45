"""A USB camera's controls on Linux, which OpenCV lacks. One that the camera refuses is passed over."""

import struct
from contextlib import suppress
from pathlib import Path

from sharkvision.sources.controls import Hold

# From linux/videodev2.h and linux/v4l2-controls.h.
_G_CTRL, _S_CTRL = 0xC008561B, 0xC008561C
_CONTROL = struct.Struct("Ii")
_POWER_LINE_FREQUENCY, _HERTZ = 0x980918, {50: 1, 60: 2}
_EXPOSURE_AUTO_PRIORITY = 0x9A0903
_AUTOMATICS = (  # what it holds, its switch, the values for on by preference, for off, and what it steers
    (Hold.LIGHT, 0x9A0901, (3, 0), 1, 0x9A0902),  # exposure; few webcams have an iris, which 0 needs
    (Hold.LIGHT, 0x98090C, (1,), 0, 0x98091A),  # white balance
    (Hold.LIGHT, 0x980912, (1,), 0, 0x980913),  # gain, which most webcams steer with the exposure instead
    (Hold.FOCUS, 0x9A090C, (1,), 0, 0x9A090A),
)


def set_mains(camera: Path, hertz: int) -> None:
    _ioctl(camera, _S_CTRL, _POWER_LINE_FREQUENCY, _HERTZ[hertz])


def allow_slowing(camera: Path, allowed: bool) -> bool:
    """Whether dim light may lower the frame rate, as on many webcams it does. Returns what it was."""
    was = _ioctl(camera, _G_CTRL, _EXPOSURE_AUTO_PRIORITY)
    _ioctl(camera, _S_CTRL, _EXPOSURE_AUTO_PRIORITY, allowed)
    return bool(was)


def set_hold(camera: Path, held: Hold) -> None:
    for what, switch, on, off, steered in _AUTOMATICS:
        if what not in held:
            any(_ioctl(camera, _S_CTRL, switch, value) is not None for value in on)
            continue
        # It is read first, since some cameras go back to an old value when their automatic goes off.
        found = _ioctl(camera, _G_CTRL, steered)
        # With no such switch, the driver may have answered with a gain that it read in other light.
        if found is not None and _ioctl(camera, _S_CTRL, switch, off) is not None:
            _ioctl(camera, _S_CTRL, steered, found)


def _ioctl(camera: Path, request: int, control: int, value: int = 0) -> int | None:
    import fcntl  # Windows has none.

    with suppress(OSError), camera.open("r+b", buffering=0) as device:
        return int(_CONTROL.unpack(fcntl.ioctl(device, request, _CONTROL.pack(control, value)))[1])
    return None
