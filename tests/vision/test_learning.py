from dataclasses import replace

import cv2
import numpy as np
import pytest

from sharkboard.simulator.table import SimulatedTable
from sharkvision.errors import VisionError
from sharkvision.frame import Frame
from sharkvision.geometry import project
from sharkvision.learning import calibrate, gather
from sharkvision.learning.keyframes import PER_SECOND
from sharkvision.learning.lap import find_lap
from sharkvision.learning.quality import assess
from sharkvision.sources.video import VideoFile
from tests.vision.table import FISH, SPACES, calibration, set_up_frames

pytestmark = pytest.mark.film


def changed(change):
    return [Frame(frame.t, change(frame.image)) for frame in set_up_frames()]


def test_one_lap_gives_the_track_the_fish_and_the_dice():
    learned = calibration()
    assert learned.track == SimulatedTable(0).track
    assert (learned.direction, learned.printed_spaces) == (-1, SPACES)
    assert learned.dice
    assert not learned.cropped
    assert [remark.text for remark in assess(learned) if remark.cure] == []


def test_a_long_pause_changes_nothing_and_plain_colours_overrule_a_wrong_order():
    frames = set_up_frames()
    pause = [Frame(frames[40].t + n, frames[40].image) for n in range(1, 200)]
    later = [Frame(frame.t + 200, frame.image) for frame in frames[41:]]
    learned = calibrate([*frames[:41], *pause, *later], SPACES, FISH[::-1])
    assert learned.dividers == pytest.approx(calibration().dividers, abs=0.5)
    assert learned.mouth.max() == pytest.approx(calibration().mouth.max(), abs=1)
    for colour in FISH:
        assert learned.fish[colour].samples == pytest.approx(calibration().fish[colour].samples, abs=25)


def test_bands_of_light_that_roll_over_the_table_do_not_hide_the_lap():
    random, rows = np.random.default_rng(0), np.arange(480)[:, None, None]
    frames = changed(lambda image: np.uint8(image * (0.93 + 0.07 * np.sin(rows / 20 + random.uniform(0, 7)))))
    lap = find_lap(gather(frames))
    assert lap.share == 1
    assert project(lap.orbit, (0, 0)) == pytest.approx(project(calibration().view, (0, 0)), abs=20)


def test_a_miscount_of_the_spaces_is_pointed_out():
    (remark,) = (remark for remark in assess(calibrate(set_up_frames(), 23, FISH)) if remark.cure)
    assert (remark.text, remark.cure) == ("The print shows 24 spaces.", "You gave 23: count them again.")


@pytest.mark.parametrize(
    ("frames", "cause"),
    [
        (lambda: changed(lambda image: image // 8), "too dark"),
        (lambda: changed(lambda image: np.ascontiguousarray(image[90:])), "cut off"),
        (lambda: set_up_frames()[20:48], "No full lap"),
        (lambda: set_up_frames()[:60], "No full lap"),
        (lambda: set_up_frames()[:1] * 50, "No full lap"),
        (lambda: [], "No full lap"),
        (lambda: set_up_frames()[:100], "Only 0 of the 4 fish"),
    ],
)
def test_what_cannot_work_is_refused_with_its_cause(frames, cause):
    with pytest.raises(VisionError, match=cause):
        calibrate(frames(), SPACES, FISH)


def test_a_colour_that_no_fish_has_is_pointed_out():
    learned = calibrate(set_up_frames(), SPACES, ("white", "yellow", "green", "blue"))
    assert [remark.text for remark in assess(learned) if remark.cure] == ["The white fish looks red."]


def test_two_fish_that_look_alike_are_refused():
    table = SimulatedTable(0, ("red", "orange", "green", "blue"))

    def orange_to_red(image):
        hsv = cv2.cvtColor(image, cv2.COLOR_BGR2HSV)
        warm = ((hsv[..., 0] < 22) | (hsv[..., 0] > 170)) & (hsv[..., 1] > 170)
        image[warm] = (30, 30, 190)
        return image

    frames = [replace(frame, image=orange_to_red(frame.image.copy())) for frame in table.setup_frames()]
    with pytest.raises(VisionError, match="red and the orange fish look alike"):
        calibrate(frames, SPACES, ("red", "orange", "green", "blue"))


@pytest.mark.parametrize("clip", ["scholarsmate.avi", "emptyBoard001.avi"])
def test_a_filmed_chessboard_is_refused(shared, clip):
    with pytest.raises(VisionError, match="No full lap"):
        calibrate(VideoFile(shared / "recordings/overhead-hands" / clip), SPACES, FISH)


def test_fish_on_spaces_of_their_own_colour_are_learned_in_a_dim_room(shared):
    frames = VideoFile(shared / "footage/toys/toy309/setup.mp4").frames(PER_SECOND)
    learned = calibrate((Frame(each.t, each.image // 2) for each in frames), None, None)
    assert learned.track.starts == {"orange": 4, "yellow": 5, "green": 6, "purple": 7}


def test_two_fish_that_touch_are_proven_in_a_small_picture(shared):
    frames = VideoFile(shared / "footage/toys/toy307/setup.mp4").frames(PER_SECOND)
    small = (Frame(each.t, cv2.resize(each.image, None, fx=0.75, fy=0.75)) for each in frames)
    assert calibrate(small, None, None).track.starts == {"red": 5, "yellow": 5, "green": 6, "blue": 6}
