"""Copies tables as another camera would have recorded them, to OUT/<transform>/<table>."""

import argparse
import shutil
import subprocess
from collections.abc import Iterable
from pathlib import Path

from tools.footage.ffmpeg import FFMPEG, H264, require_ffmpeg

FILTERS = {
    "mirrored": "hflip",
    "turned": "transpose=clock",
    "480-lines": "scale=-2:480:flags=area",
    "half-rate": "framestep=2",
}


def transform_table(table: Path, out: Path, transforms: Iterable[str]) -> None:
    """No transform moves anything in time, so the truth is copied as it is."""
    folders = {name: out / name / table.name for name in transforms}
    for folder in folders.values():
        folder.mkdir(parents=True, exist_ok=True)
    for video in sorted(table.glob("*.mp4")):
        command: list[str | Path] = [*FFMPEG, "-threads", "1", "-i", video.absolute()]
        for name, folder in folders.items():
            command += ["-vf", FILTERS[name], *H264, folder.absolute() / video.name]
        subprocess.run(command, check=True)
    for folder in folders.values():
        for facts in table.glob("*.json"):
            shutil.copyfile(facts, folder / facts.name)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("out", type=Path, metavar="OUT")
    parser.add_argument("tables", type=Path, nargs="+", metavar="TABLE", help="a folder with table.json")
    parser.add_argument("--only", action="append", choices=FILTERS, help="may be repeated (default: all)")
    args = parser.parse_args()
    for table in args.tables:
        if not (table / "table.json").is_file():
            parser.error(f"{table} holds no table.json")
    require_ffmpeg()
    for table in args.tables:
        transform_table(table.resolve(), args.out, args.only or FILTERS)
        print(table, flush=True)


if __name__ == "__main__":
    main()
