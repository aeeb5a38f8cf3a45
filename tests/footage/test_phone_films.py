"""What a phone in the hand does to the webcam table's films. Its game 2 has three bites, and blue wins."""

from itertools import chain

import cv2
import numpy as np
import pytest

from sharkvision.frame import Frame
from sharkvision.learning import calibrate
from sharkvision.learning.keyframes import PER_SECOND
from sharkvision.observer import MAX_FRAME_RATE
from sharkvision.sources.video import VideoFile
from tests.vision.table import calls, named

pytestmark = pytest.mark.film

BITES = [18.88, 22.72, 26.08]


def shifted(frame, right, down):
    shift = np.array([[1.0, 0, right], [0, 1, down]])
    return Frame(frame.t, cv2.warpAffine(frame.image, shift, frame.image.shape[1::-1]))


@pytest.fixture(scope="module")
def events(shared):
    """The set-up is nudged, runs on and is picked up, and the game loses focus for a second."""
    set_up, game = (VideoFile(shared / f"footage/webcam/{name}.mp4") for name in ("setup", "game2"))
    run_on = (Frame(set_up.seconds + frame.t, frame.image) for frame in game.frames(PER_SECOND))
    lifted_at = set_up.seconds + game.seconds - 1.5
    film = (
        shifted(frame, 3 * (frame.t > 20) + 50 * (lift := max(frame.t - lifted_at, 0)), 30 * lift)
        for frame in chain(set_up.frames(PER_SECOND), run_on)
    )
    learned = calibrate(film, None, None)
    refocused = (
        Frame(frame.t, cv2.GaussianBlur(frame.image, (0, 0), 2.5)) if 24 <= frame.t <= 25 else frame
        for frame in game.frames(MAX_FRAME_RATE)
    )
    return calls(refocused, learned)


def test_the_bites_and_the_winner_are_right(events):
    assert [bite.fish for bite in named(events, "eaten")] == ["yellow", "green", "red"]
    assert all(bite.t >= t - 0.75 for bite, t in zip(named(events, "eaten"), BITES, strict=True))
    assert [verdict.fish for verdict in named(events, "winner")] == ["blue"]


@pytest.mark.parametrize("bite", range(3))
def test_a_bite_is_called_within_a_second_and_a_half(events, bite):
    assert named(events, "eaten")[bite].t <= BITES[bite] + 1.5
