"""Runs vision over the games of some tables, and keeps its measurements for `fit` and `judge`."""

import argparse
import json
import sys
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path

import cv2

from sharkvision.calibration import load_calibration, save_calibration
from sharkvision.frame import Array, Frame
from sharkvision.learning import SetupError, calibrate
from sharkvision.learning.keyframes import PER_SECOND
from sharkvision.observer import MAX_FRAME_RATE, Observer
from sharkvision.sources.video import VideoFile
from tools.referee.recordings import Recording

CAMERAS: dict[str, Callable[[Array], Array]] = {
    "as-filmed": lambda image: image,
    "mirrored": lambda image: cv2.flip(image, 1),
    "turned-and-dim": lambda image: cv2.rotate(image, cv2.ROTATE_90_CLOCKWISE) // 2,
    "small": lambda image: cv2.resize(image, None, fx=0.75, fy=0.75),
}
"""Each makes other mistakes of measurement in the same games, so they give a fit more to learn from."""


def record_table(table: Path, camera: str, calibrations: Path, out: Path) -> None:
    suffix = "" if camera == "as-filmed" else f"-{camera}"
    calibration_file = calibrations / f"{table.name}{suffix}.json"

    def frames(film: Path, rate: float) -> Iterator[Frame]:
        return (Frame(each.t, CAMERAS[camera](each.image)) for each in VideoFile(film).frames(rate))

    if not calibration_file.exists():
        save_calibration(calibrate(frames(table / "setup.mp4", PER_SECOND), None, None), calibration_file)
    calibration = replace(load_calibration(calibration_file), dice=None)
    for path in sorted(table.glob("game*.json")):
        observer = Observer(calibration)
        sightings = [observer.see(frame) for frame in frames(path.with_suffix(".mp4"), MAX_FRAME_RATE)]
        truth = json.loads(path.read_text())
        Recording(table.name, path.stem + suffix, calibration.track, truth, sightings).save(out)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("out", type=Path, metavar="OUT")
    parser.add_argument("tables", type=Path, nargs="+", metavar="TABLE", help="a folder with films and truth")
    parser.add_argument(
        "--calibrations", type=Path, help="where TABLE.json is, or is to be kept (default: OUT)"
    )
    parser.add_argument("--camera", choices=CAMERAS, default="as-filmed", help="changes every picture")
    args = parser.parse_args()
    cv2.setNumThreads(1)
    args.out.mkdir(parents=True, exist_ok=True)
    for table in args.tables:
        try:
            record_table(table, args.camera, args.calibrations or args.out, args.out)
        except SetupError as error:
            print(f"{table.name} was not learned: {error}", file=sys.stderr)


if __name__ == "__main__":
    main()
