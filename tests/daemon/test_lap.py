"""The end of the set-up's lap, in the shared footage, which is rendered by other code than the simulator."""

import math
from itertools import pairwise

import cv2
import numpy as np
import pytest

from sharkboard.runtime.motion import has_motion, thumbnail
from sharkboard.services.setup.filming import Filming
from sharkboard.services.setup.flow import LAP_REST_SECONDS
from sharkboard.services.setup.hints import Hints
from sharkboard.services.setup.lap import LapWatcher
from sharkboard.simulator.table import SimulatedTable
from sharkvision.calibration import load_calibration
from sharkvision.frame import Frame
from sharkvision.observer import Observer
from sharkvision.sources.video import VideoFile
from tests.prelearned import calibration_file
from tools.footage.make_tables import film_set_up
from tools.footage.variety import edition

pytestmark = pytest.mark.slow


def longest_stand(moves):
    return max(later - earlier for earlier, later in pairwise(moves) if earlier >= 0)


@pytest.mark.parametrize("name", ["tripod", "webcam"])
def test_the_lap_ends_at_the_start_line_and_noise_is_no_motion(shared, name):
    folder, watcher, opening, moves = shared / "footage" / name, LapWatcher(), [], []
    for number, frame in enumerate(VideoFile(folder / "setup.mp4")):
        if frame.t < 1:
            opening.append(thumbnail(frame.image))
        if number % 2 == 0:
            watcher.see(frame)
            moves.append(watcher.moved_at)
        if watcher.completed:
            break
    board = load_calibration(calibration_file(folder))
    assert watcher.completed
    assert abs(board.track.ahead(Observer(board).see(frame).shark.mouth, 0)) < 0.7
    assert longest_stand(moves) < LAP_REST_SECONDS
    assert not any(has_motion(opening[0], later) for later in opening)


def test_a_knock_in_mid_lap_does_not_hide_the_end_of_it(shared):
    steady, knocked = LapWatcher(), LapWatcher()
    for frame in VideoFile(shared / "footage/webcam/setup.mp4").frames(6):
        steady.see(frame)
        knocked.see(Frame(frame.t, np.roll(frame.image, 6 * (frame.t > 10), axis=(0, 1))))
        if knocked.completed:
            break
    assert (steady.completed, knocked.completed) == (True, True)


def end_of_lap(film):
    watcher = LapWatcher()
    for frame in VideoFile(film).frames(6):
        watcher.see(frame)
        if watcher.completed:
            return frame.t
    return None


def test_the_lap_ends_though_the_shark_passes_its_home_reared(shared):
    assert end_of_lap(shared / "footage/rough/room209/setup.mp4") == pytest.approx(46, abs=2)


def test_the_lap_of_a_striped_shark_ends(shared):
    assert end_of_lap(shared / "footage/toys/toy311/setup.mp4") == pytest.approx(40, abs=2)


def test_a_passing_shadow_does_not_end_the_lap(shared):
    assert end_of_lap(shared / "footage/rough/hallway/setup.mp4") == pytest.approx(46.5, abs=2)


def test_the_board_is_learned_though_an_arm_waves_for_a_minute_before_the_lap(shared):
    folder, filming = shared / "footage/webcam", Filming(Hints(), lambda board: board, timeout=60)
    filming.lap, frames = LapWatcher(), VideoFile(folder / "setup.mp4").frames(5)
    first = next(frames).image
    for step in range(400):
        hand = 350, round(550 - 330 * abs(math.sin(step / 9)))
        filming.add(Frame(step / 5, cv2.line(first.copy(), (320, 540), hand, (120, 150, 205), 68)))
    for frame in frames:
        filming.add(Frame(80 + frame.t, frame.image))
        if filming.lap and filming.lap.completed:
            assert frame.t == pytest.approx(42.4, abs=1)
            filming.lap = None
    filming.cut()
    filming._thread.join()
    assert filming.outcome.track.starts == load_calibration(calibration_file(folder)).track.starts


@pytest.mark.film
def test_a_shark_whose_tail_touches_the_edge_does_not_end_its_lap_after_a_few_steps(tmp_path):
    film_set_up(edition(1369), 1369, tmp_path / "setup.mp4")
    assert end_of_lap(tmp_path / "setup.mp4") == pytest.approx(58.5, abs=2)


def test_a_stepping_shark_that_starts_reared_with_its_tail_at_the_edge_goes_all_the_way_round():
    table, watcher, t = SimulatedTable(1, players=(), stepping=True), LapWatcher(), 0.0
    table.turn_cam_to(0.3)
    moves = []
    while not watcher.completed and t < 60:
        table.step(t, 1.0)
        watcher.see(table.frame())
        moves.append(watcher.moved_at)
        t += 0.25
    assert 52 < t < 58
    assert longest_stand(moves) < LAP_REST_SECONDS
