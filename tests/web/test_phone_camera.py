"""HTTPS and a phone's frames, against `sharkboard host` as a real process."""

import socket
import struct
import time
from contextlib import ExitStack, closing
from types import SimpleNamespace

import cv2
import numpy as np
import pytest
from starlette.requests import Request

from sharkboard.game.commands import RefusedError
from sharkboard.reports.reader import Report
from sharkboard.runtime.phone_camera import MAX_FRAME_BYTES, MAX_SIDE
from sharkboard.web import address, limits
from sharkboard.web.address import Address
from sharkboard.web.refusals import refusal
from tests.daemon.night import problem_kinds
from tests.web.table import Client, Table
from tests.web.test_routes import eventually

FRAMES = "phone_camera/frames"


def jpeg(seed=0, size=(640, 480), *options):
    specks = np.random.default_rng(seed).integers(0, 256, (24, 32, 3), np.uint8)
    return cv2.imencode(".jpg", cv2.resize(specks, size), options)[1].tobytes()


def send(phone, frame):
    ticket = phone.post(FRAMES).json["ticket"]
    return phone.post(f"{FRAMES}?ticket={ticket}", frame)


@pytest.fixture(scope="module")
def hosted():
    with closing(Table("[speech]\nvolume = 0\n")) as table:
        key = table.host().invitation.partition("/pair?camera#")[2]
        table.first = Client(table.port, Client(table.port).post("pair", {"code": key}).json["token"])
        table.second = table.client()
        yield table
        assert "Traceback" not in table.errors


@pytest.mark.slow
def test_without_pairing_or_the_seat_no_frame_can_be_sent(hosted):
    wanted = hosted.first.post("phone_camera").json
    assert (wanted["most_bytes"], wanted["short_side"]) == (MAX_FRAME_BYTES, 720)
    path = f"{FRAMES}?ticket={hosted.first.post(FRAMES).json['ticket']}"
    for stranger in (Client(hosted.port), Client(hosted.port, "guessed")):
        for route in ("https", "phone_camera", FRAMES):
            assert stranger.post(route).refusal == (401, "not_paired")
        assert stranger.post(path, jpeg(size=(160, 120))).refusal == (401, "not_paired")
    assert hosted.second.post(path, jpeg(size=(160, 120))).refusal == (409, "not_the_camera")


@pytest.mark.slow
def test_a_frame_becomes_the_live_picture(hosted):
    phone = hosted.first
    phone.post("phone_camera")
    seeds = iter(range(1000))
    eventually(
        lambda: send(phone, jpeg(next(seeds), (480, 640))).json["used"] and phone.get("camera").status == 200
    )
    assert cv2.imdecode(np.frombuffer(phone.get("camera").body, np.uint8), 1).shape == (640, 480, 3)
    eventually(lambda: "camera_lost" in problem_kinds(phone.get("status").json))
    assert phone.get("status").json["phone_camera"] == {"phone": 1, "name": "Phone", "live": False}
    assert phone.get("camera").status == 404


def test_a_ticket_comes_with_its_time(hosted):
    hosted.first.post("phone_camera")
    before = time.monotonic()
    assert before <= hosted.first.post(FRAMES).json["t"] <= time.monotonic()


def test_a_report_holds_the_findings_of_doctor(hosted, tmp_path):
    (path := tmp_path / "report.zip").write_bytes(hosted.first.get("report.zip").body)
    verdicts = {finding["part"]: finding["verdict"] for finding in Report(path).manifest.findings}
    assert (verdicts["settings"], verdicts["calibration"]) == ("ok", "fault")


def claiming(size):
    small = jpeg()
    at = small.index(b"\xff\xc0") + 5
    return small[:at] + struct.pack(">HH", size, size) + small[at + 4 :]


BROKEN = {
    "text": b"no picture",
    "cut off": jpeg()[:5000],
    "only its ends": b"\xff\xd8\xff\xd9",
    "png": cv2.imencode(".png", np.zeros((480, 640), np.uint8))[1].tobytes(),
    "too wide": jpeg(size=(MAX_SIDE + 1, 480)),
    "tiny": jpeg(size=(8, 8)),
    "12 GB unpacked": claiming(65000),
    "progressive": jpeg(0, (640, 480), cv2.IMWRITE_JPEG_PROGRESSIVE, 1),
}


@pytest.mark.parametrize("name", BROKEN)
def test_a_broken_frame_is_refused(hosted, name):
    hosted.first.post("phone_camera")
    assert send(hosted.first, BROKEN[name]).refusal == (400, "bad_frame")


