"""What may go into a report. Numbers name nobody; a text goes in only if its field is listed here."""

from collections.abc import Collection, Mapping
from dataclasses import asdict
from typing import Any

from sharkboard.power.diagnosis import Finding

EVENTS = {
    *("start", "roll", "moved", "reminder", "called_again", "doubt", "eaten", "spared", "notice", "setup"),
    *("winner", "draw", "lasted", "withdrawn", "reopened", "paused", "resumed", "stopped"),
}
# In those events, these hold only colours or Sharkboard's own words.
EVENT_TEXTS = ("event", "fish", "colours", "called", "between", "team", "by", "why", "reason", "kind", "step")
OPTION_TEXTS = ("game", "head_start", "small", "dice", "faces", "pace")
# The others speak of files, hosts, cameras and speakers, which are often named after their owners.
WORDED_PARTS = ("gpio", "meter", "pack", "motor", "supply")


def listed_event(event: Mapping[str, Any]) -> dict[str, Any] | None:
    if event["event"] not in EVENTS:
        return None
    figures = _listed(event.get("figures", {}), ())
    undated = {key: value for key, value in event.items() if key != "at"}
    return _listed(undated, EVENT_TEXTS) | ({"figures": figures} if figures else {})


def listed_options(options: Mapping[str, Any]) -> dict[str, Any]:
    return _listed(options, OPTION_TEXTS)


def listed_finding(finding: Finding) -> dict[str, Any]:
    worded = finding.part in WORDED_PARTS and "/" not in finding.text
    return _listed(asdict(finding), ("part", "verdict", "fault", *["text"] * worded))


def _listed(fields: Mapping[str, Any], texts: Collection[str]) -> dict[str, Any]:
    return {key: value for key, value in fields.items() if key in texts or isinstance(value, int | float)}
