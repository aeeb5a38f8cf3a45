"""Puts a report through `sharkboard referee`, and through the footage's score.py as a table."""

import json
import subprocess
import sys
import tempfile
from pathlib import Path

from sharkboard.reports.reader import Report
from tools.reports.table import make_table, score_arguments

SCORE = Path(__file__).resolve().parents[3] / "shared/footage/score.py"


def refereed(report):
    """The fish that the referee calls eaten, in order."""
    command = [Path(sys.executable).with_name("sharkboard"), "referee", report, "--json"]
    lines = subprocess.run(command, capture_output=True, text=True, check=True).stdout.splitlines()
    return [event["fish"] for event in map(json.loads, lines) if event["event"] == "eaten"]


def faults_in_score(report):
    with tempfile.TemporaryDirectory() as folder:
        make_table(Report(report), table := Path(folder, "table"))
        command = [sys.executable, SCORE, *score_arguments(table)]
        done = subprocess.run(command, capture_output=True, text=True)
    faults = [line.strip() for line in done.stdout.splitlines() if line.startswith(" ")][1:]  # after "WRONG"
    return faults + done.stderr.splitlines()
