import platform
import shutil
import time
from pathlib import Path
from types import SimpleNamespace

import cv2
import numpy as np
import pytest

from sharkvision.errors import VisionError
from sharkvision.sources import live, usb
from sharkvision.sources.camera import open_camera
from sharkvision.sources.controls import Controls, Hold
from tests.vision.sources.fixtures import eventually


def plug(by_id, identity, port, *nodes, linked=0):
    """As uvcvideo and udev do it: each camera of a USB device has index 0, and one of them gets the link."""
    root = by_id.parent
    (root / "video4linux").mkdir(exist_ok=True)
    for interface, node in enumerate(nodes):
        device = root / f"usb1/{port}/{port}:1.{2 * interface}"
        for index in (0, 1):  # The second is its metadata.
            folder = device / f"video4linux/video{node + index}"
            folder.mkdir(parents=True)
            (folder / "index").write_text(f"{index}\n")
            (folder / "device").symlink_to(device)
            (root / "video4linux" / folder.name).symlink_to(folder)
            (root / folder.name).touch()
    for index in (0, 1):
        (by_id / f"usb-{identity}-video-index{index}").symlink_to(f"../video{nodes[linked] + index}")


def unplug(by_id, port):
    root = by_id.parent
    for node in root.glob(f"usb1/{port}/*/video4linux/*"):
        (root / node.name).unlink()
    shutil.rmtree(root / f"usb1/{port}")
    for link in (*by_id.iterdir(), *(root / "video4linux").iterdir()):
        if not link.exists():
            link.unlink()


@pytest.fixture
def webcam(usb_ports, monkeypatch):
    """Stands in for OpenCV's capture, with its habit of repeating the last frame after an unplug."""
    state = SimpleNamespace(path=usb_ports / "usb-Acme_Cam-video-index0", age=0.02, fault=None, captures=[])
    state.lost = []  # What the next reads give in place of a frame.
    state.path.touch()
    (usb_ports / "usb-Acme_Cam-video-index1").touch()  # Its metadata, not a second camera.

    class Capture:
        def __init__(self, path, backend):
            self.asked = path, backend
            self.path = Path(path) if backend == cv2.CAP_V4L2 else state.path
            self.count, self.wishes, self.released = 0, {}, False
            self.plugged_in = True
            state.captures.append(self)

        def isOpened(self):  # noqa: N802
            return state.fault != "busy"

        def set(self, name, value):
            self.wishes[name] = value

        def get(self, name):
            assert name == cv2.CAP_PROP_POS_MSEC
            return (time.monotonic() - state.age) * 1000

        def read(self):
            time.sleep(0.01)
            lost = state.lost.pop(0) if state.lost else None
            if lost == "late":  # AVFoundation waits only a second.
                return False, None
            if "broken" in (state.fault, lost):
                raise cv2.error("!buf.empty()")
            self.plugged_in &= self.path.exists()
            self.count += self.plugged_in
            return state.fault != "silent", np.full((48, 64, 3), self.count % 256, np.uint8)

        def release(self):
            self.released = True

    monkeypatch.setattr(cv2, "VideoCapture", Capture)
    return state


def test_a_frame_carries_the_drivers_time(webcam):
    webcam.age = 0.2
    with open_camera("usb") as camera:
        assert camera.newest(5).t <= time.monotonic() - 0.2


def test_a_stamp_from_another_clock_is_not_believed(webcam):
    webcam.age, before = -1e9, time.monotonic()
    with open_camera("auto") as camera:
        assert before <= camera.newest(5).t <= time.monotonic()


def test_frames_that_have_waited_in_a_buffer_are_not_handed_out(webcam):
    webcam.age = 2
    with open_camera("usb") as camera:
        assert camera.newest(0.1) is None
        assert camera.trouble()


