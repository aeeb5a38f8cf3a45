"""`calibrated.py TABLE ARGUMENTS` is `sharkboard ARGUMENTS`, but `calibrate` gives the table's board.json.

With it score.py judges a report's game by the calibration that it was played with.
"""

import os
import shutil
import sys
from pathlib import Path

if __name__ == "__main__":
    table, *arguments = sys.argv[1:]
    if arguments[0] == "calibrate":
        shutil.copyfile(Path(table, "board.json"), arguments[arguments.index("--out") + 1])
    else:
        os.execv(program := str(Path(sys.executable).with_name("sharkboard")), [program, *arguments])
