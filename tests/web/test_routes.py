"""The API as another program uses it, and its limits."""

import json
import socket
from contextlib import ExitStack

import pytest

from sharkboard.speech.recordings import MAX_BYTES
from sharkboard.web import limits
from sharkboard.web.address import listen
from sharkboard.web.limits import MAX_CONNECTIONS_PER_ADDRESS, MAX_JSON_BYTES, MAX_STREAMS, RateLimit
from sharkboard.web.refusals import HttpError
from sharkboard.web.server import serve_page
from tests.web.phones import stall
from tests.web.table import Client, eventually


def messages(stream):
    return (json.loads(line[5:]) for line in stream if line.startswith(b"data:"))


@pytest.mark.slow
def test_a_program_follows_a_game_while_a_phone_has_stalled(served):
    program = served.paired
    with stall(program, "/texts/da.js", times=250), program.open("GET", "events") as stream:
        assert stream.headers["Content-Type"].startswith("text/event-stream")
        assert program.post("play", {"fish": ["red", "blue"]}).json["version"] == 1
        events = []
        for event in messages(stream):
            events.append(event["event"])
            if event["event"] == "winner":
                break
    assert [name for name in events if name in ("countdown", "start")] == ["countdown"] * 3 + ["start"]
    game = program.get("history?limit=1").json["games"][0]
    assert game["winner"] == event["fish"]
    assert program.get(f"games/{game['id']}").json["events"]


@pytest.mark.slow
def test_a_phone_that_has_stopped_reading_is_dropped(table, served, monkeypatch):
    monkeypatch.setattr("sharkboard.web.address.STALLED_SECONDS", 1)
    with serve_page(served.api, listen("127.0.0.1", 0), table.folder) as pairing:
        phone = Client(pairing.address.port, served.paired.token)
        with stall(phone, "/texts/da.js", times=100) as connection, pytest.raises(ConnectionError):
            eventually(lambda: not connection.send(b" "))


@pytest.mark.slow
def test_the_stream_carries_the_status_on_request_and_ends_on_unpairing(served):
    with served.paired.open("GET", "events?status=1") as stream:
        assert next(messages(stream))["phase"] == "idle"
        assert served.paired.send("DELETE", "phones/1").json["phones"] == []
        stream.read()
    assert served.paired.get("status").status == 401


@pytest.mark.parametrize(
    ("method", "path", "body", "refusal"),
    [
        ("POST", "play", b"{", (400, "invalid")),
        ("POST", "play", b"[1]", (400, "invalid")),
        ("POST", "play", b"[" * 4000, (400, "invalid")),
        ("POST", "play", {"command": "stop", "self": 1}, (400, "invalid")),
        ("POST", "choose", {"keys": 1, "call": 2}, (400, "invalid")),
        ("POST", "play", {"players": 5}, (409, "too_many")),
        ("POST", "choose", rb'{"names": {"red": "\ud800"}}', (400, "invalid")),
        ("POST", "choose", b" " * (MAX_JSON_BYTES + 1), (413, "too_large")),
        ("POST", "pair", {"code": 123456}, (400, "invalid")),
        ("POST", "resume", None, (409, "not_paused")),
        ("POST", "token", None, (404, "no_route")),
        ("GET", "history?limit=many", None, (400, "invalid")),
        ("GET", "camera", None, (404, "not_found")),
        ("GET", "games/7", None, (404, "not_found")),
        ("GET", "games/1/bites/0/0", None, (404, "not_found")),
        ("GET", f"games/{10**30}", None, (400, "invalid")),
        ("GET", "games/" + "9" * 5000, None, (414, "too_large")),
        ("PUT", "words/red", b"RIFF and then nothing", (409, "sound_broken")),
        ("PUT", "words/red", b"", (409, "sound_broken")),
        ("PUT", "words/..%2Fred", b"", (404, "no_route")),
    ],
    ids=lambda value: str(value)[:20],
)
def test_bad_requests_get_one_clear_line(served, method, path, body, refusal):
    reply = served.paired.send(method, path, body)
    assert reply.refusal == refusal
    assert "\n" not in reply.json["error"]


def test_an_oversized_upload_is_refused_before_it_is_sent_or_as_it_grows(served):
    early = served.paired.send("PUT", "words/red", Content_Length=str(MAX_BYTES + 1))
    assert early.refusal == (413, "too_large")
    assert "2,000,000 bytes" in early.json["error"]
    chunks = iter([bytes(MAX_BYTES), b"1"])
    assert served.paired.send("PUT", "words/red", chunks, Connection="keep-alive").refusal == (
        413,
        "too_large",
    )


def test_the_rate_limit_allows_a_burst_and_then_its_rate():
    limit, passed = RateLimit(5), []
    for now in [0.0] * 100 + [1.0] * 100:
        try:
            limit.spend("one", now)
            passed.append(now)
        except HttpError:
            continue
    assert (passed.count(0), passed.count(1)) == (30, 5)
    limit.spend("another", 1.0)


@pytest.mark.slow
def test_stop_gets_through_when_all_else_is_refused(served, monkeypatch):
    monkeypatch.setattr("sharkboard.web.guard.time", type("Frozen", (), {"monotonic": lambda: 1e9}))
    phone = served.paired
    with ExitStack() as stack:
        for _ in range(MAX_STREAMS):
            assert stack.enter_context(phone.open("GET", "events")).status == 200
        assert phone.get("events").refusal == (503, "crowded")
        phone.post("motor_run", {"seconds": 3600})
        assert [phone.get("languages").status for _ in range(300)][-1] == 429
        assert [served.stranger.get("/pair").status for _ in range(31)][-2:] == [200, 429]
        assert phone.post("stop", b"not even JSON").json["phase"] == "idle"
    other = Client(phone.port, served.pairing.issue("Another")["token"])
    eventually(lambda: other.open("GET", "events").status == 200)


def test_connections_are_limited_and_silent_ones_are_dropped(served, monkeypatch):
    address = ("127.0.0.1", served.paired.port)
    with ExitStack() as stack:
        *_, extra = (
            stack.enter_context(socket.create_connection(address, 30))
            for _ in range(MAX_CONNECTIONS_PER_ADDRESS + 1)
        )
        assert b"Too many connections" in extra.recv(1000)
    monkeypatch.setattr(limits, "QUIET_SECONDS", 0.2)

    def dropped():
        with socket.create_connection(address, 30) as silent:
            silent.sendall(b"GET /pair HTT")
            return silent.recv(1000) == b""

    eventually(dropped)