def test_trouble_shows_well_within_a_second_of_the_last_frame(webcam, monkeypatch):
    with open_camera("usb") as camera:
        last = camera.newest(5)
    last = camera.newest(0) or last
    for seconds, troubled in ((0.3, False), (0.6, True)):
        monkeypatch.setattr(live, "time", SimpleNamespace(monotonic=lambda t=last.t + seconds: t))
        assert bool(camera.trouble()) == troubled


@pytest.mark.slow
def test_a_replugged_camera_is_found_under_a_new_name(webcam, usb_ports):
    with open_camera("usb") as camera:
        webcam.path.unlink()
        eventually(lambda: "frozen" in (camera.trouble() or ""))
        eventually(lambda: "No USB camera" in camera.trouble())
        assert camera.newest(0) is None
        (usb_ports / "usb-Other-video-index0").touch()
        assert camera.newest(15)
    assert [one.path.name for one in webcam.captures] == [webcam.path.name, "usb-Other-video-index0"]
    assert all(one.released for one in webcam.captures)


@pytest.mark.parametrize("spec", ["auto", "usb"])
@pytest.mark.parametrize(
    "devices",
    [
        [("Chicony_Integrated_Camera", "1-8", 2, 4)],
        [("Azurewave_Integrated_IR_Camera", "1-5", 0), ("Chicony_Integrated_Camera", "1-8", 2)],
    ],
)
def test_a_laptops_infrared_camera_is_passed_over(webcam, usb_ports, spec, devices):
    webcam.path.unlink()
    for device in devices:
        plug(usb_ports, *device, linked=-1)
    open_camera(spec).close()
    assert webcam.captures[0].path.resolve().name == "video2"


@pytest.mark.parametrize(("spec", "ours", "beside"), [("usb", 2, 0), ("auto", 2, 0), ("0", 0, 2)])
def test_the_camera_beside_an_unplugged_one_does_not_take_its_place(
    webcam, usb_ports, monkeypatch, spec, ours, beside
):
    monkeypatch.setattr("sharkvision.sources.camera.LiveCamera", lambda connect, _: connect)
    webcam.path.unlink()
    plug(usb_ports, "046d_C920", "1-1", ours)
    plug(usb_ports, "Chicony_Integrated_Camera", "1-8", beside)
    connect = open_camera(spec)
    connect(False)
    assert webcam.captures[-1].path.resolve().name == f"video{ours}"
    unplug(usb_ports, "1-1")
    with pytest.raises(VisionError, match="Plug it in"):
        connect(False)
    plug(usb_ports, "046d_C920", "1-2", 4)  # The kernel keeps the old number while the old node is open.
    connect(False)
    assert webcam.captures[-1].path.resolve().name == "video4"


def test_a_node_that_goes_while_the_cameras_are_counted_is_no_camera(webcam, usb_ports, tmp_path):
    plug(usb_ports, "046d_C920", "1-1", 0)
    (tmp_path / "video4linux/video0/index").unlink()
    with pytest.raises(VisionError, match="No camera is plugged in"):
        open_camera("0")


def test_a_broken_frame_does_not_end_the_stream(webcam):
    with open_camera("usb") as camera:
        webcam.fault = "broken"
        eventually(lambda: "gives no picture" in (camera.trouble() or ""))
        webcam.fault = None
        assert camera.newest(15)


def test_a_few_lost_frames_cost_neither_the_stream_nor_its_hold(webcam):
    with open_camera("usb") as camera:
        camera.adjust(Controls(Hold.LIGHT))
        webcam.lost = ["broken", "late", "broken"]
        eventually(lambda: not webcam.lost)
        after = time.monotonic()
        eventually(lambda: camera.newest(15).t > after)
        assert (len(webcam.captures), camera.controls.hold) == (1, Hold.LIGHT)


def test_a_mac_waits_for_a_camera_that_wakes_slowly(webcam, monkeypatch):
    monkeypatch.setattr(platform, "system", lambda: "Darwin")
    webcam.lost = ["late", "late"]
    with open_camera("auto") as camera:
        assert camera.newest(15)


