"""Measures how soon a failing ribbon camera is noticed and regained, with the stand-in for rpicam-vid."""

import os
import tempfile
import time
from pathlib import Path

from sharkvision.sources.camera import open_camera
from tests.vision.sources.fixtures import eventually
from tests.vision.sources.rpicam_stand_in import StandIn

TRIALS = 5


def seconds_until(condition):
    began = time.monotonic()
    eventually(condition)
    return time.monotonic() - began


def main():
    with tempfile.TemporaryDirectory() as folder:
        os.environ["PATH"], rpicam = folder, StandIn(Path(folder))
        with open_camera("ribbon") as camera:
            for fault in ("stalled", "frozen", "absent", "torn"):
                noticed, regained = [], []
                for _ in range(TRIALS):
                    rpicam.set(fault)
                    noticed.append(seconds_until(camera.trouble))
                    rpicam.set("running")
                    regained.append(seconds_until(lambda: not camera.trouble()))
                print(f"{fault}: noticed within {max(noticed):.2f} s, regained within {max(regained):.2f} s")


if __name__ == "__main__":
    main()
