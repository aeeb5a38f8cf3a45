"""What a parent does between the tap and the lap neither ends it nor hides its end."""

import math

import cv2
import numpy as np
import pytest

from sharkboard.services.setup.lap import LapWatcher
from sharkvision.frame import Frame

STEPS = 60
PRINT = np.random.default_rng(0).integers(60, 255, (30, 40, 3), np.uint8)
BOARD = cv2.resize(PRINT, (320, 240), interpolation=cv2.INTER_CUBIC)


def table(laps=0.0, reach=0.0, across=0.0):
    image, bearing = BOARD.copy(), 360 * laps
    cv2.ellipse(image, (160, 120), (70, 70), bearing, 60, 110, (90, 40, 20), 36)
    if reach:
        cv2.line(image, (160, 260), (round(170 + 80 * across), round(260 - 220 * reach)), (40, 80, 250), 44)
    return image


def swung(share):
    turn = cv2.getRotationMatrix2D((40, 40), 40 * share, 1 + share)
    return cv2.warpAffine(table(), turn, (320, 240), borderMode=cv2.BORDER_REFLECT)


BEFORE = {
    "nothing": list,
    "a black first frame": lambda: [table() * 0],
    "a dim opening": lambda: [table() // 7, table() // 4, table() // 2],
    "a hand that wipes the board": lambda: [
        table(reach=0.65 + 0.3 * math.sin(step / 3), across=math.cos(step / 3)) for step in range(80)
    ],
    "a hand in the first frame": lambda: [table(reach=reach) for reach in (0.9, 0.6, 0.3)],
    "an arm that comes and goes": lambda: [table(reach=abs(math.sin(step / 5))) for step in range(64)],
    "the exposure settles": lambda: [table() // 7] * 3,
    "the phone is hung up": lambda: [swung(share) for share in (1, 0.7, 0.4, 0.1)],
}


@pytest.mark.parametrize("before", BEFORE)
def test_the_lap_ends_at_the_start_line(before):
    watcher, opening = LapWatcher(), BEFORE[before]()
    for number, image in enumerate([*opening, *(table(step / STEPS) for step in range(STEPS + 10))]):
        watcher.see(Frame(number / 4, image))
        if watcher.completed:
            break
    assert (number - len(opening)) / STEPS == pytest.approx(1.02, abs=0.04)


def test_a_shark_that_is_pushed_back_from_half_way_has_not_been_round():
    watcher = LapWatcher()
    for number, step in enumerate([*range(STEPS // 2), *range(STEPS // 2, 0, -1), *[0] * 20]):
        watcher.see(Frame(number / 4, table(step / STEPS)))
    assert not watcher.completed


def lap_with(change):
    watcher = LapWatcher()
    for step in range(3 * STEPS):
        watcher.see(Frame(step / 4, change(step, table(step / STEPS))))
        if watcher.completed:
            return step / STEPS, watcher.began
    return None


def test_a_flash_does_not_undo_the_correction_for_a_knock():
    def change(step, image):
        return np.full_like(image, 255) if step == 30 else np.roll(image, 4 * (step > 20), axis=(0, 1))

    assert lap_with(change) == pytest.approx((1.02, 0), abs=0.04)


def test_a_new_aim_in_mid_lap_keeps_the_opening_which_shows_the_start_line():
    laps, began = lap_with(lambda step, image: np.roll(image, 40 * (step > 25), axis=1))
    assert (1 < laps < 2, began) == (True, 0)