def test_a_read_that_has_used_up_its_time_is_not_repeated(webcam, monkeypatch):
    monkeypatch.setattr(usb, "_READ_SECONDS", 0)
    monkeypatch.setenv("OPENCV_VIDEOIO_V4L_SELECT_TIMEOUT", "3")
    webcam.lost = ["late"]
    with pytest.raises(VisionError, match="gives no picture"):
        open_camera("usb")


@pytest.mark.parametrize(("size", "compressed"), [((640, 480), False), ((1280, 720), True)])
def test_large_frames_are_asked_for_as_jpeg(webcam, size, compressed):
    open_camera(str(webcam.path), size).close()
    wishes = webcam.captures[0].wishes
    assert (wishes[cv2.CAP_PROP_FRAME_WIDTH], wishes[cv2.CAP_PROP_FRAME_HEIGHT]) == size
    assert (cv2.CAP_PROP_FOURCC in wishes) == compressed


@pytest.mark.parametrize(
    ("spec", "fault", "words"),
    [
        ("usb:1", None, "no USB camera usb:1"),
        ("usb", "busy", "Acme_Cam.*another program"),
        ("usb", "silent", "Acme_Cam.*gives no picture"),
        ("/no/such/video9", None, "no camera at /no/such/video9"),
        ("0", None, "No camera is plugged in.*Plug it in"),
        ("webcam", None, "names no camera"),
        ("", None, "names no camera"),
    ],
)
def test_a_missing_camera_is_named(webcam, spec, fault, words):
    webcam.fault = fault
    with pytest.raises(VisionError, match=words):
        open_camera(spec)


def test_the_real_opencv_refuses_a_file_that_is_no_camera_without_noise(tmp_path, capfd):
    (tmp_path / "video0").touch()
    with pytest.raises(VisionError, match="cannot be opened"):
        open_camera(str(tmp_path / "video0"))
    assert capfd.readouterr().err == ""


def test_a_number_counts_cameras_on_linux_and_not_their_nodes(webcam, tmp_path):
    for node, index in ((0, 0), (1, 1), (2, 0), (3, 1), (10, 0)):
        (tmp_path / f"video4linux/video{node}").mkdir(parents=True)
        (tmp_path / f"video4linux/video{node}/index").write_text(f"{index}\n")
        (tmp_path / f"video{node}").touch()
    for number in "012":
        with open_camera(number) as camera:
            assert camera.newest(15)
    assert [one.path.name for one in webcam.captures] == ["video0", "video2", "video10"]
    with pytest.raises(VisionError, match=r"no camera 3\. The last one is 2"):
        open_camera("3")


def test_a_number_passes_over_the_nodes_of_a_pis_own_chip(webcam, tmp_path):
    def add(node, bus):
        folder = tmp_path / f"video4linux/video{node}"
        (folder / "device").mkdir(parents=True)
        (folder / "device/subsystem").symlink_to(f"../../../bus/{bus}")
        (folder / "index").write_text("0\n")
        (tmp_path / f"video{node}").touch()

    add(0, "platform")  # the ribbon's receiver, which gives raw Bayer
    add(10, "platform")  # the video decoder
    with pytest.raises(VisionError, match="No camera is plugged in"):
        open_camera("0")
    add(2, "usb")
    with open_camera("0"):
        assert [one.path.name for one in webcam.captures] == ["video2"]


@pytest.mark.parametrize(("spec", "number"), [("1", 1), ("auto", 0), ("usb", 0)])
def test_a_mac_opens_its_camera_by_number_and_names_the_permission(webcam, monkeypatch, spec, number):
    monkeypatch.setattr(platform, "system", lambda: "Darwin")
    with open_camera(spec) as camera:
        assert camera.newest(15)
    assert webcam.captures[0].asked == (number, cv2.CAP_AVFOUNDATION)
    webcam.fault = "busy"  # as before the user has answered the system's question
    with pytest.raises(VisionError, match="Privacy & Security"):
        open_camera(spec)
