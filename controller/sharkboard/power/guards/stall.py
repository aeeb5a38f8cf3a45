"""Stall by current: a motor that cannot turn draws several times its running current.

A standing motor is a plain resistance, so its current falls as the cells tire. A running motor's current
goes by its load, and stays. The limit lies between the two.
"""

from math import inf

from sharkboard.power.alerts import Alert
from sharkboard.power.guards.base import INRUSH_SECONDS, Guard, Moment
from sharkboard.power.values import Normal
from sharkboard.settings.power import MotorSettings

MIN_AMPS, UNLEARNED_AMPS = 0.35, 0.75
MAX_MOTOR_OHMS = 3.9
"""The resistance of the weakest motor, with its wiring."""
SAG_VOLTS = 0.5
"""An upper limit on how far a tired pack's voltage drops when that motor stalls."""
SECONDS = 0.25


def stall_amps(settings: MotorSettings, normal: Normal, resting_volts: float | None) -> float:
    if settings.stall_amps is not None:
        return settings.stall_amps
    standing = (resting_volts - SAG_VOLTS) / MAX_MOTOR_OHMS if resting_volts else inf
    if normal.amps is None:
        return max(MIN_AMPS, min(standing, UNLEARNED_AMPS))
    margin = max(1.5 * normal.amps, 5 * (normal.ripple_amps or 0))
    # A shark that needs much current has no weak motor, and keeps half its margin on any cells.
    return max(MIN_AMPS, min(standing, normal.amps + margin), normal.amps + margin / 2)


class StallGuard(Guard):
    """Evidence lasts through rests, and so does the allowance for inrush: a motor that has not been seen to
    turn gets it only once, however short the bursts in which it is driven.
    """

    _inrush_left = INRUSH_SECONDS
    _turning = True

    def check(self, moment: Moment) -> Alert | None:
        if not moment.on:
            if self._turning:
                self._inrush_left = INRUSH_SECONDS
            return None
        # A meter's first answer may date from before the switch closed.
        starting = moment.switched < INRUSH_SECONDS
        if moment.amps is None or (starting and moment.amps < self.settings.least_amps):
            return None
        heavy = moment.amps >= moment.stall_amps
        self._turning = not heavy
        self._inrush_left = min(self._inrush_left - moment.seconds, INRUSH_SECONDS - moment.switched)
        if self._inrush_left > 0:
            return None
        return Alert.STALL if self.weigh(heavy, moment) >= SECONDS else None

    def rearm(self) -> None:
        super().rearm()
        self._inrush_left, self._turning = INRUSH_SECONDS, True
