"""The API's reference says what the code does: no more and no less."""

import re
from pathlib import Path

import pytest

from sharkboard.api import commands, games, power, readings
from sharkboard.protocol import requests
from sharkboard.protocol.options import Options, Play
from tests.daemon.night import night

REFERENCE = (Path(__file__).parents[2] / "docs/internals/api-reference.md").read_text(encoding="utf-8")
ENDPOINTS = commands.endpoints | readings.endpoints | games.endpoints | power.endpoints
CHECKED_BY_THE_HANDLER = {
    "play": Play.model_fields.keys() - Options.model_fields.keys(),
    "setup": requests.SetupAction.model_fields,
    "correct": requests.Correction.model_fields,
}
ATTENDED = {"attended", "terminal"}  # explained once, under `attend`


def rows(*headings):
    """The whole row for each name in a first column. Its query is left out."""
    sections = (re.search(rf"(?ms)^#+ {heading}\n(.*?)(?=^#|\Z)", REFERENCE)[1] for heading in headings)
    return {
        name: row
        for row in re.findall(r"(?m)^\| `.*", "".join(sections))
        for name in re.findall(r"`([^`?]+)[^`]*`", row.split(" | ")[0])
    }


def listed_name(name, endpoint):
    path = endpoint.path.replace(":int", "")
    return {None: name, "PUT": f"PUT {path}"}.get(endpoint.method, path)


def test_the_commands_and_readings_are_those_of_the_code():
    def served(method):
        return {listed_name(name, one) for name, one in ENDPOINTS.items() if one.method == method}

    assert rows("Commands", "Being the speaker").keys() == served("POST")
    assert rows("Readings").keys() - {"GET"} == served("GET") | {"events", "phones"}
    assert rows("Other routes").keys() >= served("PUT")
    assert rows("The local socket").keys() >= served(None)


@pytest.mark.parametrize("name", ENDPOINTS)
def test_every_argument_stands_in_its_row(name):
    every_row = rows("Commands", "Being the speaker", "Readings", "Other routes", "The local socket")
    arguments = {*ENDPOINTS[name].arguments.model_fields, *CHECKED_BY_THE_HANDLER.get(name, ())}
    row = every_row[listed_name(name, ENDPOINTS[name])]
    assert arguments - (set() if name == "attend" else ATTENDED) <= set(re.findall(r"\w+", row))


def test_the_fields_of_the_status_are_those_of_the_code():
    with night() as table:
        assert rows("Status").keys() == table.status.keys()
