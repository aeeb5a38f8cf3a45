import json
import os
import subprocess
from pathlib import Path

import pytest

from sharkboard.cli.output import check_output_file, print_json
from sharkboard.protocol.errors import SharkboardError
from tests.prelearned import COMMAND


def test_json_is_one_line_that_says_whether_the_table_is_simulated(capsys):
    print_json({"name": "two\nlines"}, simulated=True)
    (line,) = capsys.readouterr().out.splitlines()
    assert json.loads(line) == {"name": "two\nlines", "simulated": True}


def test_a_file_is_replaced_only_by_force(tmp_path):
    path = tmp_path / "saved.csv"
    check_output_file(path, force=False)
    path.touch()
    check_output_file(path, force=True)
    with pytest.raises(SharkboardError, match="--force"):
        check_output_file(path, force=False)


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        (".", "is a folder"),
        ("missing/a.csv", "no folder"),
        ("pipe", "no plain file"),
        ("x" * 300, "too long"),
    ],
    ids=["folder", "missing folder", "pipe", "long name"],
)
def test_force_replaces_nothing_but_a_plain_file(tmp_path, name, cause):
    os.mkfifo(tmp_path / "pipe")
    with pytest.raises(SharkboardError, match=cause):
        check_output_file(tmp_path / name, force=True)


@pytest.mark.process
@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a device that is always full")
@pytest.mark.parametrize("words", ["history", "history --json", "history --export csv"])
def test_output_to_a_full_disk_fails_in_one_line(words, monkeypatch, tmp_path):
    monkeypatch.setenv("SHARKBOARD_STATE", str(tmp_path))
    monkeypatch.delenv("PYTHONUNBUFFERED", raising=False)
    with Path("/dev/full").open("w") as full:
        done = subprocess.run([*COMMAND, *words.split()], stdout=full, stderr=subprocess.PIPE, text=True)
    complaint = "sharkboard: The output is cut short (No space left on device). Free some space.\n"
    assert (done.returncode, done.stderr) == (1, complaint)


@pytest.mark.process
@pytest.mark.parametrize("words", ["motor stop", "history"])
def test_output_that_nobody_reads_any_more_ends_the_command_quietly(words, monkeypatch, tmp_path):
    (tmp_path / "settings.toml").write_text("version = 1\n")
    monkeypatch.setenv("SHARKBOARD_SETTINGS", str(tmp_path / "settings.toml"))
    monkeypatch.setenv("SHARKBOARD_STATE", str(tmp_path))
    monkeypatch.delenv("PYTHONUNBUFFERED", raising=False)
    reading, writing = os.pipe()
    os.close(reading)
    with os.fdopen(writing, "w") as pipe:
        done = subprocess.run([*COMMAND, *words.split()], stdout=pipe, stderr=subprocess.PIPE, text=True)
    assert (done.returncode, done.stderr) == (1, "")
