"""Files as version 1 wrote them. Every later release must open them, so they are never written again."""

import shutil
from contextlib import closing
from pathlib import Path

import pytest

from sharkboard.devices.power_file import PowerFile
from tests.daemon.night import night

PLACES = {
    "history-1.sqlite": "history.sqlite",
    "choices-1.json": "choices.json",
    "word-1.wav": "words/v1/da/red.wav",
    "power-1.json": "power.json",
}


@pytest.fixture
def state(tmp_path):
    for sample, place in PLACES.items():
        (tmp_path / place).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(Path(__file__).with_name(sample), tmp_path / place)
    return tmp_path


def test_history_choices_and_words(state):
    with night(folder=state) as table:
        status, game = table.status, table.ask("game", id=1)
        assert status["problems"] == []
        assert (status["pace"], status["choices"]["names"]) == ("gentle", {"red": "Åse"})
        assert (game["names"][game["winner"]], game["events"][-1]["event"]) == ("=1+1", "winner")
        assert table.fetch("replay_frame", id=1, bite=0, frame=1).startswith(b"\xff\xd8")
        assert [word["key"] for word in table.ask("words")["words"] if word["recorded"]] == ["red"]


def test_the_power_history(state):
    with closing(PowerFile(state)) as file:
        assert file.problem is None
        assert 2.5 < file.value.curve[0].volts < 3.2
        assert file.value.runs[0].amps == pytest.approx(0.2, abs=0.03)
