"""Whoever falls behind the events is cut off alone."""

import json
from itertools import islice
from types import SimpleNamespace

import pytest

from sharkboard.api import feed
from sharkboard.api.feed import MAX_BEHIND
from sharkboard.game.events import Countdown
from sharkboard.protocol.errors import SharkboardError
from tests.daemon.night import night


@pytest.fixture
def clock(monkeypatch):
    clock = SimpleNamespace(now=0.0, monotonic=lambda: clock.now)
    monkeypatch.setattr(feed, "time", clock)
    return clock


def test_a_burst_cuts_off_the_stalled_phone_and_no_other(clock):
    with night() as table:
        stalled, burst = table.api.feed.join(), range(3 * MAX_BEHIND)
        clock.now += 60
        sound = table.api.feed.join()
        for left in burst:
            table.api.feed.step(table.loop.snapshot, [Countdown(0, left)])
        assert [event["left"] for event in sound.take(0)[0]] == list(burst)
        with pytest.raises(SharkboardError, match="faster than they were read"):
            stalled.take(0)


def test_the_status_comes_soon_after_a_change_and_otherwise_once_a_second(clock):
    with night() as table:
        page, program = table.api.feed.join(wants_status=True), table.api.feed.join()

        def pace_after(seconds):
            clock.now += seconds
            table.loop.step()
            status = page.take(0)[1]
            return status and status["pace"]

        assert [pace_after(0), pace_after(0.5), pace_after(0.5)] == ["normal", None, "normal"]
        table.ask("choose", pace="fast")
        assert [pace_after(0.05), pace_after(0.1), pace_after(0.1)] == [None, "fast", None]
        assert program.take(0)[1] is None


def test_no_event_of_a_burst_is_lost_over_http(served):
    burst = range(2 * MAX_BEHIND)
    with served.paired.open("GET", "events") as phone:
        served.api.table.loop.submit(lambda _: [Countdown(0, left) for left in burst])
        events = (json.loads(line[5:]) for line in phone if b'"countdown"' in line)
        assert [event["left"] for event in islice(events, len(burst))] == list(burst)
