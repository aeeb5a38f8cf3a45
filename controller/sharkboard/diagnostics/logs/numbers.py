"""Numbers as people and spreadsheets write them."""

import re
from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from math import inf, nan
from string import ascii_letters

from sharkboard.diagnostics.logs.headings import Quantity, plain, unit_named

NO_READING, UNREADABLE = nan, inf
OVERLOAD = 1e20
"""Bench meters write 9.9e37 for it."""
_NO_READING = re.compile(r"\D*|#.*|-?0\.?l\b.*", re.IGNORECASE)  # unavailable, #DIV/0!, 0.L
_SPACES = re.compile(r"(?<=\d)[\s'’](?=\d{3}(?!\d))")
_GROUPED = {
    mark: re.compile(rf"[-+]?[1-9]\d{{0,2}}(\{mark}\d{{3}})+(\{decimal}\d*)?", re.ASCII)
    for mark, decimal in (".,", ",.")
}


def thousands_mark(texts: Iterable[str]) -> str | None:
    """The mark that the texts do not use for decimals, if they show it. It settles what "1,234" means."""
    numbers = (re.fullmatch(r"[-+−]?\d*([.,])\d+", _split_unit(text)[0]) for text in set(texts))
    decimals = {found[1] for found in numbers if found and not _GROUPED[found[1]].fullmatch(found[0])}
    return {".": ",", ",": "."}.get("".join(decimals))


def column_mark(
    quantity: Quantity, size: float, texts: Sequence[str], usual: str | None, notes: list[str]
) -> str | None:
    """A column's thousands mark. `usual` is the whole log's, but one column may have a format of its own."""
    if own := thousands_mark(texts):
        return own
    numbers = [number for number, _ in map(_split_unit, texts) if re.fullmatch(r"[-+]?[\d.,]+", number)]
    doubtful = next((number for number in numbers if re.fullmatch(r"[-+]?\d+[.,]\d{3}", number)), None)
    reaches_thousands = quantity == "time" or size < 1
    if not (doubtful and reaches_thousands) or (mark := doubtful[-4]) == usual:
        return usual
    # A format with three decimals gives every cell one mark, and no pack has just a few millivolts.
    is_whole = quantity == "volts" or any(number.count(mark) != 1 for number in numbers)
    thousands = mark if is_whole else usual
    notes.append(
        f"In the column of {quantity}, the mark in {doubtful!r} may be for thousands or for decimals. "
        f"It is read as {_parse_digits(doubtful, thousands):g}. If that is wrong, save the column with "
        "no thousands marks, and with two or four decimals."
    )
    return thousands


def number_reader(quantity: Quantity, size: float, thousands: str | None) -> Callable[[str, str], float]:
    """It gives seconds, volts or amps from a cell and its unit's cell. `size` is the column's unit."""

    @lru_cache(4096)
    def read(text: str, unit_text: str) -> float:
        if not (unit_text or (thousands and thousands in text)):
            try:  # Nearly all logs hold nothing but plain numbers, and the rest is ten times as slow.
                value = float(text.replace(",", "."))
                return value * size if abs(value) < OVERLOAD else NO_READING
            except ValueError:
                pass
        if _NO_READING.fullmatch(text.strip()):
            return NO_READING
        digits, own_unit = _split_unit(text)
        number, unit = _parse_digits(digits, thousands), unit_named(own_unit or unit_text)
        if number is None or (own_unit and not unit):
            return UNREADABLE
        if abs(number) >= OVERLOAD or (unit.quantity != quantity if unit else unit_text.strip()):
            return NO_READING
        return number * (unit.size if unit else size)

    return read


def _parse_digits(digits: str, thousands: str | None) -> float | None:
    digits = _SPACES.sub("", digits).replace("−", "-")
    if len(marks := re.findall("[.,]", digits)) > 1:
        thousands = marks[0]
    if thousands and _GROUPED[thousands].fullmatch(digits):
        digits = digits.replace(thousands, "")
    try:
        return float(digits.replace(",", "."))
    except ValueError:
        return None


def _split_unit(text: str) -> tuple[str, str]:
    """Parts "250 mA" into its number and its unit."""
    text = plain(text)
    number = text.rstrip(ascii_letters + "μ ")
    return number, text[len(number) :]
