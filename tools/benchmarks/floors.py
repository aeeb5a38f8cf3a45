"""The least that Python could do for each job: `python -m tools.benchmarks.floors NAME`, in the state folder.

Each floor imports only what it needs, since importing is part of every command's cost.
"""

import sys

HISTORY = "simulated/history.sqlite"


def libraries() -> None:
    """What a daemon cannot do without."""
    import cv2  # noqa: F401
    import pydantic.main  # noqa: F401
    import starlette.applications  # noqa: F401
    import uvicorn  # noqa: F401


def decode(film: str) -> None:
    import cv2

    capture = cv2.VideoCapture(film)
    while capture.read()[0]:
        pass


def read_games() -> None:
    import json
    import sqlite3

    for (events,) in sqlite3.connect(HISTORY).execute("SELECT events FROM games"):
        json.loads(events)


def zip_up(file: str) -> None:
    import zipfile

    with zipfile.ZipFile("floor.zip", "w") as archive:
        archive.write(file)


def encode(film: str) -> None:
    """Reads a film and writes it again as H.264."""
    import av

    with av.open(film) as reading, av.open("floor.mp4", "w") as writing:
        source = reading.streams.video[0]
        stream = writing.add_stream("libx264", source.average_rate, {"preset": "superfast", "threads": "1"})
        stream.width, stream.height = source.width, source.height
        for frame in (*reading.decode(source), None):
            writing.mux(stream.encode(frame))


def read_csv(file: str) -> None:
    import csv
    from pathlib import Path

    with Path(file).open() as lines:
        next(lines)
        for row in csv.reader(lines):
            list(map(float, row))


if __name__ == "__main__":
    globals()[sys.argv[1]](*sys.argv[2:])
