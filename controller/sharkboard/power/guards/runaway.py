"""Current or movement while switched off. The Pi cannot stop that, so it raises an alarm."""

from math import inf

from sharkboard.power.alerts import Alert
from sharkboard.power.guards.base import CAMERA_LAG_SECONDS, Guard, Moment

SETTLING_SECONDS = 0.3
CURRENT_SECONDS = 0.75
MOVEMENT_SECONDS = 5.0
"""Longer than a hand takes to push the shark back to the start line."""
LATEST_ALARM_SECONDS = 10.0
"""The longest that the alarm takes by camera alone, when a stepping shark rests at both ends."""


class RunawayGuard(Guard):
    sounding = False
    _gained_at = -inf

    def check(self, moment: Moment) -> Alert | None:
        if moment.on or moment.switched < SETTLING_SECONDS:
            return None
        flowing = moment.amps is not None and moment.amps >= 2 * self.settings.least_amps
        gained = moment.progress.gained and moment.switched >= CAMERA_LAG_SECONDS
        if gained:
            self._gained_at = moment.t
        if flowing:
            self.evidence += moment.seconds / CURRENT_SECONDS
        elif moment.t - self._gained_at <= moment.progress.longest_usual_rest:
            self.evidence += moment.seconds / MOVEMENT_SECONDS
        else:
            self.evidence -= moment.seconds
        self.evidence = min(max(self.evidence, 0.0), 1.0)
        # A rest counts as running only once the next step has followed it.
        if self.evidence == 1 and (flowing or gained) and not self.sounding:
            self.sounding = True
            return Alert.RUNAWAY
        self.sounding = self.sounding and self.evidence > 0
        return None

    def rearm(self) -> None:
        """Only the end of its cause silences the alarm."""
