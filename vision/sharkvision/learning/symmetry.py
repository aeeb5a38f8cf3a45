"""Finds the plane of the board, and counts its spaces, from the print.

The shark is tall, so its orbit lies to one side of the track in a slanted view. The spaces are flat, and
only the true view makes them repeat evenly round the pivot, however they are drawn.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass

import cv2
import numpy as np

from sharkvision.board.registration import SIZE
from sharkvision.calibration.model import SPACES
from sharkvision.frame import Array
from sharkvision.geometry import COLUMNS, PIXEL, from_above, overhead_view, polar, project, sample
from sharkvision.learning.dividers import find_shifts
from sharkvision.learning.lap import HALF_TRACK
from sharkvision.learning.pictures import logarithm, mean_of_channels

_PICTURE = overhead_view(SIZE)
_ANGLES = cv2.getOptimalDFTSize(4 * SPACES.stop)  # two to each wave of the highest count's overtone
_STEP = math.tau / _ANGLES
_TRACK = polar(np.arange(1 - HALF_TRACK, 1 + HALF_TRACK, _STEP)[:, None], np.arange(_ANGLES) * _STEP)
_BANDS = 3
"""Bands of the track whose lines are summed apart, so that a wavy line still counts."""
_FREEDOMS = 6
"""Numbers in a shape, which is a correction to a view: two each for shift, stretch and perspective."""
_MAX_TILT = 0.15
"""Perspective per radius, at about 40° of tilt."""

_EVEN = 12.0
"""Times the energy of the counts around it at which a count shows. A view bent to fit chance gives half."""
_NEIGHBOURS = 13
"""Counts, its own included, over which a view that is a little off spreads the true count's energy."""
_OVERTONE = 0.25
"""Share of the strongest count's energy at which a count that divides it is taken as the true one."""
_MIN_CLARITY = 3.0
"""The clarity that it needs too, since crowded print has much energy at all low counts."""
_OFF_CENTRE, _STRETCH = 0.1, 0.04
"""Radii by which the board's centre and its stretch usually differ from the orbit's."""


@dataclass(frozen=True)
class Print:
    view: Array
    spaces: int | None
    """How many spaces show. None if none do: the view is then the orbit's."""
    divider: float = 0.0
    """The angle of one of the lines between spaces, if they were even."""
    shifts: tuple[float, ...] = (0.0,)
    """For that line and each that follows, the angle by which it lies beyond its even place."""
    merit: float = 0.0
    """How clear the count is, times how much of the print repeats. Lanes alone repeat with any count."""

    def shift_at(self, angles: Array) -> Array:
        even = self.divider + np.arange(len(self.shifts)) * math.tau / len(self.shifts)
        return np.asarray(np.interp(angles, even, self.shifts, period=math.tau))


def read_print(empty: Array, orbit: Array, expected: int | None, centre: Array | None = None) -> Print:
    """`expected` settles a print that can be counted in two ways. `centre` is near the pivot, in pixels."""
    if centre is not None:
        orbit = orbit @ _bend(np.array([*project(np.linalg.inv(orbit), centre), 0, 0, 0, 0]))
    lines, _ = _marks(from_above(empty, orbit, SIZE))
    # From off centre, faint spaces can seem even with one more or fewer. Lanes and rim are then not round.
    readings = (_count(empty, orbit @ _bend(shape), expected) for shape in _most_even(lines))
    return max(filter(None, readings), key=lambda each: each.merit, default=Print(orbit, None))


def _count(empty: Array, view: Array, expected: int | None) -> Print | None:
    lines, edges = _marks(from_above(empty, view, SIZE))
    energy = _energy(lines, np.zeros((1, _FREEDOMS)))[0]
    strongest = max(SPACES, key=energy.__getitem__)
    clarity = _clarity(energy[None])[0]
    evenness = float(clarity[[strongest, 2 * strongest]].max())  # Crowded print drowns only lower counts.
    if evenness < _EVEN:
        return None
    counts = [
        n
        for n in SPACES
        if strongest % n == 0 and energy[n] >= _OVERTONE * energy[strongest] and clarity[n] >= _MIN_CLARITY
    ]
    spaces = expected if expected and clarity[expected] >= _EVEN else min([*counts, strongest])
    bend, symmetry = _most_symmetric(np.dstack([lines, edges]), spaces)
    wave = np.fft.rfft(sample(lines, project(_PICTURE @ bend, _TRACK)).sum(axis=0))[spaces]
    divider = -float(np.angle(wave)) / spaces
    shifts = find_shifts(lines, _PICTURE @ bend, spaces, divider)
    return Print(view @ bend, spaces, divider, shifts, evenness * symmetry)


def _marks(picture: Array) -> tuple[Array, Array]:
    """The edges that run outwards, as those between spaces do, and the edges that run round."""
    across, down = (cv2.Sobel(logarithm(picture), cv2.CV_32F, *way) for way in ((1, 0), (0, 1)))
    xx, xy, yy = (mean_of_channels(a * b) for a, b in ((across, across), (across, down), (down, down)))
    y, x = np.mgrid[:SIZE, :SIZE].astype(np.float32) - (SIZE - 1) / 2
    outwards = (xx * x * x + 2 * xy * x * y + yy * y * y) / (x * x + y * y)
    strength = np.sqrt(xx + yy) + 1e-6
    edges = outwards / strength
    return _capped(strength - edges), _capped(edges)


