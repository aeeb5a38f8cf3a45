"""Times vision on this computer, and says what to lower if it cannot keep up."""

import time
from collections.abc import Iterator
from itertools import count, islice
from pathlib import Path

import cv2
import numpy as np

from sharkboard.power.diagnosis import Finding, failed, passed, warned
from sharkboard.settings.sections import CameraSettings
from sharkvision.calibration import Calibration, load_calibration
from sharkvision.frame import Array, Frame
from sharkvision.observer import MAX_FRAME_RATE, Observer

FRAME_SECONDS = 1 / MAX_FRAME_RATE
COMFORTABLE_SECONDS = 0.75 * FRAME_SECONDS
"""Leaves room for a busier table, the voice and the page."""
MAX_FRAME_SECONDS = 0.22
"""The newest sighting is up to two such times old, and one of 0.45 s stops the motor."""
FRAMES, MAX_SECONDS = 20, 4.0
MIN_FPS = 8
FRAME_GAP_SECONDS = 0.25
"""Vision may pass over frames that are closer together."""
ARM_COLOUR = (120, 150, 205)
SAMPLE_CALIBRATION, SAMPLE_PICTURE = (
    Path(__file__).with_name(f"sample-table.{kind}") for kind in ("json", "jpg")
)
"""The simulated table, stored, since rendering and learning it would take minutes on a Pi."""


def check_speed(camera: CameraSettings, own: tuple[Calibration, Array] | None) -> Finding:
    """`own` is this table's calibration and a picture of it. Without them the simulated table is watched."""
    calibration, picture = own or _simulated_table(camera)
    seconds = _seconds_a_frame(Observer(calibration), _with_an_arm(picture))
    found = (
        f"Vision takes {seconds * 1000:.0f} ms a frame on {'this' if own else 'a simulated'} table, "
        f"and has {FRAME_SECONDS * 1000:.0f} ms"
    )
    if seconds <= COMFORTABLE_SECONDS:
        return passed("speed", f"{found}: fast enough.")
    if seconds <= MAX_FRAME_SECONDS:
        return warned("speed", "slow-vision", f"{found}: calls may come late. {_cure(camera)}")
    return failed("speed", "slow-vision", f"{found}: too slow to play. {_cure(camera)}")


def _cure(camera: CameraSettings) -> str:
    usual, lower = CameraSettings(), []
    if camera.width * camera.height > usual.width * usual.height:
        lower.append(f"camera.width to {usual.width} and camera.height to {usual.height}")
    if camera.fps > MIN_FPS:
        lower.append(f"camera.fps to {MIN_FPS}")
    if lower:
        return f"Close other programs, and lower {', and '.join(lower)}."
    return 'Close other programs, use a faster computer, or play with camera.source = "none".'


def _seconds_a_frame(observer: Observer, frames: Iterator[Frame]) -> float:
    observer.see(next(frames))  # Finding the board is done once, and is not timed.
    times: list[float] = []
    for frame in islice(frames, FRAMES):
        began = time.perf_counter()
        observer.see(frame)
        times.append(time.perf_counter() - began)
        if sum(times) > MAX_SECONDS:
            break
    return sum(times) / len(times)


def _with_an_arm(picture: Array) -> Iterator[Frame]:
    """A still table is less work than a game, so an arm sweeps over it."""
    height, width = picture.shape[:2]
    yield Frame(0.0, picture)
    for number in count(1):
        hand = round(width * (0.3 + 0.4 * number / FRAMES)), round(0.7 * height)
        image = cv2.line(picture.copy(), (width // 2, height), hand, ARM_COLOUR, height // 12)
        yield Frame(number * FRAME_GAP_SECONDS, image)


def _simulated_table(camera: CameraSettings) -> tuple[Calibration, Array]:
    calibration = load_calibration(SAMPLE_CALIBRATION)
    image = cv2.imdecode(np.fromfile(SAMPLE_PICTURE, np.uint8), cv2.IMREAD_COLOR)
    assert image is not None
    scale = (camera.width * camera.height / image[..., 0].size) ** 0.5
    return calibration, cv2.resize(image, None, fx=scale, fy=scale)
