"""A phone as the camera. Its frames are dated by our clock alone.

The phone gets a ticket, takes a picture, and sends it with that ticket. The picture is dated to when the
ticket was issued, so all delay on the way out, in the phone and on the way back counts as age.
"""

import math
import secrets
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass

from sharkboard.game.commands import RefusedError
from sharkboard.protocol.client import Json
from sharkboard.protocol.problems import Problem
from sharkvision.frame import Frame
from sharkvision.jpeg import decode_jpeg
from sharkvision.sources.controls import Controls

MAX_FRAME_BYTES, MAX_SIDE, MAX_FPS = 400_000, 1280, 15
IDLE_FRAME_SECONDS = 0.2
MAX_AGE_SECONDS = 1.5
LOST_SECONDS = 3.0  # For the set-up and the status. The interlock has much shorter limits of its own.
MAX_SLOT_SECONDS = 1.0
NO_PHONE = Problem("no_phone", "No phone is the camera yet. On a paired phone, open More and then Camera.")
SILENT = Problem(
    "phone_silent", "The camera phone sends no pictures. Unlock it and open the page, which says what to do."
)


@dataclass(frozen=True)
class Holder:
    id: int
    name: str


class PhoneCamera:
    """Thread-safe. The `holder` is the one paired phone that may send frames."""

    def __init__(self, short_side: int, rate: int, clock: Callable[[], float] = time.monotonic) -> None:
        self.short_side, self._clock = short_side, clock
        self._busy_seconds = 1 / min(rate, MAX_FPS)
        self.busy = False
        """Something is being watched, so frames are wanted at the full rate."""
        self.holder: Holder | None = None
        self.controls = Controls()
        """The camera settings that the phone is to lock. They are sent with each ticket."""
        self._changed = threading.Condition()
        self._tickets: dict[str, float] = {}
        self._waiting: Frame | None = None
        self._last_jpeg = b""
        self._newest_t = self._last_slot = -math.inf

    def hand_to(self, holder: Holder | None) -> None:
        with self._changed:
            if holder != self.holder:
                self.holder, self._waiting, self._newest_t = holder, None, -math.inf
                self._tickets.clear()
                self.controls = Controls(cropped=self.controls.cropped)

    def release(self, phone: int) -> None:
        with self._changed:
            if self.holder and self.holder.id == phone:
                self.hand_to(None)

    def adjust(self, controls: Controls) -> None:
        self.controls = controls

    def reserve_slot(self, phone: int) -> float:
        """Seconds until this phone may have its next ticket. That sets the rate of its frames."""
        with self._changed:
            self.check_holder(phone)
            now = self._clock()
            turn = max(now, self._last_slot + (self._busy_seconds if self.busy else IDLE_FRAME_SECONDS))
            if turn - now > MAX_SLOT_SECONDS:
                raise RefusedError("too_fast", "Too many frames are on their way at once. Send fewer.")
            self._last_slot = turn
            return turn - now

    def issue_ticket(self, phone: int) -> str:
        with self._changed:
            self.check_holder(phone)
            now, ticket = self._clock(), secrets.token_urlsafe(9)
            self._tickets = {key: at for key, at in self._tickets.items() if now - at <= MAX_AGE_SECONDS}
            self._tickets[ticket] = now
            return ticket

    def receive(self, phone: int, ticket: str, jpeg: bytes, early: float = 0.0) -> bool:
        """False if the frame is dropped. Raises VisionError if it is broken or too large.

        `early` is how many seconds before the ticket came the picture was taken. It can only add to the age.
        """
        with self._changed:
            self.check_holder(phone)
            t = self._tickets.pop(ticket, -math.inf) - max(0.0, early)
            if not self._wanted(t, jpeg):
                return False
        image = decode_jpeg(jpeg, MAX_SIDE)
        with self._changed:
            self.check_holder(phone)
            if wanted := self._wanted(t, jpeg):
                self._waiting, self._newest_t, self._last_jpeg = Frame(t, image), t, jpeg
                self._changed.notify_all()
            return wanted

    def check_holder(self, phone: int) -> None:
        if self.holder is None or self.holder.id != phone:
            raise RefusedError("not_the_camera", "This phone is not the camera. Make it so between games.")

    def newest(self, timeout: float) -> Frame | None:
        """Waits for a frame that has not been returned before. None if no fresh one comes in time."""
        with self._changed:
            self._changed.wait_for(lambda: self._waiting, timeout)
            frame, self._waiting = self._waiting, None
        return frame if frame and self._clock() - frame.t <= MAX_AGE_SECONDS else None

    @property
    def problem(self) -> Problem | None:
        if self._clock() - self._newest_t <= LOST_SECONDS:
            return None
        return (SILENT if self.holder else NO_PHONE).under("camera_lost")

    def describe(self) -> Json:
        holder = self.holder
        return {"phone": holder and holder.id, "name": holder and holder.name, "live": not self.problem}

    def _wanted(self, t: float, jpeg: bytes) -> bool:
        # A sensor's noise makes every true frame differ. A camera that is switched off gives one over again.
        return t > self._newest_t and self._clock() - t <= MAX_AGE_SECONDS and jpeg != self._last_jpeg