def _capped(marks: Array) -> Array:
    """Keeps printed fish from outweighing faint lines. Bold lanes would lift a cap that all edges shared."""
    cap = np.quantile(sample(marks, project(_PICTURE, _TRACK)), 0.85)
    return np.asarray(cv2.GaussianBlur(np.minimum(marks, cap), (0, 0), 1))


def _bend(shape: Array) -> Array:
    """The homography of a shape."""
    x, y, stretch, shear, tilt_x, tilt_y = shape
    shift = np.array([[1, 0, x], [0, 1, y], [0, 0, 1]])
    return np.asarray(shift @ [[1 + stretch, shear, 0], [shear, 1 - stretch, 0], [tilt_x, tilt_y, 1]])


def _energy(lines: Array, shapes: Array) -> Array:
    """For each shape, how strongly the lines repeat with each count."""
    bands = np.array(
        [
            cv2.resize(
                sample(lines, project(_PICTURE @ _bend(shape), _TRACK)),
                (_ANGLES, _BANDS),
                interpolation=cv2.INTER_AREA,
            )
            for shape in shapes
        ]
    )
    return np.asarray(np.square(np.abs(np.fft.rfft(bands))).sum(axis=1))


def _clarity(energy: Array) -> Array:
    around = np.ones((1, _NEIGHBOURS)) / (_NEIGHBOURS - 1)
    around[0, _NEIGHBOURS // 2] = 0
    return np.asarray(energy / (cv2.filter2D(energy, -1, around) + 1e-9))


def _most_even(lines: Array) -> list[Array]:
    """For each count that some shape shows, the shape that shows it most clearly.

    Lines through the pivot stay on it in any perspective, so shift and stretch settle their angles.
    """
    random = np.random.default_rng(0)
    doubt, (narrowest, widest) = np.repeat([_OFF_CENTRE, _STRETCH, 0], 2), (0.33, 1.5)
    # As many random views as there are views a sample apart, so that one is near enough for spaces to show.
    tries = round(np.prod(2 * widest * doubt[doubt > 0] / _STEP))
    shapes = random.normal(0, doubt, (tries, _FREEDOMS)) * random.uniform(narrowest, widest, (tries, 1))
    energy = _energy(lines, shapes)
    counts = np.array(SPACES)
    standing = energy[:, counts] + energy[:, 2 * counts]
    # Crowded print has more of the lower counts, and bold dividers spill into those round their own.
    usual = cv2.blur(np.median(standing, axis=0)[None], (_NEIGHBOURS, 1))[0] + 1e-9
    best = standing.max(axis=0)
    found = []
    # A view that is a little off shows a neighbouring count, so each of the likelier counts gets its chance.
    for index in {*np.argsort(-best / usual)[:6], *np.argsort(-best)[:3]}:
        overtones = counts[index] * np.array([1, 2])

        def evenness(shape: Array, overtones: Array = overtones) -> float:
            return float(_energy(lines, shape[None])[0, overtones].sum())

        guesses = shapes[np.argsort(-standing[:, index])[:2]]
        found += [_climb(evenness, guess, _STEP, 4) for guess in guesses]
    energy = _energy(lines, np.array(found))
    clearest_last = _clarity(energy)[:, counts].max(axis=1).argsort()
    return list({energy[index, counts].argmax(): found[index] for index in clearest_last}.values())


def _most_symmetric(marks: Array, spaces: int) -> tuple[Array, float]:
    """Counts printed circles too, and the ends of the lines, which is what settles the perspective."""
    per_space = COLUMNS // spaces
    angles = np.linspace(0, math.tau, spaces * per_space, endpoint=False)
    grid = polar(np.arange(0.5, 1.5, PIXEL)[:, None], angles)

    def symmetry(shape: Array) -> float:
        unwrapped = sample(marks, project(_PICTURE @ _bend(shape), grid))
        folded = unwrapped.reshape(len(grid), spaces, -1).mean(axis=1).reshape(len(grid), -1, 2)
        # What is broader than a space says nothing of where its edges are.
        return float(np.square(folded - cv2.blur(folded, (2 * per_space + 1, per_space | 1))).mean())

    steps = _STEP * np.arange(-round(_MAX_TILT / _STEP), round(_MAX_TILT / _STEP) + 1)
    tilts = [np.array([0, 0, 0, 0, x, y]) for x in steps for y in steps if math.hypot(x, y) <= _MAX_TILT]
    shape = _climb(symmetry, max(tilts, key=symmetry), _STEP / 2, _FREEDOMS)
    return _bend(shape), symmetry(shape)


def _climb(score: Callable[[Array], float], shape: Array, step: float, freedoms: int) -> Array:
    best = score(shape)
    moves = np.vstack([np.eye(_FREEDOMS)[:freedoms], -np.eye(_FREEDOMS)[:freedoms]])
    while step > 0.001:
        before = best
        for move in moves:
            tried = shape + step * move
            if np.abs(tried).max() < 0.5 and (value := score(tried)) > best:
                shape, best = tried, value
        if best == before:
            step /= 2
    return shape
