"""Voltage curves for the terminal."""

import shutil
from bisect import bisect_left
from collections.abc import Mapping, Sequence

ROWS = 12
MARGIN = 8
Curve = Sequence[Sequence[float]]
"""Seconds and volts, in order of time."""


def plot_volts(curves: Mapping[str, Curve]) -> str:
    """Each curve is drawn with its key, which is one character, and over those before it."""
    points = [point for curve in curves.values() for point in curve]
    if not points:
        return ""
    columns = max(shutil.get_terminal_size().columns - MARGIN, 16)
    first, last = min(t for t, _ in points), max(t for t, _ in points)
    # The axis spans at least 2.0 to 3.1 V, so that noise on a steady pack does not look like a fall.
    low, high = min(2.0, *(volts for _, volts in points)), max(3.1, *(volts for _, volts in points))
    step, grid = (high - low) / (ROWS - 1), [[" "] * columns for _ in range(ROWS)]
    for mark, curve in curves.items():
        times = [t for t, _ in curve]
        for column in range(columns):
            index = bisect_left(times, first + (last - first) * column / columns)
            if index < len(curve):
                grid[round((high - curve[index][1]) / step)][column] = mark
    lines = [f"{high - row * step:4.2f} V ┤{''.join(marks)}".rstrip() for row, marks in enumerate(grid)]
    start = duration(first)
    return "\n".join([*lines, " " * MARGIN + start + duration(last).rjust(columns - len(start))])


def duration(seconds: float) -> str:
    if abs(seconds) < 120:
        return f"{seconds:.3g} s"
    return f"{seconds / 60:.0f} min" if abs(seconds) < 7200 else f"{seconds / 3600:.1f} h"
