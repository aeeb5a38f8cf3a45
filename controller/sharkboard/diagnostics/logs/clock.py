"""Turns a log's times into seconds that run forwards: counts in any unit, Unix times, clocks and dates."""

import re
from collections.abc import Sequence
from contextlib import suppress
from datetime import UTC, datetime
from functools import lru_cache

import numpy as np

from sharkboard.diagnostics.logs import LogError
from sharkboard.diagnostics.logs.headings import Column, plain
from sharkboard.diagnostics.logs.numbers import NO_READING, UNREADABLE, number_reader
from sharkboard.power.replay import Floats, gaps

HOUR, DAY = 3600, 86400
UNIX_SECONDS = (1e9, 4.2e9)
"""From 2001 to 2103."""
SPREADSHEET_DAYS = (36526, 73050)
"""From 2000 to 2099."""
SPREADSHEET_1970 = 25569
_CLOCK = re.compile(
    r"(?<![\d+-])(\d{1,4}):(\d\d?)(?::(\d\d?))?([.,]\d+)?(?:\s*([ap])\.?m\.?)?", re.IGNORECASE
)
_DANISH_CLOCK = re.compile(r"^(\d\d?)\.(\d\d)\.(\d\d)$|(?<=\d\s)(\d\d?)\.(\d\d)(?:\.(\d\d))?$")
_DANISH_DATE = re.compile(r"kl\.?|(?<=jan|ebr)uar\b|(?<=mar)ts|(?<=ju[nl])i|okt(ober)?|maj")
_ZONES = {"CET": HOUR, "CEST": 2 * HOUR}
_EPOCH = datetime(1970, 1, 1)


class Clock:
    def __init__(
        self, column: Column, sample: Sequence[str], thousands: str | None, notes: list[str]
    ) -> None:
        """`sample` holds the first times. What is assumed or mended is added to `notes`."""
        self._notes = notes
        self._read_count = number_reader("time", column.size or 1, thousands)
        self.dates: tuple[float | None, float | None] = None, None
        """Of the first and the last reading, as Unix times, where the log gives them."""
        times = [plain(text) for text in sample if re.search(r"\d", text)]
        self._is_text = (
            sum(":" in text or bool(_DANISH_CLOCK.search(text)) for text in times) > len(times) / 2
        )
        self._has_unit = bool(column.size) or any(text[-1].isalpha() for text in times)
        self._in_minutes = bool(re.search(r"(?<!:)\bm+(in)?:s", column.name.lower()))
        if times and re.fullmatch(r"\d+:\d\d", times[0]) and not self._in_minutes:
            notes.append("The times are read as hours and minutes. If not, head them `Time (mm:ss)`.")
        # A spreadsheet's dates that have lost their format are days, with many decimals.
        decimals = 1 if re.search("dat[eo]|stamp|stempel|changed", column.name.lower()) else 5
        self._may_be_days = any(re.fullmatch(rf"\d{{5}}[.,]\d{{{decimals},}}", text) for text in times)

    def to_seconds(self, parsed: Floats, lines: Floats, continuous: Floats) -> Floats:
        """`parsed` is what `read` gave. `continuous` marks the steps with no break in the discharge."""
        seconds, is_wall_clock = self._from_dates(parsed) if self._is_text else self._from_counts(parsed[0])
        steps = np.diff(seconds)
        usual = float(np.median(steps[steps > 0])) if (steps > 0).any() else 0.0
        _check_that_it_runs(steps, usual, lines, self._notes)
        if self._is_text:
            self._unwrap(steps, usual, lines)
        for row in np.flatnonzero(steps < 0)[:1]:
            raise LogError(
                f"line {lines[row + 1]:.0f}: the clock runs backwards, by {-steps[row]:.10g} seconds. "
                "Sort the rows if they are out of order. If the logger restarted, split the log there. "
                "If the times have thousands marks, save them without."
            )
        jumps = gaps(steps) & (continuous > 0) & is_wall_clock
        self._note(jumps, steps, lines, "The cells show no break, so the clock was set, and that is undone.")
        steps[jumps] = usual
        self._note(gaps(steps), steps, lines, "That gap counts in the times, but not as running.")
        if is_wall_clock and UNIX_SECONDS[0] <= seconds[0] <= seconds[-1] <= UNIX_SECONDS[1]:
            self.dates = float(seconds[0]), float(seconds[-1])
        if is_wall_clock and seconds[0]:
            self._notes.append("The times are counted in seconds from the first reading.")
        return np.round(np.cumsum(np.r_[0 if is_wall_clock else seconds[0], steps]), 6)

    def read(self, text: str, date: str) -> tuple[float, float]:
        """A row's seconds, if its date has the day first and if it has the month first."""
        if not self._is_text:
            return (count := self._read_count(text, "")), count
        if text[4:5] == "-" and len(text) > 10:
            with suppress(ValueError):
                return (seconds := _timestamp(datetime.fromisoformat(text))), seconds
        text = plain(text)
        if ":" not in text:
            text = _DANISH_CLOCK.sub(lambda found: ":".join(filter(None, found.groups())), text)
        if not (clock := _CLOCK.search(text)):
            return UNREADABLE if re.search(r"\d", text) else NO_READING, 0
        first, second, third, fraction, half = clock.groups()
        before, after = date + text[: clock.start()].removesuffix("T"), text[clock.end() :]
        seconds = float(fraction.replace(",", ".")) if fraction else 0.0
        if third is None and not (before or after or half) and (fraction or self._in_minutes):
            seconds += 60 * int(first) + int(second)
        else:
            hours = int(first) % 12 + 12 * (half.lower() == "p") if half else int(first)
            seconds += HOUR * hours + 60 * int(second) + int(third or 0)
        day_first, month_first = _midnights(before, after) if before or after else (0, 0)
        return day_first + seconds, month_first + seconds

    def _from_dates(self, parsed: Floats) -> tuple[Floats, bool]:
        """Where the date changes, the next day is meant and not the next month."""
        steps = np.diff(parsed)
        day_first, month_first = (abs(steps) * np.where(steps < 0, 100, 1)).sum(axis=1)
        if abs(day_first - month_first) > 1:
            self._notes.append(
                f"The dates are read with the {'day' if day_first < month_first else 'month'} first."
            )
        return parsed[int(month_first < day_first)], True

    def _from_counts(self, counts: Floats) -> tuple[Floats, bool]:
        in_days = (
            SPREADSHEET_DAYS[0] <= counts.min() <= counts.max() < min(SPREADSHEET_DAYS[1], counts[0] + 100)
        )
        if self._may_be_days and in_days and not self._has_unit:
            return np.round((counts - SPREADSHEET_1970) * DAY), True
        for divisor in (1, 1e3, 1e6, 1e9):
            if UNIX_SECONDS[0] <= counts[-1] / divisor <= UNIX_SECONDS[1]:
                return counts / divisor, True
        if not self._has_unit:
            self._notes.append("The times are read as seconds. If they are not, head them like `Time (ms)`.")
        return counts, False

    def _unwrap(self, steps: Floats, usual: float, lines: Floats) -> None:
        """Mends a clock that falls back by a whole period, which leaves about the usual step."""
        for period, slack, cause in (
            (HOUR, 60, "Summer time ends, or the times lack their hours: an hour is added."),
            (DAY / 2, 60, "It is read as a 12-hour clock."),
            (DAY, 3 * HOUR, "It is read as passing midnight."),
        ):
            wrapped = (steps < 0) & (steps + period >= 0) & (steps + period <= max(1.5 * usual, slack))
            self._note(wrapped, steps, lines, cause)
            steps[wrapped] += period

    def _note(self, marked: Floats, steps: Floats, lines: Floats, meaning: str) -> None:
        if (rows := np.flatnonzero(marked)).size:
            more = f" and at {rows.size - 1} more" if rows.size > 1 else ""
            jump = f"The clock jumps by {steps[rows[0]] / HOUR:+.1f} h at line {lines[rows[0] + 1]:.0f}"
            self._notes.append(f"{jump}{more}. {meaning}")


