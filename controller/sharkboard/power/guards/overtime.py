"""Limits the motor time after each start by a person, in case the players have walked away."""

from sharkboard.power.alerts import Alert
from sharkboard.power.guards.base import Guard, Moment


class OvertimeGuard(Guard):
    def check(self, moment: Moment) -> Alert | None:
        if not moment.on:
            return None
        self.evidence += moment.seconds
        return Alert.OVERTIME if self.evidence >= self.settings.longest_run_seconds else None
