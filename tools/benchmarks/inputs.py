"""Makes the benchmark's inputs: `python -m tools.benchmarks.inputs FOLDER TIMES`, at TIMES the usual size.

FOLDER is the state folder of a simulating daemon that has played one game.
"""

import sys
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from random import Random
from uuid import uuid4

import av

from sharkboard.game.record import GameRecord
from sharkboard.history.store import Store
from sharkboard.protocol.paths import SIMULATED
from sharkboard.simulator.table import SimulatedTable
from sharkvision.frame import Frame
from sharkvision.sources.clip import ClipWriter

FRAME_RATE = 15
USUAL_GAMES = 500
USUAL_LOG_ROWS = 25_000  # one a second, for the life of a pack
SEED = 7


def game_frames(table: SimulatedTable) -> Iterator[Frame]:
    """From a second before the shark is switched on until three after the last bite."""
    step, last_step = 0, sys.maxsize
    while step < last_step:
        table.step(step / FRAME_RATE)
        if step == FRAME_RATE:
            table.switch(True)
        if table.verdict():
            last_step = min(last_step, step + 3 * FRAME_RATE)
        yield table.frame()
        step += 1


def write_film(path: Path, frames: Iterator[Frame]) -> None:
    with closing(ClipWriter(path, next(frames), FRAME_RATE)) as film:
        for frame in frames:
            film.write(frame)


def repeat_film(source: Path, target: Path, times: int) -> None:
    with av.open(source) as reading, av.open(target, "w") as writing:
        stream = writing.add_stream_from_template(reading.streams.video[0])
        length = reading.streams.video[0].duration or 0
        for turn in range(times):
            reading.seek(0)
            for packet in reading.demux(video=0):
                if packet.pts is not None:
                    packet.pts = packet.dts = packet.pts + turn * length
                    packet.stream = stream
                    writing.mux(packet)


def make_films(folder: Path, times: int) -> None:
    """A larger film is the usual one over and over."""
    table = SimulatedTable(SEED, own_dice=True)
    for name, frames in (("setup", table.setup_frames()), ("game", game_frames(table))):
        if not (once := folder / f"{name}-once.mp4").exists():
            write_film(once, frames)
        repeat_film(once, folder / f"{name}.mp4", times)


def fill_history(store: Store, games: int) -> None:
    """With copies of the game that was played."""
    events = store.record(1).events
    for _ in range(games - store.last_number()):
        store.save(GameRecord(uuid4().hex, events))


def write_log(path: Path, rows: int) -> None:
    """A pack that runs down. A longer log has its readings closer together."""
    noise = Random(SEED)
    with path.open("w") as log:
        log.write("seconds,volts,amps\n")
        for row in range(rows):
            used = row / rows
            volts = 3.0 - 0.6 * used - 0.6 * used**12 + noise.gauss(0, 0.005)
            log.write(f"{used * USUAL_LOG_ROWS:.1f},{volts:.3f},{noise.gauss(0.25, 0.01):.3f}\n")


if __name__ == "__main__":
    state, size = Path(sys.argv[1]), int(sys.argv[2])
    make_films(state, size)
    fill_history(Store(state / SIMULATED), size * USUAL_GAMES)
    write_log(state / "log.csv", size * USUAL_LOG_ROWS)
