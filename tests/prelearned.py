"""Has each table, simulated or filmed, learned only once in a test run, since that takes seconds of CPU time.

COMMAND is `sharkboard` with that in place.
"""

import fcntl
import io
import os
import pickle
import sys
from contextlib import redirect_stdout
from functools import cache, partial
from pathlib import Path

FOLDER_VARIABLE = "SHARKBOARD_TEST_CALIBRATIONS"
CODE = f"import sys; sys.path.append({str(Path(__file__).parents[1])!r}); import {__name__} as it; it.main()"
COMMAND = [sys.executable, "-c", CODE]


def install():
    """Does nothing outside a test run."""
    from sharkboard.simulator import rig

    if FOLDER_VARIABLE in os.environ:
        rig.learn_table = cache(partial(_once, rig.learn_table))


def main():
    from sharkboard.cli.main import main as sharkboard

    sys.argv[0] = "sharkboard"
    simulates = sys.argv[1:2] in (["daemon"], ["play"]) and "--simulate" in sys.argv
    if simulates or sys.argv[1:2] == ["demo"]:
        install()
    sharkboard()


def calibration_file(table):
    """What `sharkboard calibrate` learns, unaided, from a folder of the shared footage."""
    from sharkboard.cli.calibrate import calibrate

    path = Path(os.environ[FOLDER_VARIABLE], f"{table.name}.json")
    with path.with_suffix(".lock").open("a") as lock, redirect_stdout(io.StringIO()):
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not path.exists():
            calibrate(video=table / "setup.mp4", out=path)
    return path


def _once(learn, *table):
    with Path(os.environ[FOLDER_VARIABLE], repr(table)).open("a+b") as file:
        fcntl.flock(file, fcntl.LOCK_EX)
        if not file.seek(0, os.SEEK_END):
            file.write(pickle.dumps(learn(*table)))
        file.seek(0)
        return pickle.load(file)
