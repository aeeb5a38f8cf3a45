"""The age, order and rate of a phone's frames, on a fake clock."""

from itertools import count, pairwise
from types import SimpleNamespace

import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from sharkboard.protocol.errors import SharkboardError
from sharkboard.runtime.camera_control import CameraControl
from sharkboard.runtime.phone_camera import LOST_SECONDS, MAX_AGE_SECONDS, MAX_FPS, Holder, PhoneCamera
from sharkvision.errors import VisionError
from sharkvision.frame import Frame
from sharkvision.jpeg import decode_jpeg
from sharkvision.sighting import Sighting
from sharkvision.sources.controls import Hold

ANNA, BO = Holder(1, "Anna"), Holder(2, "Bo")
_seeds = count()


def picture():
    noise = np.random.default_rng(next(_seeds)).integers(0, 256, (120, 160, 3), np.uint8)
    return cv2.imencode(".jpg", noise)[1].tobytes()


class Clock:
    now = 100.0

    def __call__(self):
        return self.now


def seated():
    camera = PhoneCamera(480, 60, clock := Clock())
    camera.hand_to(ANNA)
    return camera, clock


@given(st.floats(0, 3), st.floats(-5, 1))
def test_a_frame_is_never_younger_than_its_ticket_whatever_the_phone_says(delay, early):
    camera, clock = seated()
    ticket = camera.issue_ticket(ANNA.id)
    clock.now += delay
    used = camera.receive(ANNA.id, ticket, picture(), early)
    frame = camera.newest(0)
    assert used == (frame is not None)
    if frame:
        assert frame.t == 100 - max(early, 0)
        assert clock.now - frame.t <= MAX_AGE_SECONDS
    else:
        assert delay + max(early, 0) >= MAX_AGE_SECONDS - 1e-9


def test_overtaken_repeated_and_unticketed_frames_are_dropped():
    camera, clock = seated()
    tickets = []
    for _ in range(3):
        tickets.append(camera.issue_ticket(ANNA.id))
        clock.now += 0.1
    assert camera.receive(ANNA.id, tickets[1], same := picture())
    assert not camera.receive(ANNA.id, tickets[0], picture())
    assert not camera.receive(ANNA.id, tickets[1], picture())
    assert not camera.receive(ANNA.id, tickets[2], same)
    assert not camera.receive(ANNA.id, "made up", picture())
    assert camera.newest(0).t == pytest.approx(100.1)
    assert camera.newest(0) is None


def test_slow_vision_gets_only_the_newest_frame_and_none_that_has_grown_old():
    camera, clock = seated()
    for _ in range(5):
        clock.now += 0.1
        camera.receive(ANNA.id, camera.issue_ticket(ANNA.id), picture())
    assert (camera.newest(0).t, camera.newest(0)) == (clock.now, None)
    clock.now += 0.1
    camera.receive(ANNA.id, camera.issue_ticket(ANNA.id), picture())
    clock.now += MAX_AGE_SECONDS + 0.1
    assert camera.newest(0) is None


def test_a_silent_phone_is_a_lost_camera():
    camera, clock = seated()
    camera.receive(ANNA.id, camera.issue_ticket(ANNA.id), picture())
    assert camera.problem is None
    clock.now += LOST_SECONDS + 0.1
    camera.issue_ticket(ANNA.id)
    assert "Unlock it" in camera.problem.text


def test_the_last_phones_frames_and_tickets_go_with_it():
    camera, _ = seated()
    camera.receive(ANNA.id, camera.issue_ticket(ANNA.id), picture())
    ticket = camera.issue_ticket(ANNA.id)
    camera.hand_to(BO)
    assert camera.newest(0) is None
    assert not camera.receive(BO.id, ticket, picture())
    with pytest.raises(SharkboardError, match="not the camera"):
        camera.receive(ANNA.id, ticket, picture())


def test_a_phone_is_told_to_hold_a_calm_picture_and_the_next_phone_is_not():
    camera, _ = seated()
    control = CameraControl(camera, SimpleNamespace(calibration=None, setting_up=False), hold=True)
    image = decode_jpeg(picture(), 200)
    for t in range(6):
        control.see(Frame(t, image), Sighting(t), busy=False)
    assert camera.controls.hold == Hold.LIGHT | Hold.FOCUS
    camera.hand_to(BO)
    assert camera.controls.hold == Hold.NOTHING


def test_a_phone_that_is_hung_up_as_the_lap_begins_is_let_go_until_the_set_up_is_over():
    camera, _ = seated()
    control = CameraControl(camera, SimpleNamespace(calibration=None, setting_up=True), hold=True)
    ceiling, holds = np.full((120, 160, 3), 230, np.uint8), []
    for start, image, busy in [(0, ceiling, False), (10, ceiling // 4, True), (20, ceiling // 4, False)]:
        for t in range(start, start + 10):
            control.see(Frame(t, image), Sighting(t), busy)
        holds.append(camera.controls.hold)
    assert holds == [~Hold.NOTHING, Hold.NOTHING, ~Hold.NOTHING]


@pytest.mark.parametrize(("busy", "rate"), [(True, MAX_FPS), (False, 5)])
def test_tickets_come_no_faster_than_the_rate_and_a_greedy_phone_is_refused(busy, rate):
    camera, _ = seated()
    camera.busy = busy
    turns = [camera.reserve_slot(ANNA.id) for _ in range(rate)]
    assert [later - sooner for sooner, later in pairwise(turns)] == pytest.approx([1 / rate] * (rate - 1))
    with pytest.raises(SharkboardError, match="Too many"):
        [camera.reserve_slot(ANNA.id) for _ in range(2)]


WHOLE = picture()


@given(st.lists(st.tuples(st.integers(0, 700), st.integers(0, 255)), max_size=6))
def test_a_damaged_head_gives_a_small_picture_or_a_refusal(changes):
    damaged = bytearray(WHOLE)
    for at, value in changes:
        damaged[at] = value
    try:
        outcome = max(decode_jpeg(bytes(damaged), 200).shape) <= 200
    except VisionError as error:
        outcome = error.kind == "bad_frame"
    assert outcome
