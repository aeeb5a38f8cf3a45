"""The one gate before the motor. Every countdown and every switching on passes it, and it alone says no.

A start takes time: the request waits in queues, and a countdown follows. Meanwhile someone may press Stop,
the process may freeze, or the camera may go dark. So a request is only a `Consent`, stamped with
its arrival, and it is checked against the `Conditions` anew at every step for as long as it stands. The game
says what it wants of the motor with a `Demand`, and pauses when `fault` names a problem.

Invariants: the motor is on only under a consent that no later halt, fault or freeze has voided, and after a
whole countdown. Under one consent it starts again by itself in three cases, never with a hand in view: after
a gentle rest, with no countdown; and after a doubt or the off-and-on for erratic running, with one.
"""

import math
from dataclasses import dataclass
from enum import Enum, auto

from sharkboard.protocol.problems import Problem

COUNT_FROM = 3
QUEUE_SECONDS = 10.0  # after this long in a queue, nobody expects a start any more
FREEZE_SECONDS, RUNNING_FREEZE_SECONDS = 1.0, 0.4  # between two steps; the second is the motor's lease
THAW_SECONDS = 1.0  # what was sent during a freeze arrives just after it, in any order
FRESH_SECONDS = 0.45  # an older picture does not keep the motor on
STALE_SECONDS = 0.8  # and one this old allows no game at all
SLOW_SECONDS = FRESH_SECONDS / 2  # a frame that takes this long is too old before the next is ready
MAX_REST_SECONDS, MAX_WAIT_SECONDS = 20.0, 60.0
MAX_RESTARTS = 3

CAMERA_LOST = Problem("camera_lost", "The camera gives no picture. Check its cable.")
BOARD_LOST = Problem(
    "board_lost", "The camera cannot find the board. Check its aim and the light, or calibrate again."
)


class Demand(Enum):
    """What the game asks of the motor."""

    NONE = auto()
    STANDBY = auto()
    """Off during a doubt, with the consent still standing."""
    WAIT = auto()
    """Off until the hands are gone, before a countdown that no person has asked for."""
    COUNT = auto()
    RUN = auto()
    REST = auto()


class Sight(Enum):
    """What the camera must show while the shark runs."""

    NOTHING = auto()
    FRAMES = auto()
    BOARD = auto()


@dataclass(frozen=True, slots=True)
class Consent:
    """A person has asked for the shark."""

    arrived: float
    """When the request reached the program, which may be long before the loop takes it up."""
    sight: Sight = Sight.NOTHING
    ignored_obstacles: tuple[str, ...] = ()
    """The kinds of obstacle that do not matter to this run."""


@dataclass(frozen=True, slots=True)
class Conditions:
    now: float
    obstacles: tuple[Problem, ...] = ()
    power: Problem | None = None
    """Why the cells or the wiring allow no run."""
    frame_t: float = -math.inf
    board_t: float = -math.inf
    """When the newest frame was taken, and the newest that showed the board."""
    hands: bool = False
    """A hand is in view, or was a moment ago."""
    flaw: Problem | None = None
    """Why the newest frame did not count as showing the board, if vision knows."""


