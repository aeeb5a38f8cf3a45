"""The motor's promises hold over random evenings, and no longer hold with any one check taken out."""

from collections import Counter

import pytest

from sharkboard.power.interlock import Interlock
from tests.gate.evening import play_evening
from tests.gate.run import STEPS_AN_EVENING

CHECKS = {
    "_stale": 53,
    "_frozen": 13,
    "_halted_since": 35,
    "_obstructed": 0,
    "_power_fault": 16,
    "_blind": 0,
    "_picture_old": 29,
    "_overdue": 20,
    "_unattended": 26,
    "_still_counting": 0,
    "waits_for_hands": 7,
}
"""Each with the evening that is tried first, since it has shown the lack before."""
EVENINGS = sorted({*CHECKS.values(), *range(8), 10})


@pytest.mark.slow
def test_no_evening_breaks_a_promise():
    tally = sum((play_evening(seed, STEPS_AN_EVENING) for seed in EVENINGS), Counter())
    assert min(tally[kind] for kind in ("starts", "rests", "restarts")) > 5


@pytest.mark.parametrize("check", CHECKS)
@pytest.mark.slow
def test_some_evening_breaks_a_promise_without_this_check(monkeypatch, check):
    monkeypatch.setattr(Interlock, check, lambda *_: None)
    with pytest.raises(AssertionError, match="with seed"):
        sum((play_evening(seed, STEPS_AN_EVENING) for seed in (CHECKS[check], *EVENINGS)), Counter())
