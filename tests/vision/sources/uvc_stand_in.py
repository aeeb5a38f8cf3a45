"""Plays a webcam behind Linux's uvcvideo driver: its controls by ioctl, and its pictures by OpenCV's capture.

After drivers/media/usb/uvc/uvc_ctrl.c: a control that it lacks is EINVAL, a value cannot be set while its
automatic is on, and the controls outlast whoever set them. The gain, which the automatic exposure steers, is
asked of the camera only once, and from then on answered from memory.
"""

import errno
import fcntl
import os
import struct

import cv2
import numpy as np

G_CTRL, S_CTRL = 0xC008561B, 0xC008561C
NAMES = {
    0x980918: "mains",
    0x9A0901: "auto exposure",
    0x9A0902: "exposure",
    0x9A0903: "slows down",
    0x980913: "gain",
    0x98090C: "auto kelvin",
    0x98091A: "kelvin",
    0x9A090C: "auto focus",
    0x9A090A: "focus",
}
AUTOMATIC = {"auto exposure": 3, "auto kelvin": 1, "auto focus": 1}
BOARD = np.kron(np.random.default_rng(0).uniform(40, 150, (24, 32, 3)), np.ones((10, 10, 1))).astype(
    np.float32
)


class Webcam:
    def __init__(self, monkeypatch):
        self.lamp, self.kelvin, self.distance, self.sleeve, self.turn = 1.0, 3000, 40, False, 0
        self.controls = {"mains": 2, "exposure": 60, "kelvin": 6000, "focus": 0, **AUTOMATIC}
        self.controls |= {"slows down": 1, "gain": None}
        self.gain, self.dim = 1, False
        """In dim light the automatic exposure doubles the gain, and halves the frame rate if it may."""
        self.untold = ()
        """Controls that give their last manual value instead of what the automatic has found."""
        monkeypatch.setattr(cv2, "VideoCapture", lambda *_: self)
        monkeypatch.setattr(fcntl, "ioctl", self._ioctl)

    @property
    def automatics(self):
        return {name[5:] for name, on in AUTOMATIC.items() if self.controls.get(name) == on}

    @property
    def rate(self):
        return 15 / 2 if self.dim and self.controls["slows down"] else 15

    def in_force(self, name):
        found = {
            "exposure": round(200 / self.lamp * (1.3 if self.sleeve else 1)),
            "kelvin": self.kelvin - 500 * self.sleeve,
            "focus": self.distance + 30 * self.sleeve,
        }
        return found[name] if name in self.automatics or name not in self.controls else self.controls[name]

    def _ioctl(self, _device, request, argument):
        number, value = struct.unpack("Ii", argument)
        if (name := NAMES.get(number)) not in self.controls:
            raise OSError(errno.EINVAL, os.strerror(errno.EINVAL))
        if name == "gain" and request == S_CTRL:
            self.gain = value
        elif name == "gain" and self.controls[name] is None:
            self.controls[name] = self.gain
        if request == G_CTRL:
            return struct.pack(
                "Ii", number, self.controls[name] if name in self.untold else self.in_force(name)
            )
        assert request == S_CTRL
        if name in self.automatics:
            raise OSError(errno.EACCES, os.strerror(errno.EACCES))
        if name == "auto exposure" and value not in (1, 3):
            raise OSError(errno.EINVAL, os.strerror(errno.EINVAL))
        self.controls[name] = value
        return argument

    def read(self):
        if "exposure" in self.automatics:
            self.gain = 2 if self.dim else 1
        warmth = self.in_force("kelvin") / self.kelvin
        gains = self.lamp * self.in_force("exposure") / 200 * np.array([1 / warmth, 1, warmth], np.float32)
        image = np.roll(BOARD, self.turn, axis=1) * gains * (self.gain / 2 if self.dim else self.gain)
        if blur := abs(self.in_force("focus") - self.distance) / 10:
            image = cv2.GaussianBlur(image, (0, 0), blur / 2)
        return True, image.clip(0, 255).astype(np.uint8)

    def isOpened(self):  # noqa: N802
        return True

    def set(self, *_):
        pass

    def get(self, _):
        return 0

    def release(self):
        pass
