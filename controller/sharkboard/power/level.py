"""Turns raw readings, milliseconds or minutes apart, into a level that inrush and glitches do not move."""

from collections import deque
from itertools import islice
from statistics import fmean, median_high
from typing import NamedTuple

NO_PACK_VOLTS = 0.3
SLOT_SECONDS = 0.095
"""Readings are pooled into slots of at least this length, so that their rate does not matter."""
DENSE_SLOTS = 7
"""The median of these follows a real fall after 0.4 s, and no dip shorter than 0.3 s."""
SPARSE_SLOTS = 3
SPARSE_SECONDS = 0.5
KEPT_SLOTS = 32
LONE_SECONDS = 25.0
"""With slots this far apart, one plausible reading is trusted alone, since the next comes too late."""
LIKELY_VOLTS, LIKELY_VOLTS_A_SECOND, UNLIKELY_VOLTS = 0.1, 0.001, 0.5


class _Slot(NamedTuple):
    volts: float
    amps: float | None
    loaded: bool


class Level(NamedTuple):
    seconds: float
    """The time since the previous slot."""
    mah: float
    """Drawn since the level before."""
    volts: float
    newest_volts: float
    amps: float | None
    loaded: bool | None
    """None while the motor has only just been switched."""

    @property
    def sparse(self) -> bool:
        """Whether readings are so far apart that the level is taken from three or fewer."""
        return self.seconds >= SPARSE_SECONDS


class LevelFilter:
    def __init__(self) -> None:
        self._pooled: list[_Slot] = []
        self._slots: deque[_Slot] = deque(maxlen=KEPT_SLOTS)
        self._closed_at: float | None = None
        self._drawing = (0.0, 0.0)
        """The time of the last reading, and the amps that have flowed since."""
        self._mah = 0.0

    def add(self, t: float, volts: float, amps: float | None, loaded: bool) -> Level | None:
        """A new level, about ten times a second at most."""
        since, drawn = self._drawing
        self._mah += drawn * (t - since) / 3.6
        self._drawing = (t, amps if amps and loaded else 0.0)
        self._pooled.append(_Slot(volts, amps, loaded))
        seconds = 0.0 if self._closed_at is None else t - self._closed_at
        if self._closed_at is not None and seconds < SLOT_SECONDS:
            return None
        self._closed_at = t
        self._close_slot()
        if not (recent := self._recent_slots(seconds)):
            return None
        slot_volts, slot_amps, loads = zip(*recent, strict=True)
        currents = [value for value in slot_amps if value is not None]
        mah, self._mah = self._mah, 0.0
        return Level(
            seconds=seconds,
            mah=mah,
            volts=median_high(slot_volts),
            newest_volts=slot_volts[-1],
            amps=median_high(currents) if currents else None,
            loaded=loads[0] if len(set(loads)) == 1 else None,
        )

    def _recent_slots(self, seconds: float) -> list[_Slot]:
        """The slots that the level is taken from. Empty while there are too few."""
        slots = list(self._slots)
        if seconds < SPARSE_SECONDS:
            return slots[-DENSE_SLOTS:] if len(slots) >= DENSE_SLOTS else []
        newest = slots[-1]
        if newest.volts > NO_PACK_VOLTS:
            # A run or a rest may be only one row long, so earlier runs or rests count too.
            alike = (
                one for one in reversed(slots) if one.loaded == newest.loaded and one.volts > NO_PACK_VOLTS
            )
            latest = list(islice(alike, SPARSE_SLOTS))[::-1]
            if seconds >= LONE_SECONDS and _is_plausible([*alike][::-1] + latest, seconds):
                return [newest]
            if len(latest) == SPARSE_SLOTS:
                return latest
        return slots[-SPARSE_SLOTS:] if len(slots) >= SPARSE_SLOTS else []

    def _close_slot(self) -> None:
        if len(self._pooled) == 1:  # As with every row of a log.
            self._slots.append(self._pooled.pop())
            return
        volts, amps, loaded = zip(*self._pooled, strict=True)
        currents = [value for value in amps if value is not None]
        self._slots.append(_Slot(median_high(volts), fmean(currents) if currents else None, any(loaded)))
        self._pooled.clear()


def _is_plausible(slots: list[_Slot], seconds: float) -> bool:
    """Whether the newest slot's voltage is plausible: no big jump, and close to a recent one."""
    steps = [abs(slots[-1].volts - slot.volts) for slot in slots[:-1]]
    near = LIKELY_VOLTS + LIKELY_VOLTS_A_SECOND * seconds
    return bool(steps) and steps[-1] < UNLIKELY_VOLTS and min(steps) < near
