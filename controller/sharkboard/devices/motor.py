"""The motor's pin. It is high only under a lease, and never after a stop until it is armed again."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

from gpiozero import Factory, OutputDevice

from sharkboard.devices.errors import PartError
from sharkboard.power.alerts import Alert
from sharkboard.settings.power import MotorSettings

LEASE_SECONDS = 0.4


class Motor:
    """With motor.kind "none" there is no pin, and `running` is only what was asked for."""

    def __init__(self, settings: MotorSettings, pins: Factory | None) -> None:
        self._output = None
        if settings.kind == "gpio":
            try:
                self._output = OutputDevice(settings.pin, initial_value=False, pin_factory=pins)
            except Exception as error:  # lgpio's errors pass through gpiozero.
                raise PartError(
                    "gpio",
                    f"The motor's pin GPIO{settings.pin} cannot be claimed ({error}). "
                    "Stop the program that uses it, or set motor.pin.",
                    "motor_pin_taken",
                    pin=settings.pin,
                ) from error
        self.running = False
        self._latched = True
        self._lease_ends = 0.0
        self._reason: Alert | None = None
        self._lock = threading.RLock()  # A signal handler may enter while its own thread holds it.
        self._started = threading.Event()

    @property
    def armed(self) -> bool:
        return not self._latched

    def arm(self) -> None:
        self._latched = False

    def renew(self, now: float) -> None:
        with self._lock:
            self.expire(now)
            if self._latched:
                return
            self._lease_ends = now + LEASE_SECONDS
            if not self.running:
                self.running = True
                self._started.set()
                if self._output:
                    self._output.on()
            if self._latched:  # A signal came in between.
                self.rest()

    def rest(self) -> None:
        """Switches off without setting the latch, so the next `renew` starts the motor again."""
        with self._lock:
            if self._output:
                self._output.off()
            self.running = False

    def stop(self, reason: Alert | None = None) -> None:
        with self._lock:
            if reason and not self._latched:
                self._reason = reason
            self._latched = True
            self.rest()

    def expire(self, now: float) -> None:
        with self._lock:
            if self.running and self._output and now > self._lease_ends:
                self.stop(Alert.LEASE_LAPSED)

    def take_reason(self) -> Alert | None:
        """Why the motor was stopped from outside the loop. Each reason is returned once."""
        with self._lock:
            reason, self._reason = self._reason, None
            return reason

    def close(self) -> None:
        with self._lock:
            self.stop()
            output, self._output = self._output, None
            if output:
                output.close()

    @contextmanager
    def leases_enforced(self) -> Iterator[None]:
        """Expires leases from a thread of its own, so that a stuck loop means off."""
        done = threading.Event()

        def enforce() -> None:
            while self._started.wait() and not done.is_set():
                done.wait(max(self._lease_ends - time.monotonic(), 0.005))
                with self._lock:
                    self.expire(time.monotonic())
                    if not (self.running and self._output) and not done.is_set():
                        self._started.clear()

        thread = threading.Thread(target=enforce, name="motor lease", daemon=True)
        thread.start()
        try:
            yield
        finally:
            with self._lock:
                self.stop()
                done.set()
                self._started.set()
            thread.join()