def _check_that_it_runs(steps: Floats, usual: float, lines: Floats, notes: list[str]) -> None:
    """A clock may be coarser than the rows, but not by more than whole minutes."""
    if steps.all():
        return
    starts = np.flatnonzero(np.r_[1, steps, 1])
    repeats = np.diff(starts)
    standing = (
        f"the clock stands still for {repeats.max()} rows from line {lines[starts[repeats.argmax()]]:.0f}"
    )
    if not 0 < usual <= 60 and repeats.mean() > 2:
        raise LogError(
            f"{standing}. A spreadsheet may have rounded the times, as to 1.70E+09. "
            "Use the logger's own file, or show every digit and save it again."
        )
    if repeats.max() > 5 * np.median(repeats):
        notes.append(f"The times are doubtful: {standing}.")


def _timestamp(moment: datetime) -> float:
    """This computer's own zone says nothing about the logger's."""
    return (moment - (_EPOCH.replace(tzinfo=UTC) if moment.tzinfo else _EPOCH)).total_seconds()


@lru_cache(16)
def _midnights(before: str, after: str) -> tuple[float, float]:
    """With the day first, and with the month first. After a year, the month always comes first."""
    from dateutil.parser import parse  # Slow to import, and most logs have no dates.

    english = _DANISH_DATE.sub(
        lambda found: {"okt": "oct", "maj": "may"}.get(found[0][:3], ""), before.lower()
    )
    try:
        day_first, month_first = (
            parse(
                f"{english} 00:00 {after}",
                default=datetime(2000, 1, 1),
                dayfirst=first and not re.match(r"\d{4}", before),
                tzinfos=lambda name, offset: _ZONES.get(name or "", 0) if offset is None else offset,
            )
            for first in (True, False)
        )
        return _timestamp(day_first), _timestamp(month_first)
    except (ValueError, ArithmeticError):
        return UNREADABLE, UNREADABLE
