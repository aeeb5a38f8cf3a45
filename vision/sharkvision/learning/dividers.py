"""Finds each line between spaces, since an edition may draw its spaces unevenly.

All lines of a board are drawn alike, so their median is a template, however they are drawn. Each line is then
where the template fits, unless that makes its spaces much wider or narrower than the rest.
"""

import math

import numpy as np

from sharkvision.frame import Array
from sharkvision.geometry import PIXEL, polar, project, sample
from sharkvision.learning.lap import HALF_TRACK

_SAMPLES = 24
"""Angles at which each space is sampled."""
_SHIFTS = np.arange(-9, 10)
"""Samples by which a line may lie off its even place."""
_WIDTH_COST = 6.0
"""For a space that is off by a share of the usual width: this times its square. A line that fits gains 1."""
_SHIFT_COST = 1.0
"""Likewise for a line that is off its even place."""


def find_shifts(lines: Array, view: Array, spaces: int, first: float) -> tuple[float, ...]:
    """The angle by which each line lies beyond its even place. `lines` marks edges that run outwards."""
    step = math.tau / spaces / _SAMPLES
    angles = first + step * np.arange(spaces * _SAMPLES)
    radii = np.arange(1 - HALF_TRACK, 1 + HALF_TRACK, PIXEL)[:, None]
    strip = sample(lines, project(view, polar(radii, angles))).T
    middles = _SAMPLES * np.arange(spaces)[:, None] + _SHIFTS
    windows = strip.take(middles[..., None] + np.arange(_SAMPLES) - _SAMPLES // 2, axis=0, mode="wrap")
    chosen = np.full(spaces, len(_SHIFTS) // 2)
    for _ in range(3):
        template = np.median(windows[np.arange(spaces), chosen], axis=0)
        capped = np.minimum(windows, template.max())  # A printed fish beside a faint line would outweigh it.
        template -= template.mean(axis=0)
        chosen = _best_ring(np.tensordot(capped, template, 2) / (np.square(template).sum() + 1e-9))
    shifts = _SHIFTS[chosen] * step
    return tuple((shifts - shifts.mean()).tolist())


def _best_ring(fits: Array) -> Array:
    """Viterbi's choice of a shift for each line. Of three laps the middle one is free of loose ends."""
    shares = _SHIFTS / _SAMPLES
    width_costs = _WIDTH_COST * np.square(shares[:, None] - shares)
    total, origins = np.zeros(len(shares)), []
    for fit in np.tile(fits - _SHIFT_COST * shares**2, (3, 1)):
        options = total - width_costs
        origins.append(options.argmax(axis=1))
        total = options.max(axis=1) + fit
    path = [int(total.argmax())]
    for origin in reversed(origins[1:]):
        path.append(int(origin[path[-1]]))
    return np.array(path[::-1][len(fits) : 2 * len(fits)])
