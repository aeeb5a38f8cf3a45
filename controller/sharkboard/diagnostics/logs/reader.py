"""Reads a battery log's rows into arrays."""

import re
from array import array
from collections.abc import Sequence
from itertools import islice
from math import isfinite, isinf, isnan
from operator import itemgetter
from pathlib import Path

import numpy as np

from sharkboard.diagnostics.logs import LogError
from sharkboard.diagnostics.logs.clock import Clock
from sharkboard.diagnostics.logs.headings import Quantity, Role, read_heading
from sharkboard.diagnostics.logs.numbers import column_mark, number_reader, thousands_mark
from sharkboard.diagnostics.logs.table import NUMBER, Table
from sharkboard.power.replay import Floats
from sharkboard.power.values import FLOWING_AMPS
from sharkboard.power.watchdog import ONE_CELL_VOLTS, THREE_CELL_VOLTS

MAX_MEGABYTES = 500
SAMPLE_ROWS = 2000
MAX_VOLTS, MAX_AMPS = 100, 10
"""Two AA cells give nothing like these, so larger figures are thousandths or glitches."""
MIN_VOLTS = 0.8
FRESH_CELL_VOLTS = 1.9
STEADY_VOLTS = 0.05
"""Over a real break a pack recovers, or runs down, by more than this."""
CHARGING_SECONDS = 60
RISE_VOLTS = 0.4
"""More than a pack recovers by itself."""
_QUANTITIES: tuple[Quantity, ...] = ("time", "volts", "amps")
_ROLES: tuple[Role, ...] = (*_QUANTITIES, "date", "unit", "amps_unit", "sensor")


def read_log(path: Path, cells: int = 2) -> "Log":
    """`cells` is how many cells the logged volts are of."""
    limit = MAX_MEGABYTES * 2**20
    try:
        if (size := path.stat().st_size) <= limit:
            with path.open("rb") as file:
                # `read` reserves all that it is asked for, and only a pipe has no size to go by.
                if len(content := file.read(size or limit + 1)) <= limit:
                    return Log(content, cells)
        raise LogError(f"it is larger than {MAX_MEGABYTES} MB. Keep every tenth row, or split it.")
    except OSError as error:
        raise LogError(f"{path}: it cannot be read ({error.strerror}). Check the name.") from error
    except LogError as error:
        raise LogError(f"{path}: {error}") from None


