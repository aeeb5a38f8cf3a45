"""Has each simulated table learned only once in a test run. COMMAND is `sharkboard` with that in place.

Learning takes five seconds of CPU time, at the start of every process that simulates a camera.
"""

import fcntl
import os
import pickle
import sys
from functools import cache, partial
from pathlib import Path

FOLDER_VARIABLE = "SHARKBOARD_TEST_CALIBRATIONS"
CODE = f"import sys; sys.path.append({str(Path(__file__).parents[1])!r}); import {__name__} as it; it.main()"
COMMAND = [sys.executable, "-c", CODE]


def install():
    from sharkboard.simulator import rig

    rig.learn_table = cache(partial(_once, rig.learn_table))


def main():
    from sharkboard.cli.main import main as sharkboard

    sys.argv[0] = "sharkboard"
    if sys.argv[1:2] in (["daemon"], ["play"]) and "--simulate" in sys.argv and FOLDER_VARIABLE in os.environ:
        install()
    sharkboard()


def _once(learn, *table):
    with Path(os.environ[FOLDER_VARIABLE], repr(table)).open("a+b") as file:
        fcntl.flock(file, fcntl.LOCK_EX)
        if not file.seek(0, os.SEEK_END):
            file.write(pickle.dumps(learn(*table)))
        file.seek(0)
        return pickle.load(file)
