"""Focus, exposure and white balance of both kinds of camera, on stand-ins and a fake clock."""

from contextlib import closing
from types import SimpleNamespace

import numpy as np
import pytest

from sharkboard.runtime.camera_control import CameraControl
from sharkvision.frame import Frame
from sharkvision.sighting import Shark, Sighting
from sharkvision.sources.controls import Controls, Hold
from sharkvision.sources.ribbon import RibbonCamera
from sharkvision.sources.usb import UsbCamera
from tests.vision.sources.fixtures import rpicam, usb_ports  # noqa: F401
from tests.vision.sources.rpicam_stand_in import LENS_PIXEL
from tests.vision.sources.uvc_stand_in import Webcam

ALL = {"exposure", "kelvin", "focus"}


class Evening:
    """Stands for LiveCamera and the worker, without their threads."""

    def __init__(self, device, hold=True):
        self.device, self.controls, self.orders, self.t = device, Controls(), [], 0.0
        self._control = CameraControl(self, SimpleNamespace(calibration=object(), setting_up=False), hold)

    def adjust(self, controls):
        self.controls = controls
        self.orders.append(controls.hold)
        self.device.adjust(controls)

    def watch(self, seconds, game=False, hands=False, board=True):
        for _ in range(seconds * 5):
            self.t += 0.2
            image = self.device.to_bgr(self.device.read().image)
            sighting = Sighting(self.t, Shark(0, 0, 4) if board else None, hands=hands)
            self._control.see(Frame(self.t, image), sighting, busy=game)
        return image.astype(int)


@pytest.fixture
def webcam(monkeypatch):
    return Webcam(monkeypatch)


@pytest.fixture
def usb(webcam, tmp_path):
    (tmp_path / "video0").touch()
    return lambda hertz=50: UsbCamera(tmp_path / "video0", (320, 240), 15, hertz)


@pytest.mark.parametrize(("hertz", "menu_item"), [(50, 1), (60, 2)])
def test_a_webcam_is_told_the_mains_frequency(webcam, usb, hertz, menu_item):
    webcam.controls["mains"] = 0
    usb(hertz)
    assert webcam.controls["mains"] == menu_item


def test_a_sleeve_changes_nothing_during_a_game_and_the_webcam_is_left_automatic(webcam, usb):
    evening = Evening(usb())
    before = evening.watch(5)
    webcam.sleeve = True
    assert np.array_equal(evening.watch(10, game=True, hands=True), before)
    evening.device.close()
    assert webcam.automatics == ALL


def test_a_webcam_that_a_killed_program_left_held_is_let_go(webcam, usb):
    Evening(usb()).watch(5)
    assert not webcam.automatics
    usb()
    assert webcam.automatics == ALL


@pytest.mark.parametrize("meanwhile", [{"hands": True}, {"game": True}, {"board": False}])
def test_only_the_bare_board_between_games_is_metered(webcam, usb, meanwhile):
    evening = Evening(usb())
    evening.watch(10, **meanwhile)
    assert evening.orders == []


@pytest.mark.parametrize("change", [{"lamp": 0.5}, {"kelvin": 5000}, {"turn": 37, "distance": 55}])
def test_other_light_or_a_new_aim_is_taken_up_after_the_game(webcam, usb, change):
    evening = Evening(usb())
    evening.watch(5)
    vars(webcam).update(change)
    evening.watch(10, game=True)
    assert evening.orders == [~Hold.NOTHING]
    evening.watch(20)
    assert evening.orders == [~Hold.NOTHING, Hold.NOTHING, ~Hold.NOTHING]
    held = [webcam.in_force(name) for name in ("exposure", "kelvin", "focus")]
    assert held == [200 / webcam.lamp, webcam.kelvin, webcam.distance]


def test_the_gain_of_an_earlier_light_is_not_brought_back(webcam, usb):
    evening = Evening(usb())
    before = evening.watch(5)
    webcam.dim = True
    assert np.array_equal(evening.watch(30), before)
    assert (webcam.automatics, len(evening.orders)) == (set(), 3)


@pytest.mark.parametrize("was", [0, 1])
def test_a_webcam_keeps_its_frame_rate_in_dim_light_and_is_left_as_it_was(webcam, usb, was):
    webcam.dim, webcam.controls["slows down"] = True, was
    with closing(usb()):
        assert webcam.rate == 15
    assert webcam.controls["slows down"] == was


def test_a_game_that_has_lost_its_board_in_the_dark_gets_light_again(webcam, usb):
    evening = Evening(usb())
    before = evening.watch(5)
    webcam.lamp = 0.1
    assert np.abs(evening.watch(4, game=True, board=False) - before).max() <= 1


@pytest.mark.parametrize(
    ("untold", "automatic"), [("exposure", {"exposure", "kelvin"}), ("focus", {"focus"})]
)
def test_what_a_webcam_cannot_hold_is_left_to_it(webcam, usb, untold, automatic):
    webcam.untold = [untold]
    evening = Evening(usb())
    before = evening.watch(1)
    assert np.array_equal(evening.watch(30), before)
    assert (webcam.automatics, len(evening.orders)) == (automatic, 5)


def test_a_webcam_without_a_focus_motor_holds_the_rest(webcam, usb):
    del webcam.controls["focus"], webcam.controls["auto focus"]
    evening = Evening(usb())
    evening.watch(20)
    assert (webcam.automatics, len(evening.orders)) == (set(), 1)


def test_holding_can_be_switched_off(webcam, usb):
    Evening(usb(), hold=False).watch(10)
    assert webcam.automatics == ALL


@pytest.mark.process
def test_a_ribbon_camera_is_held_through_a_game_and_finds_light_and_focus_after_it(rpicam):  # noqa: F811
    rpicam.room(lamp=0.7, warmth=1.2)
    with closing(RibbonCamera(0, (640, 480), 40, 50, False)) as device:
        evening = Evening(device)
        before = evening.watch(1)
        evening.watch(4)
        rpicam.room(sleeve=True, warmth=1.0)
        held = evening.watch(5, game=True, hands=True)
        assert held[LENS_PIXEL].max() == 0
        assert np.abs(held[-1, 400] - before[-1, 400] * (1, 1, 1 / 1.2)).max() <= 2, (
            "only the lamp's colour shows"
        )
        assert len(rpicam.pids) == 2

        rpicam.room(sleeve=False, lamp=0.35, metres=0.5)
        assert evening.watch(2, game=True)[LENS_PIXEL].min() == 75
        after = evening.watch(8)
        assert (after[LENS_PIXEL].max(), evening.controls.hold) == (0, ~Hold.NOTHING)
        assert np.abs(after[-1] - before[-1]).max() <= 2
