"""Sums up each run of the motor."""

from collections.abc import Sequence
from itertools import pairwise
from math import pi, sin
from statistics import fmean, pstdev

from sharkboard.power.alerts import Alert
from sharkboard.power.guards.base import CAMERA_LAG_SECONDS, Moment
from sharkboard.power.progress import Position
from sharkboard.power.values import Reading, Run

STEADY_SECONDS = 0.5
MIN_RUN_SECONDS = 3.0
"""A shorter run is mostly start, and says little about the shark."""
TIMED_RESTS = 3
"""A lap time takes a run this many times as long as the longest rest in it: about two steps."""


class RunRecorder:
    def __init__(self, resting_volts: float | None) -> None:
        self._resting_volts = resting_volts
        self._seconds = 0.0
        self._inrush: float | None = None
        self._amps: list[float] = []
        self._volts: list[float] = []
        self._laps: list[tuple[float, float]] = []
        """Seconds into the run, and laps travelled."""
        self._longest_rest = 0.0

    def add(self, moment: Moment, reading: Reading | None, position: Position | None) -> None:
        self._seconds = moment.switched
        if position and moment.switched >= CAMERA_LAG_SECONDS:
            self._laps.append((moment.switched, moment.progress.travelled / position.spaces))
            self._longest_rest = max(self._longest_rest, moment.progress.stood or 0)
        if reading is None:
            return
        if moment.switched >= STEADY_SECONDS:
            self._volts.append(reading.volts)
            if moment.amps is not None:
                self._amps.append(moment.amps)
        elif moment.amps is not None:
            self._inrush = max(self._inrush or 0, reading.peak_amps or moment.amps)

    def finish(self, at: float, ended_by: Alert | None) -> Run:
        volts = fmean(self._volts) if self._volts else None
        speed = self._laps_a_second()
        return Run(
            at=at,
            seconds=self._seconds,
            ended_by=ended_by,
            inrush_amps=self._inrush,
            amps=fmean(self._amps) if self._amps else None,
            ripple_amps=pstdev(self._amps) if self._amps else None,
            volts=volts,
            sag_volts=max(self._resting_volts - volts, 0.0) if self._resting_volts and volts else None,
            lap_seconds=1 / speed if speed > 0.001 else None,
        )

    def _laps_a_second(self) -> float:
        """The mean under a Hann window, so that it does not matter where in a step the run begins or ends."""
        span = self._laps[-1][0] - self._laps[0][0] if self._laps else 0.0
        if span < max(STEADY_SECONDS, TIMED_RESTS * self._longest_rest):
            return 0.0
        laps = seconds = 0.0
        for (since, start), (until, end) in pairwise(self._laps):
            weight = sin(pi * ((since + until) / 2 - self._laps[0][0]) / span) ** 2
            laps, seconds = laps + weight * (end - start), seconds + weight * (until - since)
        return laps / seconds


def faultless(runs: Sequence[Run]) -> list[Run]:
    """Only these show how the shark usually runs."""
    return [run for run in runs if run.ended_by is None and run.seconds >= MIN_RUN_SECONDS]
