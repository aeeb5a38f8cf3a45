"""Cameras that steer their gain apart from the exposure."""

import errno
import fcntl
import struct

from sharkvision.sources.controls import Hold
from sharkvision.sources.v4l2 import set_hold

G_CTRL, AUTOGAIN, GAIN = 0xC008561B, 0x980912, 0x980913


def test_the_gain_is_held_with_the_light_and_freed_again(monkeypatch, tmp_path):
    controls = {AUTOGAIN: 1, GAIN: 40}

    def ioctl(_device, request, argument):
        number, value = struct.unpack("Ii", argument)
        if number not in controls:
            raise OSError(errno.EINVAL, "no such control")
        if request != G_CTRL:
            controls[number] = value
        return struct.pack("Ii", number, controls[number])

    monkeypatch.setattr(fcntl, "ioctl", ioctl)
    (tmp_path / "video0").touch()
    set_hold(tmp_path / "video0", Hold.LIGHT)
    assert controls == {AUTOGAIN: 0, GAIN: 40}
    set_hold(tmp_path / "video0", Hold.FOCUS)
    assert controls[AUTOGAIN] == 1
