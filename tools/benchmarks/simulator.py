"""Measures the simulated table: python -m tools.benchmarks.simulator [PICTURE]."""

import sys
import time
from collections.abc import Callable

import cv2

from sharkboard.simulator.table import SimulatedTable

RATE = 15


def play(seed: int, look: Callable[[SimulatedTable], object]) -> int:
    """Gives the number of steps that the game took."""
    table, steps = SimulatedTable(seed, own_dice=True), 0
    table.step(0)
    table.switch(True)
    while not table.verdict():
        steps += 1
        table.step(steps / RATE)
        look(table)
    return steps


def save_picture(path: str) -> None:
    table = SimulatedTable(3, own_dice=True)
    table.step(0)
    table.switch(True)
    while not (sighting := table.sighting()).dice or not table.eaten:
        table.step(sighting.t + 1 / RATE)
    cv2.imwrite(path, table.frame().image)


def main() -> None:
    cv2.setNumThreads(1)
    for name, look, games in (("undrawn", SimulatedTable.sighting, 200), ("drawn", SimulatedTable.frame, 4)):
        began = time.process_time()
        steps = sum(play(seed, look) for seed in range(games))
        seconds = time.process_time() - began
        print(
            f"{name}: {1000 * seconds / steps:.2f} ms a step, {seconds / games:.3f} s a game, "
            f"{steps / RATE / seconds:.0f} times as fast as play"
        )
    for path in sys.argv[1:]:
        save_picture(path)


if __name__ == "__main__":
    main()
