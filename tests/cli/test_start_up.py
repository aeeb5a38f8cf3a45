"""What the quick commands may import. `make bench` has their times."""

import subprocess
import sys

import pytest

from tests.cli.test_play import run, state  # noqa: F401

pytestmark = pytest.mark.process

HEAVY = {"numpy", "cv2", "pydantic", "rich", "av", "starlette"}
LIST_IMPORTS = """
import atexit, sys
atexit.register(lambda: print(*sys.modules))
from sharkboard.cli.main import main
main()
"""


@pytest.mark.parametrize(
    ("command", "unwanted"),
    [
        ("stop", HEAVY | {"typer"}),
        ("motor stop", {"typer"}),
        ("pause", HEAVY),
        ("pair", HEAVY),
        ("--help", HEAVY),
    ],
)
def test_a_quick_command_imports_nothing_heavy(command, unwanted):
    done = subprocess.run(
        [sys.executable, "-c", LIST_IMPORTS, *command.split()], capture_output=True, text=True
    )
    imported = set(done.stdout.splitlines()[-1].split())
    assert "sharkboard.cli.main" in imported
    assert not imported & unwanted


@pytest.mark.parametrize(("words", "listed"), [((), "calibrate"), (("voice",), "install")])
def test_without_a_command_the_choices_are_listed(words, listed):
    done = run(*words)
    assert done.returncode == 2
    assert [line for line in done.stderr.splitlines() if line.split()[:1] == [listed]]
