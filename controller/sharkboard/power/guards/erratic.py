"""Running in fits. The first time earns one off-and-on; the second time is a stop."""

from collections import deque
from math import inf
from typing import NamedTuple

from sharkboard.power.alerts import Alert
from sharkboard.power.guards.base import INRUSH_SECONDS, Guard, Moment
from sharkboard.settings.power import MotorSettings

WINDOW_SECONDS = 10.0
DROPOUT_SECONDS = 0.12
"""A slip ring may blink for less without slowing the shark."""
BEHIND = 0.9
"""Fits bring the speed under this share of the usual. Jitter in the picture costs no ground."""
RESET_AFTER_SECONDS = 120.0


class _Halt(NamedTuple):
    ended: float
    travelled: float


class ErraticGuard(Guard):
    def __init__(self, settings: MotorSettings) -> None:
        super().__init__(settings)
        self._by_current: deque[float] = deque(maxlen=settings.erratic_dropouts)
        self._by_camera: deque[_Halt] = deque(maxlen=settings.erratic_dropouts)
        self._run_since_restart = self._run_since_halt = inf
        self._usual_rest, self._usual_speed = inf, 0.0

    def check(self, moment: Moment) -> Alert | None:
        if not moment.on:
            self.evidence = 0.0
            self._by_camera.clear()  # No ground is made while it is off.
            return None
        self._run_since_restart += moment.seconds
        if moment.amps is not None and moment.switched >= INRUSH_SECONDS:
            self._watch_current(moment.amps, moment)
        ends = self._by_current
        by_current = len(ends) == ends.maxlen and moment.t - ends[0] <= WINDOW_SECONDS
        if not (by_current or self._falls_behind_in_fits(moment)):
            return None
        again, self._run_since_restart = self._run_since_restart < RESET_AFTER_SECONDS, 0.0
        if again:
            self._run_since_halt = inf  # If this is how it goes from now on, that is learned.
        return Alert.ERRATIC_AGAIN if again else Alert.ERRATIC

    def rearm(self) -> None:
        super().rearm()
        self._by_current.clear()
        self._by_camera.clear()

    def _watch_current(self, amps: float, moment: Moment) -> None:
        if amps < self.settings.least_amps:
            self.evidence += moment.seconds
            return
        if self.evidence >= DROPOUT_SECONDS:
            self._by_current.append(moment.t)
        self.evidence = 0.0

    def _falls_behind_in_fits(self, moment: Moment) -> bool:
        """A halt is a drop-out only if it is longer than this shark's own rests."""
        progress, halts = moment.progress, self._by_camera
        self._run_since_halt += moment.seconds
        # What is usual stays as it was before the fits, or they would soon be usual themselves.
        if progress.speed is not None and self._run_since_halt > WINDOW_SECONDS:
            self._usual_rest, self._usual_speed = progress.longest_usual_rest, progress.speed
        if (progress.stood or 0) <= self._usual_rest:
            return False
        self._run_since_halt = 0.0
        halts.append(_Halt(moment.t, progress.travelled))
        seconds, spaces = moment.t - halts[0].ended, progress.travelled - halts[0].travelled
        often = len(halts) == halts.maxlen and seconds <= WINDOW_SECONDS
        return often and spaces < BEHIND * self._usual_speed * seconds
