"""Short runs of the two commands. Each changes its process's limits or forks, so each gets one of its own."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

from tests.soak.table import MISHAPS

pytestmark = pytest.mark.process


def run(*command):
    done = subprocess.run(
        [sys.executable, "-m", *command],
        cwd=Path(__file__).parents[2],
        capture_output=True,
        text=True,
        timeout=600,
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return [json.loads(line) for line in done.stdout.splitlines()]


def test_games_with_random_faults_end_without_a_loose_motor_or_a_leak():
    builds = run("tests.soak.games", "--games=30")
    assert {part for build in builds for part in build["mishaps"]} == set(MISHAPS)
    assert all(build["visits"] for build in builds)


def test_kills_leave_every_file_readable_and_every_finished_game_in_the_history():
    assert run("tests.soak.kills", "--kills=10")[0]["kills"] == 10