def test_a_phone_that_sends_too_fast_is_told_when_to_try_again():
    request = Request({"type": "http", "path": "/api/v1/phone_camera/frames", "headers": []})
    reply = refusal(request, RefusedError("too_fast", "Send fewer."))
    assert (reply.status_code, reply.headers["retry-after"]) == (429, "1")


def test_an_oversized_frame_is_refused_before_it_is_sent(hosted):
    hosted.first.post("phone_camera")
    assert hosted.first.post(FRAMES, Content_Length=str(MAX_FRAME_BYTES + 1)).refusal == (413, "too_large")


@pytest.mark.parametrize("early", ["-1", "nan", "soon"])
def test_a_phone_cannot_make_its_frame_younger(hosted, early):
    hosted.first.post("phone_camera")
    assert hosted.first.post(f"{FRAMES}?early={early}").refusal == (400, "invalid")


def test_the_camera_changes_hands_only_when_nothing_is_watched(hosted):
    first, second = hosted.first, hosted.second
    first.post("phone_camera")
    seeds = iter(range(1000, 2000))

    def filming():
        send(first, jpeg(next(seeds)))
        first.post("setup", {"action": "begin"})
        first.post("setup", {"action": "next"})
        refused = second.post("phone_camera").json.get("kind") == "camera_in_use"
        return first.post("phone_camera").status == 200 and refused

    eventually(filming)
    first.post("setup", {"action": "end"})
    assert second.post("phone_camera").status == 200
    assert first.post(FRAMES).refusal == (409, "not_the_camera")


def test_a_simulated_table_takes_no_phone(served):
    assert served.paired.post("phone_camera").refusal == (409, "no_phone_camera")
    assert served.paired.get("status").json["phone_camera"] is None


def test_handshakes_that_never_end_are_counted_and_dropped(served, monkeypatch):
    def half_a_handshake():
        connection = socket.create_connection(("127.0.0.1", served.paired.port), 30)
        connection.sendall(b"\x16\x03")
        return connection

    with ExitStack() as stack:
        for _ in range(limits.MAX_CONNECTIONS_PER_ADDRESS):
            stack.enter_context(half_a_handshake())
        with socket.create_connection(("127.0.0.1", served.paired.port), 30) as extra:
            assert b"Too many connections" in extra.recv(1000)
    monkeypatch.setattr(limits, "QUIET_SECONDS", 0.2)

    def dropped():
        with half_a_handshake() as silent:
            return silent.recv(1000) == b""

    time.sleep(0.2)
    eventually(dropped)


@pytest.mark.parametrize(
    ("interfaces", "home"),
    [
        (
            {"lo0": "127.0.0.1", "utun3": "10.8.0.2", "en5": "169.254.3.3", "en0": "192.168.1.7"},
            "192.168.1.7",
        ),
        ({"lo": "127.0.0.1", "docker0": "172.17.0.1", "wlp2s0": "10.0.0.9"}, "10.0.0.9"),
        ({"lo": "127.0.0.1", "usb0": "192.168.42.3"}, "192.168.42.3"),
        ({"lo": "127.0.0.1"}, None),
    ],
)
def test_the_qr_code_has_the_address_in_the_home_network(interfaces, home, monkeypatch):
    adapters = [
        SimpleNamespace(name=name, ips=[SimpleNamespace(ip=("fe80::1", 0, 1)), SimpleNamespace(ip=ip)])
        for name, ip in interfaces.items()
    ]
    monkeypatch.setattr(address.ifaddr, "get_adapters", lambda: adapters)
    assert Address("0.0.0.0", 8080).ip == home


@pytest.mark.parametrize(
    ("options", "cure"),
    [
        (["--camera", "/dev/none"], "no camera at"),
        (["--listen", "none"], "switched off. Remove 'none' from --listen"),
    ],
)
@pytest.mark.slow
def test_host_says_in_one_line_why_it_cannot(table, options, cure):
    done = table.run("host", "--listen", "127.0.0.1:0", *options)
    assert (done.returncode, cure in done.stderr, done.stderr.count("\n")) == (1, True, 1), done.stderr


def test_an_unpaired_phone_holds_neither_camera_nor_sound(hosted):
    phone = hosted.client()
    number = phone.post("phone_camera").json["phone"]
    assert phone.post("use_speaker", {"seat": "mine"}).json["speaker"]["socket"] == "phone"
    hosted.ask("unpair", phone=number)
    status = hosted.ask("status")
    assert (status["phone_camera"]["phone"], status["speaker"]) == (None, None)
