"""Runs vision over the games of some tables, and keeps its measurements for `fit` and `judge`."""

import argparse
import json
import sys
from dataclasses import replace
from pathlib import Path

import cv2

from sharkvision.calibration import load_calibration, save_calibration
from sharkvision.learning import SetupError, calibrate
from sharkvision.learning.keyframes import PER_SECOND
from sharkvision.observer import MAX_FRAME_RATE, Observer
from sharkvision.sources.video import VideoFile
from tools.referee.recordings import Recording


def record_table(table: Path, calibration_file: Path, out: Path) -> None:
    if not calibration_file.exists():
        save_calibration(
            calibrate(VideoFile(table / "setup.mp4").frames(PER_SECOND), None, None), calibration_file
        )
    calibration = replace(load_calibration(calibration_file), dice=None)
    for path in sorted(table.glob("game*.json")):
        observer = Observer(calibration)
        sightings = [
            observer.see(frame) for frame in VideoFile(path.with_suffix(".mp4")).frames(MAX_FRAME_RATE)
        ]
        Recording(table.name, path.stem, calibration.track, json.loads(path.read_text()), sightings).save(out)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("out", type=Path, metavar="OUT")
    parser.add_argument("tables", type=Path, nargs="+", metavar="TABLE", help="a folder with films and truth")
    parser.add_argument(
        "--calibrations", type=Path, help="where TABLE.json is, or is to be kept (default: OUT)"
    )
    args = parser.parse_args()
    cv2.setNumThreads(1)
    args.out.mkdir(parents=True, exist_ok=True)
    for table in args.tables:
        try:
            record_table(table, (args.calibrations or args.out) / f"{table.name}.json", args.out)
        except SetupError as error:
            print(f"{table.name} was not learned: {error}", file=sys.stderr)


if __name__ == "__main__":
    main()
