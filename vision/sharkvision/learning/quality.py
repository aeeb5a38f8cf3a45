"""Says how good a calibrated view is, and what would make it better."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np

from sharkvision.board.registration import HUB
from sharkvision.calibration import Calibration
from sharkvision.colours import COLOURS
from sharkvision.geometry import pixels_per_unit, project
from sharkvision.learning.naming import OUTLIER, closest_colours, misfits, plastic_colour, white_level

_MIN_FISH_PIXELS = 18
"""Pixels of the frame: a 640 × 480 picture that the board fills just gives this."""
_DIM = 70
"""Levels of 255: in a darker print, noise hides colour."""
_GLARING = 248
"""Levels of 255: so near the top, the print is burnt out."""
_MAX_TILT = 30
"""Degrees: beyond this the shark's head hides a fish for a second before the bite."""


@dataclass(frozen=True, slots=True)
class Remark:
    text: str
    cure: str | None = None
    """None if all is well."""
    kind: str | None = None
    """With `figures`, what another language needs to say one that has a cure."""
    figures: dict[str, str | int] = field(default_factory=dict)


def assess(calibration: Calibration) -> list[Remark]:
    pixels = calibration.fish_size[0] * pixels_per_unit(calibration.view)
    light = float(np.quantile(calibration.empty_strip.max(axis=2), 0.75))
    tilt = _tilt(calibration)
    apart, one, other = closest_colours({name: piece.samples[1] for name, piece in calibration.fish.items()})
    return [
        _remark(
            f"A fish is {pixels:.0f} pixels long.",
            pixels >= _MIN_FISH_PIXELS,
            "Bring the camera nearer.",
            "view_far",
        ),
        _remark(
            f"The track's brightness is {light:.0f} of 255.",
            _DIM <= light < _GLARING,
            "Light the table evenly and well.",
            "view_dark" if light < _DIM else "view_bright",
        ),
        _remark(
            f"The camera leans about {tilt:.0f}°.",
            tilt <= _MAX_TILT,
            "Hang it straight over the board.",
            "view_tilted",
        ),
        _remark(
            f"The closest colours are {one} and {other}.",
            apart >= 2,
            "Use whiter light, or a sticker on one.",
            "view_alike",
            one=one,
            other=other,
        ),
        *_misnamed(calibration),
        _spaces(calibration),
        Remark("The dice can be read." if calibration.dice else "No dice were seen, so none will be read."),
    ]


def _remark(text: str, good: bool, cure: str, kind: str, **figures: str | int) -> Remark:
    return Remark(text) if good else Remark(text, cure, kind, figures)


def _misnamed(calibration: Calibration) -> Iterator[Remark]:
    """Only a remark: a tinted lamp can make any fish look like another."""
    for name, piece in calibration.fish.items():
        costs = misfits([plastic_colour(piece.samples)], COLOURS, white_level(calibration.empty_strip)).min(
            axis=0
        )[0]
        nearest = COLOURS[int(costs.argmin())]
        if costs[COLOURS.index(name)] > costs.min() + OUTLIER:
            text, cure = f"The {name} fish looks {nearest}.", "Check the colours that you named."
            yield Remark(text, cure, "view_misnamed", {"fish": name, "seen": nearest})


def _spaces(calibration: Calibration) -> Remark:
    given, seen = len(calibration.dividers), calibration.printed_spaces
    if seen is None:
        return Remark(
            "No even spaces show in the print.",
            "Check the dividers on the picture, and correct them.",
            "view_no_spaces",
        )
    text, cure = f"The print shows {seen} spaces.", f"You gave {given}: count them again."
    return _remark(text, seen == given, cure, "view_spaces", seen=seen, told=given)


def _tilt(calibration: Calibration) -> float:
    """A leaning camera squeezes the board one way."""
    pivot, east, south = project(calibration.view, np.array([[0, 0], [HUB, 0], [0, HUB]]))
    wide, narrow = np.linalg.svd(np.array([east - pivot, south - pivot]), compute_uv=False)
    return math.degrees(math.acos(narrow / wide))
