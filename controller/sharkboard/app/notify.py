"""Tells systemd that the daemon is ready and that its loop still turns. Outside a service it does nothing.

A frozen process holds the motor's pin high, and only systemd's watchdog can end it. So the watchdog is tight
whenever the motor may run. Otherwise it keeps the unit's long period, which slow devices need for opening.
"""

import os
import socket
import time
from collections.abc import Callable

TIGHT_SECONDS = 2.0
PINGS_A_PERIOD = 8


class Systemd:
    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self._clock = clock
        address = os.environ.get("NOTIFY_SOCKET", "")
        self._address = "\0" + address[1:] if address.startswith("@") else address
        microseconds = os.environ.get("WATCHDOG_USEC", "")
        ours = os.environ.get("WATCHDOG_PID", str(os.getpid())) == str(os.getpid())
        self._usual = int(microseconds) / 1e6 if ours and microseconds.isdecimal() else 0.0
        self._period = self._usual
        self._ping_due = 0.0
        self._ready = False

    def alive(self, motor_may_run: bool = False) -> None:
        """Feeds the watchdog. Call it from the loop's thread after each step. The first call sends READY."""
        now, period = self._clock(), min(self._usual, TIGHT_SECONDS) if motor_may_run else self._usual
        lines = [] if self._ready else ["READY=1"]
        if period != self._period:
            lines.append(f"WATCHDOG_USEC={round(period * 1e6)}")
        if period and (lines or now >= self._ping_due):
            lines.append("WATCHDOG=1")
        if self._address and lines and self._send("\n".join(lines)):
            self._ready, self._period, self._ping_due = True, period, now + period / PINGS_A_PERIOD

    def _send(self, message: str) -> bool:
        """Never blocks. Returns False if the message did not get through, so that it is sent again."""
        try:
            with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as line:
                line.sendto(message.encode(), socket.MSG_DONTWAIT, self._address)
        except OSError:
            return False
        return True