class Interlock:
    def __init__(self, queue_seconds: float = QUEUE_SECONDS) -> None:
        self._queue_seconds = queue_seconds
        self.demand = Demand.NONE
        """The last demand that was granted."""
        self._consent: Consent | None = None
        self._conditions = Conditions(math.inf)
        self._halted_at = self._thawed_at = -math.inf
        self._since = self._waiting_since = self._frame_delay = 0.0
        self._counts_left = self._restarts = 0
        self._automatic = False

    @property
    def motor_on(self) -> bool:
        return self.demand is Demand.RUN and self.fault() is None

    @property
    def count(self) -> int | None:
        """The number that is being counted."""
        begun = self.demand is Demand.COUNT and self._counts_left < COUNT_FROM
        return self._counts_left + 1 if begun else None

    def sense(self, conditions: Conditions) -> None:
        """Updates the conditions. Call it at least once a step, before any other method."""
        before, now = self._conditions, conditions.now
        if now - before.now > (RUNNING_FREEZE_SECONDS if self.demand is Demand.RUN else FREEZE_SECONDS):
            self._thawed_at = now
        if conditions.frame_t != before.frame_t:
            self._frame_delay = now - conditions.frame_t
        self._conditions = conditions

    def halt(self, at: float) -> None:
        """A Stop, a Pause or a fault voids every consent that arrived before it."""
        self._halted_at = max(self._halted_at, at)

    def refusal(self, consent: Consent) -> Problem | None:
        """Why this consent may start nothing."""
        return self._stale(consent) or self._veto(consent)

    def accept(self, consent: Consent) -> None:
        """Makes this the consent in force. The caller must have checked that it has no `refusal`."""
        self._consent, self._restarts, self.demand = consent, 0, Demand.STANDBY

    def answered(self) -> None:
        """A person has settled a doubt, so the game is not unattended."""
        self._restarts = 0

    def fault(self) -> Problem | None:
        """Why the consent that stands is void from now on. The game then pauses."""
        if self._consent is None:
            return None
        return self._veto(self._consent) or self._overdue() or self._unattended()

    def request(self, demand: Demand) -> bool:
        """Returns whether the demand is granted. A demand to switch off always is."""
        before, now = self.demand, self._conditions.now
        if demand is before:
            return True
        if demand in (Demand.COUNT, Demand.RUN, Demand.REST) and not self._allows(demand):
            return False
        if demand is Demand.NONE:
            self._consent = None
        elif demand is Demand.WAIT and before is not Demand.COUNT:
            self._restarts, self._waiting_since = self._restarts + 1, now
        elif demand is Demand.COUNT:
            self._counts_left, self._automatic = COUNT_FROM, before is Demand.WAIT
        self.demand, self._since = demand, now
        return True

    def next_count(self) -> int | None:
        """The number to call now, if one is due."""
        now, left = self._conditions.now, self._counts_left
        if not left or (left < COUNT_FROM and now - self._since < 1):
            return None
        self._since, self._counts_left = now, left - 1
        return left

    def waits_for_hands(self) -> bool:
        """The shark would start by itself, and a hand is in view."""
        counting = self.demand is Demand.COUNT and self._automatic
        return self._conditions.hands and (counting or self.demand in (Demand.WAIT, Demand.REST))

    def blindness(self, sight: Sight, seconds: float = STALE_SECONDS) -> Problem | None:
        conditions = self._conditions
        if sight is not Sight.NOTHING and conditions.now - conditions.frame_t > seconds:
            if seconds < STALE_SECONDS and self._frame_delay > SLOW_SECONDS:
                return _too_slow(self._frame_delay)
            return CAMERA_LOST
        if sight is Sight.BOARD and conditions.now - conditions.board_t > seconds:
            return conditions.flaw or BOARD_LOST
        return None

    def _allows(self, demand: Demand) -> bool:
        if self._consent is None or self.waits_for_hands():
            return False
        if demand is Demand.COUNT:
            return self.demand in (Demand.STANDBY, Demand.WAIT)
        if self.demand is Demand.COUNT:
            return demand is Demand.RUN and not self._still_counting()
        return self.demand in (Demand.RUN, Demand.REST)

    def _veto(self, consent: Consent) -> Problem | None:
        return (
            self._frozen(consent)
            or self._halted_since(consent)
            or self._obstructed(consent)
            or self._power_fault()
            or self._blind(consent)
            or self._picture_old(consent)
        )

    def _still_counting(self) -> bool:
        return self._counts_left > 0 or self._conditions.now - self._since < 1

    def _stale(self, consent: Consent) -> Problem | None:
        if self._conditions.now - consent.arrived <= self._queue_seconds:
            return None
        return Problem("too_late", "The start took too long to get through. Try again.")

    def _frozen(self, consent: Consent) -> Problem | None:
        if consent.arrived > self._thawed_at + THAW_SECONDS:
            return None
        return Problem(
            "lease_lapsed",
            "The controller was held up, so the shark stays still. Try again; if it recurs, run "
            "`sharkboard doctor`.",
        )

    def _halted_since(self, consent: Consent) -> Problem | None:
        if consent.arrived >= self._halted_at:
            return None
        return Problem("stopped", "The game was stopped before it began.")

    def _obstructed(self, consent: Consent) -> Problem | None:
        return next(
            (found for found in self._conditions.obstacles if found.kind not in consent.ignored_obstacles),
            None,
        )

    def _power_fault(self) -> Problem | None:
        return self._conditions.power

    def _blind(self, consent: Consent) -> Problem | None:
        """In a doubt people lean over the board to look, so frames are enough."""
        leaning = self.demand is Demand.STANDBY and consent.sight is Sight.BOARD
        return self.blindness(Sight.FRAMES if leaning else consent.sight)

    def _picture_old(self, consent: Consent) -> Problem | None:
        return self.blindness(consent.sight, FRESH_SECONDS) if self.demand is Demand.RUN else None

    def _overdue(self) -> Problem | None:
        now = self._conditions.now
        rested = self.demand is Demand.REST and now - self._since > MAX_REST_SECONDS
        waited = self.demand is Demand.WAIT and now - self._waiting_since > MAX_WAIT_SECONDS
        if not (rested or waited):
            return None
        return Problem("hands", "The shark has waited long for the hands to go. Clear the board, and resume.")

    def _unattended(self) -> Problem | None:
        if self._restarts <= MAX_RESTARTS:
            return None
        text = f"The shark has started by itself {MAX_RESTARTS} times with no answer. Resume to play on."
        return Problem("unattended", text, {"restarts": MAX_RESTARTS})


def _too_slow(seconds: float) -> Problem:
    text = (
        f"Each picture takes {seconds:.2f} s, which is too slow to watch a running shark. "
        "Lower camera.width and camera.height, and run `sharkboard doctor`."
    )
    return Problem("camera_slow", text, {"seconds": round(seconds, 2)})
