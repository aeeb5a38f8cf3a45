"""Hands, arms and heads over the track."""

import re

import cv2
import numpy as np
import pytest

from sharkboard.simulator.limbs import Limb
from sharkboard.simulator.table import SimulatedTable
from sharkvision.board.light import Light
from sharkvision.board.paint import Paint
from sharkvision.board.people import find_people, is_touched
from sharkvision.board.segmentation import segment
from sharkvision.observer import Observer
from tests.vision.table import calibration


@pytest.mark.parametrize(
    ("rows", "columns", "touched"),
    [
        pytest.param((5, 15), (30, 40), False, id="a gleam on its back"),
        pytest.param((5, 30), (30, 40), True, id="an arm from the rim"),
        pytest.param((5, 15), (12, 22), True, id="a hand on its tail"),
        pytest.param((5, 30), (80, 90), False, id="an arm elsewhere"),
    ],
)
def test_the_shark_is_touched_by_what_reaches_it_from_outside(rows, columns, touched):
    people, near_shark = np.zeros((2, 30, 256), bool)
    near_shark[:, 20:60] = people[slice(*rows), slice(*columns)] = True
    assert is_touched(people, near_shark, 20, 40) is touched


def test_a_resting_hand_is_a_hand_for_as_long_as_it_lies_there():
    table, observer = SimulatedTable(0), Observer(calibration())
    world, hands = table._world, {}
    for t in range(60):
        if t == 2:
            world.limbs.append(hand := Limb(world.toy.angle(12), 2))
            hand.glide(world.spot(12, 0.7), world.now, 0.5)
        if t == 55:
            world.limbs.remove(hand)
        table.step(t, 0.0)
        hands[t] = observer.see(table.frame()).hands
    assert [t for t, seen in hands.items() if seen] == list(range(2, 55))


def test_a_hand_that_lies_there_from_the_first_frame_is_a_hand():
    table = SimulatedTable(0)
    world = table._world
    world.limbs.append(hand := Limb(world.toy.angle(12), 2))
    hand.glide(world.spot(12, 0.7), world.now, 0.5)
    table.step(1, 0.0)
    assert Observer(calibration()).see(table.frame()).hands


SIZE = 200  # at which a hand is as wide as on the strip
BLUE_SHARK = Paint(np.array([(150, 100, 70)], np.uint8))
# Model-labelled. The first frame of each run is empty. In the frames not named there is at most a shadow.
GO_BOARD = [
    ("bare-arm", range(2, 9), {4, 5, 6}),
    ("bare-arm", range(18, 22), {19, 20}),
    ("bare-arm", range(26, 31), {27, 28, 29}),
    ("bare-arm", range(89, 94), {90, 91, 92}),
    ("bare-arm", range(105, 114), {107, 108, 109, 110, 111}),
    ("bare-arm", range(120, 125), {122}),
    ("blue-sleeve", range(2, 12), {5, 6, 7, 8}),
    ("head-shadow", range(88, 93), {90}),
    ("head-shadow", range(99, 103), {100, 101}),
    ("head-shadow", range(108, 113), {110}),
]


def in_register(picture, empty):
    """The source's grid jitters, and a Go board has no track by which the referee could hold it still."""
    greys = [cv2.cvtColor(each, cv2.COLOR_BGR2GRAY) for each in (empty, picture)]
    before, after = (cv2.divide(grey, cv2.blur(grey, (15, 15)), scale=128) for grey in greys)
    marks = cv2.goodFeaturesToTrack(before, 400, 0.01, 10)
    moved, tracked, _ = cv2.calcOpticalFlowPyrLK(before, after, marks, None, maxLevel=3)
    shift, _ = cv2.findHomography(moved[tracked == 1], marks[tracked == 1], cv2.RANSAC, 1.5)
    warped = cv2.warpPerspective(picture, shift, empty.shape[1::-1], borderMode=cv2.BORDER_REPLICATE)
    return cv2.resize(warped, (SIZE, SIZE), interpolation=cv2.INTER_AREA)


@pytest.mark.parametrize(("folder", "run", "arms"), GO_BOARD)
def test_real_arms_are_found_and_no_shadow_or_change_of_exposure(shared, folder, run, arms):
    files = (shared / "recordings/go-board-arms" / folder).iterdir()
    paths = {int(re.findall(r"\d+", path.stem)[-1]): str(path) for path in files}
    full = cv2.imread(paths[run[0]])
    empty = in_register(full, full)
    light, board, found = Light(empty), None, set()
    for number in run[1:]:
        picture = light.correct(in_register(cv2.imread(paths[number]), full), board)
        segments = segment(picture, empty, BLUE_SHARK)
        board = segments.board
        if np.any(find_people(segments)):
            found.add(number)
    assert found == arms
