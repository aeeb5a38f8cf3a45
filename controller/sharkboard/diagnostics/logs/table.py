"""Finds a log's header, and splits its rows into cells."""

import csv
import io
import re
from collections.abc import Iterator, Sequence
from itertools import islice
from operator import methodcaller

from sharkboard.diagnostics.logs import LogError
from sharkboard.diagnostics.logs.headings import (
    Column,
    Role,
    candidates,
    columns_of,
    read_heading,
    unit_named,
)
from sharkvision.files import encoding_of

HEAD_LINES = 200
MAX_HEAD_LINE = 2000
NUMBER = re.compile(r"[\s'\u200b]*[-+−]?[.,]?\d")
_DELIMITERS = ";\t|, "
"""In order of preference: a comma may be a decimal mark, and a space may be padding."""
_PADDING = "\ufeff\0\x1a\n "
_WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_CURE = "Start the log with `seconds,volts` or `seconds,volts,amps`."


class Table:
    def __init__(self, content: bytes) -> None:
        if content.startswith(_WORKBOOKS):
            raise LogError("this is a workbook or a zip file. Open it, and save the readings as CSV.")
        self._text = io.TextIOWrapper(io.BytesIO(content), encoding_of(content), errors="replace")
        self.header: Sequence[str] = ()
        self.columns: dict[Role, Column] = {}
        self.notes: list[str] = []
        self.swallowed: dict[int, int] = {}
        """For each row with an open quote mark, how many lines after it are inside that."""
        self._lines_above, self._delimiter, self.width = 0, ",", 0
        head = [line[:MAX_HEAD_LINE].strip(_PADDING) for line in islice(self._text, HEAD_LINES)]
        self._find_header(head)
        if self.header:
            self._check_columns()
        else:
            self._assume_columns(head)

    def rows(self) -> Iterator[tuple[int, list[str]]]:
        """Each row's line and cells, padded with empty ones to two more than the header has."""
        self._text.seek(0)
        lines = map(methodcaller("strip", _PADDING), islice(self._text, self._lines_above, None))
        reader = csv.reader(lines, delimiter=self._delimiter, skipinitialspace=True)
        line, padding = self._lines_above + 1, [""] * (self.width + 2)
        try:
            for cells in reader:
                yield line, cells + padding
                if lost := self._lines_above + reader.line_num - line:
                    self.swallowed[line] = lost
                line += 1 + lost
        except csv.Error as error:
            raise LogError(f"a cell in line {line} has no end. Look for a lone quote mark.") from error

    def place(self, role: Role) -> int:
        """Where in a row its cell is. For a column that the log lacks, that is one of the empty cells."""
        return self.columns[role].place if role in self.columns else -1

    def size(self, role: Role) -> float:
        """Of the column's unit."""
        return (role in self.columns and self.columns[role].size) or 1

    def is_other_header(self, cells: Sequence[str]) -> bool:
        return {"time", "volts"} <= _layout(cells).keys() and _layout(cells) != _layout(self.header)

    def close(self) -> None:
        self._text.close()

    def _find_header(self, head: list[str]) -> None:
        """A title can look like a header, so the header is the last before the first reading."""
        for number, line in enumerate(head, 1):
            if self.header:
                cells = dict(enumerate(_split(line, self._delimiter)))
                time, volts = (cells.get(self.columns[role].place, "") for role in ("time", "volts"))
                if re.search(r"\d", time) and NUMBER.match(volts):
                    return
                if number == self._lines_above + 1:
                    self._take_units(cells)
            delimiter = _sniff(line)
            names = _split(line, delimiter)
            is_prose = delimiter == " " and not all(map(read_heading, names))
            if not is_prose and {"time", "volts"} <= (columns := columns_of(names)).keys():
                self.header, self.columns, self.width = names, columns, len(names)
                self._lines_above, self._delimiter = number, delimiter

    def _take_units(self, cells: dict[int, str]) -> None:
        """From a row of units under the header."""
        before = self._lines_above
        for role, column in self.columns.items():
            if (unit := unit_named(cells.get(column.place, ""))) and unit.quantity == role:
                self.columns[role], self._lines_above = column._replace(size=unit.size), before + 1

    def _check_columns(self) -> None:
        used = {column.place for column in self.columns.values()}
        rivals = {column.role: column for column in candidates(self.header)[::-1] if column.place not in used}
        for role in ("volts", "amps"):
            if (chosen := self.columns.get(role)) and (rival := rivals.get(role)):
                if rival.rank == chosen.rank:
                    raise LogError(
                        f"two columns hold {role}: {chosen.name!r:.40} and {rival.name!r:.40}. "
                        "Delete or rename the one not of the pack."
                    )
                self.notes.append(f"The {role} are those of {chosen.name!r:.40}, not of {rival.name!r:.40}.")
        unused = [name for place, name in enumerate(self.header) if name and place not in used]
        if unused and "amps" not in self.columns:
            cure = "A column of current must be headed like `amps` or `Current (mA)`."
            self.notes.append(f"Not used: {_listed(unused)}. {cure}")

    def _assume_columns(self, head: list[str]) -> None:
        """With no header, two or three columns of numbers are time, volts and amps."""
        above: tuple[int, list[str]] = (0, [])
        for number, line in enumerate(head, 1):
            cells = _split(line.rstrip(_DELIMITERS), delimiter := _sniff(line))
            if len(cells) > 1 and all(map(NUMBER.match, cells)):
                if len(above[1]) >= len(cells):
                    break
                if len(cells) > 3:
                    raise LogError(f"no row names the {len(cells)} columns. {_CURE}")
                roles: tuple[Role, ...] = ("time", "volts", "amps")
                self.columns = {role: Column(role, index) for index, role in enumerate(roles[: len(cells)])}
                self._lines_above, self._delimiter, self.width = number - 1, delimiter, len(cells)
                self.notes.append(f"No row names the columns, so they are read as {', '.join(self.columns)}.")
                return
            if delimiter != " " and len(cells) > max(len(above[1]), 1):
                above = number, cells
        number, names = above
        if "\0" in "".join(head):
            raise LogError("this is no text file. Name a log that is saved as CSV.")
        if not names:
            raise LogError(f"no row names the columns, and none holds readings. {_CURE}")
        missing = " or ".join(role for role in ("time", "volts") if role not in columns_of(names))
        raise LogError(f"line {number} names no column of {missing}, only {_listed(names)}. {_CURE}")


def _layout(names: Sequence[str]) -> dict[Role, tuple[int, float | None]]:
    return {role: (column.place, column.size) for role, column in columns_of(names).items()}


def _sniff(line: str) -> str:
    sniffer = csv.Sniffer()
    sniffer.preferred = list(_DELIMITERS)
    try:
        return sniffer.sniff(re.sub(r'"[^"]*"', "x", line), _DELIMITERS).delimiter
    except csv.Error:  # It has only one cell.
        return ","


def _split(line: str, delimiter: str) -> list[str]:
    return [cell.strip() for cell in next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), [])]


def _listed(names: Sequence[str]) -> str:
    return ", ".join(f"{name!r:.30}" for name in names[:8])
