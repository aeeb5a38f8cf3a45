"""The frames in memory: cropping, and the budget."""

import cv2
import numpy as np
import pytest

from sharkboard.reports.footage import OUTSIDE, Footage, board_box, compress, restore
from sharkboard.reports.format import MAX_BYTES, MAX_FRAMES, KeptFrame
from sharkboard.runtime.keeper import GAME_BYTES, SETUP_BYTES
from sharkvision.frame import Frame
from sharkvision.jpeg import jpeg_size

RATE = 7.5


def filled(budget, seconds, size, marks=()):
    footage, jpeg, most = Footage(budget), bytes(size), 0
    for number in range(round(seconds * RATE)):
        t = number / RATE
        footage.add(KeptFrame(t, (640, 480), (0, 0, 640, 480), jpeg))
        most = max(most, len(footage.frames) * size)
        if t in marks:
            footage.mark(t)
    return footage, np.array([frame.t for frame in footage.frames]), most


def test_a_long_game_keeps_to_the_budget_and_loses_no_frame_of_a_bite():
    footage, times, most = filled(GAME_BYTES, 300, 36_000, marks=(60, 200))
    assert 0.9 * GAME_BYTES < most <= GAME_BYTES
    assert footage.dropped + len(times) == 300 * RATE
    for begin, end in ((52, 62), (192, 202), (286, 299.8)):
        assert np.diff(times[(begin <= times) & (times <= end)]).max() == pytest.approx(1 / RATE)
    assert times[0] == 0
    assert np.diff(times).max() < 1


def test_the_most_that_is_kept_can_be_read_again():
    footage, _, _ = filled(GAME_BYTES, 700, 100)
    assert footage.dropped
    assert len(footage.frames) <= MAX_FRAMES
    assert 1.5 * (GAME_BYTES + SETUP_BYTES) < MAX_BYTES


def test_frames_larger_than_the_budget_are_not_kept():
    assert filled(10_000, 1, 20_000)[2] == 0


@pytest.mark.parametrize("scale", [1, 4])
def test_only_the_board_is_kept_and_it_comes_back_in_its_place(scale):
    image = np.full((480 * scale, 640 * scale, 3), (0, 0, 255), np.uint8)
    view = np.array([[100.0 * scale, 0, 400 * scale], [0, 100 * scale, 150 * scale], [0, 0, 1]])
    cv2.circle(image, (400 * scale, 150 * scale), 130 * scale, (200, 90, 20), cv2.FILLED)
    kept = compress(Frame(1.0, image), board_box(view, 1.3, image))
    back = restore(kept).image
    board = image[..., 0] == 200
    assert back.shape == image.shape
    assert np.abs(back[board].astype(int) - image[board]).mean() < 3
    assert (back[:, : 230 * scale] == OUTSIDE).all()
    assert (back[320 * scale :] == OUTSIDE).all()
    assert np.prod(jpeg_size(kept.jpeg)) < 400_000


def test_a_board_outside_the_picture_has_no_box():
    view = np.array([[100.0, 0, -900], [0, 100, 150], [0, 0, 1]])
    assert board_box(view, 1.3, np.zeros((480, 640, 3))) is None


@pytest.mark.parametrize(("progressive", "size"), [(0, (50, 30)), (1, None)])
def test_a_size_is_read_from_a_baseline_header(progressive, size):
    image = np.zeros((30, 50, 3), np.uint8)
    jpeg = cv2.imencode(".jpg", image, [cv2.IMWRITE_JPEG_PROGRESSIVE, progressive])[1].tobytes()
    assert jpeg_size(jpeg) == size
    assert jpeg_size(jpeg[:40]) is jpeg_size(cv2.imencode(".png", image)[1].tobytes()) is None
