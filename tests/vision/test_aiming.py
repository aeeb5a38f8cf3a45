import cv2
import numpy as np
import pytest

from sharkboard.simulator.table import SimulatedTable
from sharkvision.board.aiming import check_aim


def far_away(image):
    small = cv2.resize(image, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
    return cv2.copyMakeBorder(small, 120, 120, 100, 220, cv2.BORDER_REPLICATE)


def with_bars(image):
    return cv2.copyMakeBorder(image, 400, 400, 100, 100, cv2.BORDER_CONSTANT)


def with_glare(image):
    return cv2.circle(image.copy(), (170, 240), 25, (255, 255, 255), cv2.FILLED)


def with_a_plate(image):
    return cv2.circle(np.full_like(image, (90, 130, 170)), (320, 240), 200, (220, 160, 40), cv2.FILLED)


@pytest.mark.parametrize(
    ("spoil", "faults"),
    [
        (lambda image: image, []),
        (lambda image: image[:, :400], ["aim_cut_off"]),
        (lambda image: cv2.resize(image[120:360, 160:480], (640, 480)), ["aim_no_board"]),
        (with_bars, []),
        (lambda image: with_bars(image[:, :400]), ["aim_cut_off"]),
        (far_away, ["aim_small"]),
        (lambda image: cv2.GaussianBlur(image, (0, 0), 3), ["aim_blurred"]),
        (with_glare, ["aim_glare"]),
        (with_a_plate, ["aim_no_board"]),
        (lambda image: image // 20, ["aim_dark"]),
        (lambda image: np.full_like(image, 120), ["aim_no_board"]),
        (lambda image: image[:1, :1], ["aim_no_board"]),
    ],
)
def test_one_picture_says_how_the_camera_is_aimed(spoil, faults):
    assert check_aim(spoil(SimulatedTable(0).frame().image)) == faults
