"""What a room's light and a cheap camera do to a painted frame, and the video file that it ends in."""

import math
import subprocess
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from random import Random
from typing import Self

import cv2
import numpy as np

from sharkvision.frame import Array, Frame
from tools.footage.ffmpeg import FFMPEG, H264

UNIT_GAIN = 128
NOISE_ROWS = 256
EXPOSURE_SECONDS = 0.7
HUNT_EVERY, HUNT_SECONDS = 7.0, 0.9
SWAY = np.array([0.7, 2.3, 9.0])
"""Radians a second: a hand drifts, sways and trembles, each less than the one before."""


@dataclass(frozen=True)
class Light:
    brightness: float
    warmth: float
    slope: tuple[float, float]
    glare: float
    glare_at: tuple[float, float]

    @classmethod
    def random(cls, random: Random) -> Self:
        return cls(
            random.uniform(0.55, 1.08),
            random.uniform(-0.08, 0.2),
            (random.uniform(-0.16, 0.16), random.uniform(-0.16, 0.16)),
            random.choice([0, 0, 35, 70]),
            (random.uniform(-0.6, 0.6), random.uniform(-0.6, 0.6)),
        )


@dataclass(frozen=True)
class Sensor:
    noise: float
    vignette: float
    barrel: float
    softness: float
    flicker: float
    drift: float
    automatic: float
    """The share of a change in brightness or colour that exposure and white balance make up for."""
    shake: float = 0.0
    """How far a camera in the hand strays, as a share of the picture's height."""
    hunting: float = 0.0
    """The blur of an autofocus that hunts, as a share of the picture's height."""

    @classmethod
    def random(cls, random: Random) -> Self:
        return cls(
            random.uniform(1, 5),
            random.uniform(0.02, 0.12),
            random.choice([0, 0, 0.012, 0.025]),
            random.uniform(0.3, 1.0),
            random.choice([0, 0, 0.025]),
            random.uniform(0, 0.06),
            random.uniform(0.2, 0.7),
        )


class Film:
    def __init__(self, size: tuple[int, int], sensor: Sensor, rate: float, seed: int | Sequence[int]) -> None:
        width, height = size
        self._sensor, self._rate = sensor, rate
        self._random = np.random.default_rng(seed)
        columns, rows = np.meshgrid(np.arange(width, dtype=np.float32), np.arange(height, dtype=np.float32))
        self._x, self._y = (2 * columns - width) / height, (2 * rows - height) / height
        bulge = sensor.barrel * (self._x**2 + self._y**2 - 1) * height / 2
        self._lens = cv2.convertMaps(columns + self._x * bulge, rows + self._y * bulge, cv2.CV_16SC2)
        grain = self._random.normal(UNIT_GAIN, 1.6 * sensor.noise, (height + NOISE_ROWS, width, 3))
        self._grain = cv2.GaussianBlur(grain.astype(np.float32), (3, 3), 0.55).round().astype(np.uint8)
        self._light: Light | None = None
        self._usual: Array | None = None
        self._gain = np.ones(3)
        self._phases = np.random.default_rng(seed).uniform(0, math.tau, (3, len(SWAY)))

    def expose(self, frame: Frame, light: Light) -> Array:
        sensor, image = self._sensor, frame.image
        if light != self._light:
            self._set_light(light)
        if sensor.shake:
            image = self._shaken(image, frame.t)
        if sensor.hunting:
            image = self._out_of_focus(image, frame.t)
        if sensor.barrel:
            whole, fraction = self._lens
            image = cv2.remap(image, whole, fraction, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
        image = cv2.GaussianBlur(image, (3, 3), sensor.softness)
        image = cv2.add(cv2.multiply(image, self._field, scale=1 / UNIT_GAIN), self._glare)
        wander = sensor.drift * math.sin(frame.t / 3) + sensor.flicker * math.sin(23 * frame.t)
        image = cv2.transform(image, np.diag(self._adapt(image) * (1 + wander)))
        row = self._random.integers(NOISE_ROWS)
        return cv2.addWeighted(image, 1, self._grain[row : row + len(image)], 1, -UNIT_GAIN)

    def _shaken(self, image: Array, t: float) -> Array:
        height, width = image.shape[:2]
        x, y, roll = self._sensor.shake * np.sin(SWAY * t + self._phases) @ (SWAY[0] / SWAY)
        moved = cv2.getRotationMatrix2D((width / 2, height / 2), math.degrees(roll), 1)
        moved[:, 2] += x * height, y * height
        return cv2.warpAffine(image, moved, (width, height), borderMode=cv2.BORDER_REFLECT)

    def _out_of_focus(self, image: Array, t: float) -> Array:
        share = (t + self._phases[0, 0]) % HUNT_EVERY / HUNT_SECONDS
        blur = self._sensor.hunting * len(image) * math.sin(math.pi * share) if share < 1 else 0
        return cv2.GaussianBlur(image, (0, 0), blur) if blur > 0.3 else image

    def _adapt(self, image: Array) -> Array:
        mean = image[::16, ::16].mean(axis=(0, 1))
        if self._usual is None:
            self._usual = mean
        wanted = (self._usual / mean) ** self._sensor.automatic
        self._gain += (wanted - self._gain) / (EXPOSURE_SECONDS * self._rate)
        return self._gain

    def _set_light(self, light: Light) -> None:
        x, y = self._x, self._y
        level = (1 + light.slope[0] * x + light.slope[1] * y) / (1 + self._sensor.vignette * (x * x + y * y))
        tint = light.brightness * np.array([1 - light.warmth, 1, 1 + light.warmth / 2])
        patch = light.glare * np.exp(-((x - light.glare_at[0]) ** 2 + (y - light.glare_at[1]) ** 2) / 0.07)
        self._light = light
        self._field = (UNIT_GAIN * level[..., None] * tint).round().clip(0, 255).astype(np.uint8)
        self._glare = (patch[..., None] * tint).astype(np.uint8)


@contextmanager
def encoder(path: Path, size: tuple[int, int], rate: float) -> Iterator[Callable[[Array], object]]:
    """Gives a function that takes each BGR image."""
    raw = ["-f", "rawvideo", "-pix_fmt", "yuv420p", "-s", "{}x{}".format(*size), "-r", str(rate), "-i", "-"]
    with subprocess.Popen([*FFMPEG, *raw, *H264, path.absolute()], stdin=subprocess.PIPE) as ffmpeg:
        pipe = ffmpeg.stdin
        assert pipe
        yield lambda image: pipe.write(cv2.cvtColor(image, cv2.COLOR_BGR2YUV_I420).data)
    if ffmpeg.returncode:
        raise RuntimeError(f"ffmpeg could not write {path}")
