"""What a heading or a unit means, in English or Danish."""

import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache
from typing import Literal, NamedTuple

Quantity = Literal["time", "volts", "amps"]
Role = Literal["time", "volts", "amps", "date", "value", "unit", "amps_unit", "sensor"]


class Unit(NamedTuple):
    quantity: Quantity
    size: float
    """In seconds, volts or amps."""


UNITS = {
    word: unit
    for unit, words in {
        Unit("time", 1e-6): "μs us micros microseconds",
        Unit("time", 1e-3): "ms msec millis millisecond milliseconds millisekunder",
        Unit("time", 1): "s sec secs second seconds sek sekund sekunder",
        Unit("time", 60): "min mins minute minutes minut minutter",
        Unit("time", 3600): "h hr hrs hour hours timer",
        Unit("time", 86400): "days dage",
        Unit("volts", 1e-3): "mv mvdc millivolt millivolts",
        Unit("volts", 1): "v vdc dcv volt volts",
        Unit("amps", 1e-6): "μa ua microamps",
        Unit("amps", 1e-3): "ma madc dcma milliamp milliamps milliampere milliamperes",
        Unit("amps", 1): "a dca amp amps ampere amperes",
    }.items()
    for word in words.split()
}
# In this order, since "current time" is a time.
_NAMES: dict[Role, re.Pattern[str]] = {
    "time": re.compile(
        r"(up|run|date|unix)?time(stamp)?|\w*tid|tid(spunkt|sstempel)|klokke(n|slæt)|kl|elapsed|epoch|unix"
        r"|changed|updated|created|duration|varighed|t|ts"
    ),
    "date": re.compile("date|dato"),
    "volts": re.compile(r"\w*voltage|\w*sp(æ|ae)nding|[uv](bat+|bus|pack)|u"),
    "amps": re.compile(r"current|amperage|\w*str(ø|oe)m(styrke)?|i(bat+|load|motor)?"),
    "value": re.compile("state|value|reading|measurement|værdi|måleværdi|måling|tilstand"),
    "unit": re.compile("units?|enhed"),
    "sensor": re.compile("entity"),
}
_GLUED = re.compile(r"(seconds|millis|volts|voltage|amps|current|time)(m?[sva])\b")
_DATED = re.compile(r"\d[\d./-]{5}")  # The T of 2024-01-01T20:00 names no column of times.
_OF_THE_PACK = re.compile(r"batt?(ery|eri)?|pack|pakke|bus|dc|last|id|hh|mm|ss")
_NOT_OF_THE_PACK = re.compile(r"shunt\w*|drop|limit|range|ref|set|setpoint|cutoff|zone|hours?|[mμ]?[aw]h")
_PLAINEST = re.compile("(milli)?(seconds|volts|amps)|millis|voltage|current")


class Column(NamedTuple):
    role: Role
    place: int
    name: str = ""
    size: float | None = None
    """Of its unit, if it states one."""
    rank: int = 0
    """Of two columns for one role, the higher is meant."""


def candidates(names: Sequence[str]) -> list[Column]:
    """A header's columns that could have a role, the likeliest first."""
    found = filter(None, (read_heading(name, place) for place, name in enumerate(names)))
    return sorted(found, key=lambda column: -column.rank)


def columns_of(names: Sequence[str]) -> dict[Role, Column]:
    """The column for each role that the header has."""
    found = candidates(names)
    best = {column.role: column for column in reversed(found)}
    if "volts" not in best and "value" in best:
        best["volts"] = best.pop("value")
    if "time" not in best and "date" in best:
        best["time"] = best.pop("date")
    if sum(column.role == "amps" for column in found) > 1 and best["amps"].rank <= 1:
        del best["amps"]  # Such as two motors'. The log can be read without.
    best.pop("value", None)
    # A column of units belongs to the column before it or, in a log of volts alone, to those.
    units = {column.place - 1: column for column in found if column.role == "unit"}
    if "amps" in best:
        best.pop("unit", None)
        if unit := units.get(best["amps"].place):
            best["amps_unit"] = unit
    if "volts" in best and (unit := units.get(best["volts"].place)):
        best["unit"] = unit
    return best


def plain(text: str) -> str:
    """Without padding, invisible characters, and a spreadsheet's apostrophe before a number."""
    return unicodedata.normalize("NFKC", text).replace("\u200b", "").strip(" \t'")


@lru_cache(256)
def unit_named(text: str) -> Unit | None:
    return UNITS.get(re.sub(r"[\s()\[\]]|(?<=\s)dc$|^dc(?=\s)", "", plain(text).lower()))


@lru_cache(256)
def read_heading(text: str, place: int = 0) -> Column | None:
    apart = re.sub(r"(?<=[a-z]{2})(?=[A-Z][a-z])", " ", plain(text)).lower()  # BusVoltage, but not mV.
    words = re.findall(r"[^\W\d_]+", _GLUED.sub(r"\1 \2", apart))
    if not 0 < len(words) <= 6 or _DATED.match(text):
        return None
    named = next((role for role, name in _NAMES.items() if _is_named(words, name)), None)
    units = [UNITS[word] for word in words if word in UNITS]
    if named == "value" and units and units[-1].quantity != "time":  # Value (mV)
        named = None
    role = named or (units[-1].quantity if units else None)
    others = [word for word in words if not _belongs(word, role)]
    if role is None or any(map(_NOT_OF_THE_PACK.fullmatch, others)):
        return None
    if not named and others and not _ends_in_a_unit(apart, words):
        return None
    sizes = [unit.size for unit in units if unit.quantity == role]
    size = min(sizes, default=None)  # Volts (mV)
    return Column(role, place, text, size, _rank(words, others, named is not None, size is not None))


def _is_named(words: list[str], name: re.Pattern[str]) -> bool:
    """A lone letter names a quantity only at the start, as in "U (V)": in Danish, "i" is also "in"."""
    return any(name.fullmatch(word) and (len(word) > 1 or word is words[0]) for word in words)


def _belongs(word: str, role: Role | None) -> bool:
    if word in UNITS:
        return UNITS[word].quantity == role
    names: tuple[Role | None, ...] = (role, "date") if role == "time" else (role,)
    return bool(_OF_THE_PACK.fullmatch(word)) or any(name and _NAMES[name].fullmatch(word) for name in names)


def _ends_in_a_unit(text: str, words: list[str]) -> bool:
    """True of "Motor (A)" and "Motor amps", but not of "Channel A" or "Speed (m/s)"."""
    return words[-1] in UNITS and (len(words[-1]) > 1 or bool(re.search(r"[(\[_]\w[)\]]?$", text)))


def _rank(words: list[str], others: list[str], named: bool, has_unit: bool) -> int:
    """A bare "volts" beats "U (V)", which beats "vbat", which beats "Cell 1 voltage"."""
    if _PLAINEST.fullmatch(words[0]) and len(words) <= 2 and not others:
        return 6
    if others or words in (["min"], ["t"], ["i"], ["a"], ["h"]):
        return 1 if named else 0
    return 3 + has_unit