class Log:
    """`seconds`, the pack's `volts` and `amps` have a figure for each row. Unknown amps are NaN."""

    def __init__(self, content: bytes, cells: int = 2) -> None:
        self._table = Table(content)
        self.notes = self._table.notes
        self._left_out: dict[str, tuple[int, int]] = {}
        clock, rows = self._parse()
        if not rows.size:
            why = "".join(f" {note}" for note in self._left_out_notes()[:1])
            raise LogError(f"there are no readings under the header.{why} Save the log again.")
        if (np.diff(rows[:, 1]) <= 0).all() and rows[0, 1] > rows[-1, 1] and len(rows) > 2:
            self.notes.append("The newest row comes first, so the log is read from its end.")
            rows = rows[::-1]
        self._lines, times = rows[:, 0].copy(), rows[:, 1:3].T.copy()
        self.volts, self.amps = (
            self._scaled("volts", rows[:, 3]) * 2 / cells,
            self._scaled("amps", rows[:, 4]),
        )
        del rows  # A long log must fit a small Pi.
        continuous = (abs(self.amps[:-1]) >= FLOWING_AMPS) & (abs(np.diff(self.volts)) < STEADY_VOLTS)
        self.seconds = clock.to_seconds(times, self._lines, continuous)
        self.started, self.ended = clock.dates
        self._drop_impossible(cells)
        self._drop_charging()
        self.amps = abs(self.amps)
        self.notes += self._left_out_notes()

    def _parse(self) -> tuple[Clock, Floats]:
        """A row for each reading: its line, the clock's two readings of its time, its volts and its amps."""
        table, wanted_sensor = self._table, self._find_sensor()
        head = [cells for _, cells in islice(table.rows(), SAMPLE_ROWS)]
        sample = {name: [cells[table.place(name)] for cells in head] for name in _QUANTITIES}
        usual_mark = thousands_mark(text for texts in sample.values() for text in texts)
        marks = {
            name: column_mark(name, table.size(name), texts, usual_mark, self.notes)
            for name, texts in sample.items()
        }
        clock = Clock(table.columns["time"], sample["time"][:200], marks["time"], self.notes)
        read_volts, read_amps = (
            number_reader(name, table.size(name), marks[name]) for name in _QUANTITIES[1:]
        )
        pick, readings = itemgetter(*map(table.place, _ROLES), table.width), array("d")
        for line, cells in table.rows():
            time, volts, amps, date, unit, amps_unit, sensor, extra = pick(cells)
            row = [line, *clock.read(time, date), read_volts(volts, unit), read_amps(amps, amps_unit)]
            if sensor == wanted_sensor and isfinite(row[1] + row[3]) and not (isinf(row[4]) or extra.strip()):
                readings.fromlist(row)
            elif "".join(cells).strip():
                other = sensor != wanted_sensor
                reason = (
                    f"only {wanted_sensor} is read"
                    if other
                    else self._explain(line, cells, [row[1], *row[3:]])
                )
                self._leave_out(reason, line)
        table.close()
        if lost := table.swallowed:
            where = f"{sum(lost.values())} lines after line {min(lost)}"
            self.notes.append(f"{where} are inside quote marks, and are not read.")
        return clock, np.asarray(readings).reshape(-1, 5)

    def _explain(self, line: int, cells: Sequence[str], parsed: Sequence[float]) -> str:
        """Why a row holds no reading. One that seems meant to hold a reading is refused."""
        table, cells = self._table, [cell.strip() for cell in cells]
        texts = [cells[table.place(name)] for name in _QUANTITIES]
        if cells[0].startswith("# ") or not any(map(NUMBER.match, texts[:2])):
            if table.is_other_header(cells):
                raise LogError(f"line {line}: the columns change here. Split the log at this header.")
            return "text, and no reading"
        if cells[table.width]:
            raise LogError(
                f"line {line} has more cells than the header. With decimal commas, part the cells by `;`."
            )
        if isnan(parsed[0]) or isnan(parsed[1]):
            return "no time" if isnan(parsed[0]) else "no reading in volts"
        wrong = list(map(isinf, parsed)).index(True)
        wanted = f"number of {_QUANTITIES[wrong]}" if wrong else "time, in seconds or like 20:05:30"
        raise LogError(f"line {line}: {texts[wrong][:30]!r} is no {wanted}. Correct or delete the row.")

    def _find_sensor(self) -> str:
        """Home Assistant exports every sensor that was shown, one after the other."""
        if not (column := self._table.columns.get("sensor")):
            return ""
        names = {cells[column.place] for _, cells in self._table.rows()}
        sensors = sorted(name for name in names if re.search(r"\w\.\w", name)) or sorted(names - {""})
        of_volts = [name for name in sensors if (found := read_heading(name)) and found.role == "volts"]
        if len(chosen := of_volts or sensors) > 1:
            listed = ", ".join(f"{name:.40}" for name in chosen[:4])
            raise LogError(f"it holds several sensors: {listed}. Export only the pack's voltage.")
        return chosen[0] if chosen else ""

    def _scaled(self, name: Quantity, numbers: Floats) -> Floats:
        sizes = abs(numbers)
        if name == "volts":
            thousandths = (sizes > MAX_VOLTS).sum() > ((sizes > MIN_VOLTS) & (sizes < THREE_CELL_VOLTS)).sum()
        else:  # More often than glitches would be. A motor that mostly rests draws its milliamps in few rows.
            thousandths = (sizes > MAX_AMPS).sum() > min((sizes > 0).sum() / 2, 2 + (sizes > 0).sum() / 50)
        if thousandths and self._table.size(name) == 1:
            self.notes.append(f"The {name} are read as milli{name}.")
            numbers = numbers / 1000
        return np.round(numbers, 9)  # So that 2900 mV is exactly the 2.9 V of a clean log.

    def _drop_impossible(self, cells: int) -> None:
        """A whole log that no pack can give is named. Single rows are the meter's doing, and are left out."""
        usual = np.median(self.volts)
        if usual < -1:
            raise LogError("the volts are negative. Swap the logger's leads, or take the minus signs out.")
        if usual >= THREE_CELL_VOLTS:
            if cells == 1:
                raise LogError("the volts are too high for one AA cell. Leave out --one-cell.")
            if not self._table.header:
                raise LogError("the second column holds no volts of two AA cells. Add a row of headings.")
            self.notes.append("The volts are too high for two AA cells. Check the column and its unit.")
            return
        self._drop(self.volts >= THREE_CELL_VOLTS, "more volts than two AA cells can give")
        if not (abs(self.amps) > MAX_AMPS).all():
            self._drop(abs(self.amps) > MAX_AMPS, "more amps than two AA cells can give")
        if self.volts.max() < FRESH_CELL_VOLTS:
            self.notes.append("The volts look like those of one cell. If they are, add --one-cell.")
            return
        rows, of_a_pack = np.arange(len(self.volts)), np.flatnonzero(self.volts > ONE_CELL_VOLTS)
        # Under load a pack can fall far. Without one, such volts are those of an open input.
        unloaded = (abs(self.amps) < FLOWING_AMPS) | (rows < of_a_pack[0])
        absent = (self.volts < MIN_VOLTS) | (unloaded & (self.volts <= ONE_CELL_VOLTS))
        for line in self._lines[absent & (rows > of_a_pack[-1])][:1]:
            self.notes.append(f"From line {line:.0f} no pack seems connected. Live play stops at that.")
        self._drop(absent & (rows < of_a_pack[-1]), "no pack gives so few volts and comes back")

    def _drop_charging(self) -> None:
        """Loggers differ on which way is positive. A charger's is the way under which the volts rise."""
        signs = np.where(abs(self.amps) >= FLOWING_AMPS, np.sign(self.amps), 0)
        firsts = np.flatnonzero(np.r_[1, np.diff(signs)])
        lasts = np.r_[firsts[1:], len(signs)] - 1
        long = (self.seconds[lasts] - self.seconds[firsts] >= CHARGING_SECONDS) & (signs[firsts] != 0)
        rises = np.where(long, self.volts[lasts] - self.volts[firsts], 0)
        if signs.min() < 0 < signs.max() and rises.max() >= STEADY_VOLTS:
            charging = signs == signs[firsts[rises.argmax()]]
            start = np.flatnonzero(signs)[0]
            charging[:start] = charging[start]  # Before a first charge, the cells rest as they were left.
            self._drop(charging, "the cells are being charged")
        else:
            self._note_rise(np.flatnonzero((signs != 0) | np.isnan(self.amps)))

    def _note_rise(self, loaded: Floats) -> None:
        """By the median of five rows that are ten seconds apart, which no motor's dip moves."""
        rows = loaded[np.diff(self.seconds[loaded] // 10, prepend=-np.inf) > 0]
        if rows.size:
            padded = np.pad(self.volts[rows], 2, "edge")
            level = np.median(np.lib.stride_tricks.sliding_window_view(padded, 5), axis=1)
            for line in self._lines[rows[level - np.minimum.accumulate(level) >= RISE_VOLTS]][:1]:
                self.notes.append(
                    f"The volts have risen much by line {line:.0f}. If the cells were charged or changed "
                    "there, replay only the rows after that."
                )

    def _drop(self, unwanted: Floats, reason: str) -> None:
        if unwanted.any():
            self._leave_out(reason, int(self._lines[unwanted][0]), int(unwanted.sum()))
            self._lines, self.seconds, self.volts, self.amps = (
                column[~unwanted] for column in (self._lines, self.seconds, self.volts, self.amps)
            )

    def _leave_out(self, reason: str, line: int, count: int = 1) -> None:
        first, before = self._left_out.get(reason, (line, 0))
        self._left_out[reason] = first, before + count

    def _left_out_notes(self) -> list[str]:
        return [
            f"Line {first}{f' and {count - 1} more are' if count > 1 else ' is'} left out: {reason}."
            for reason, (first, count) in self._left_out.items()
        ]
