"""Rounded bodies as stacks of slices, like the contours of a hill.

The camera is above everything, so painting slices from the lowest up gives true outlines and parallax.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from sharkboard.simulator.look import Colour
from sharkvision.frame import Array

_SHADOW_SLICES = 3


@dataclass(frozen=True, slots=True)
class Slice:
    points: Array
    colour: Colour
    lean: float = 0.0
    """How far it shifts towards the lamp, which puts the bright side where the light comes from."""
    casts_shadow: bool = False


class Solid:
    """Slices in one array, so that they are placed and projected at once."""

    def __init__(self, slices: Sequence[Slice]) -> None:
        self.slices = slices
        counts = [len(one.points) for one in slices]
        ends = np.cumsum(counts).tolist()
        self.spans = [slice(end - count, end) for end, count in zip(ends, counts, strict=True)]
        self.points = np.concatenate([one.points for one in slices])
        self.lean = np.repeat([one.lean for one in slices], counts)[:, None]


def shaded(colour: Colour, light: float, gloss: float = 0.0) -> Colour:
    blue, green, red = (min(round(channel * light + gloss), 255) for channel in colour)
    return blue, green, red


def dome(
    outline: Array,
    spine: Array,
    base: float | Array,
    height: float | Array,
    colour: Colour,
    *,
    layers: int,
    steepness: float = 2.0,
    gloss: float = 0.0,
) -> list[Slice]:
    """Rises from `outline` and closes on `spine`, which is one point or one for each of the outline's."""
    girth = float(np.median(np.linalg.norm(outline - spine, axis=1)))
    slices = []
    for layer in range(layers):
        slope = layer / (layers - 1) * 1.38
        size = math.cos(slope)
        z = np.broadcast_to(base + height * math.pow(1 - size**steepness, 1 / steepness), len(outline))
        light = 0.56 + 0.48 * math.sin(slope)
        slices.append(
            Slice(
                np.column_stack([spine + (outline - spine) * size, z]),
                shaded(colour, light, gloss * (1 - size) ** 4),
                lean=0.6 * girth * (1 - size),
                casts_shadow=layer % math.ceil(layers / _SHADOW_SLICES) == 0,
            )
        )
    return slices


def oval(x: float, y: float, length: float, width: float, corners: int = 16) -> Array:
    """`length` and `width` are half axes."""
    angles = np.linspace(0, math.tau, corners, endpoint=False)
    return np.column_stack([x + length * np.cos(angles), y + width * np.sin(angles)])


def disc(x: float, y: float, z: float, radius: float, colour: Colour) -> Slice:
    outline = oval(x, y, radius, radius, 12)
    return Slice(np.column_stack([outline, np.full(len(outline), z)]), colour)


def rod(
    start: Sequence[float], end: Sequence[float], radii: tuple[float, float], colour: Colour, layers: int = 5
) -> list[Slice]:
    """A tapering rod with round ends, between two points in space."""
    heading = math.atan2(end[1] - start[1], end[0] - start[0])
    half_turn = np.linspace(-math.pi / 2, math.pi / 2, 9)
    angles = heading + np.concatenate([half_turn + math.pi, half_turn])
    spine, radius = np.repeat([start, end], len(half_turn), axis=0), np.repeat(radii, len(half_turn))
    outline = spine[:, :2] + radius[:, None] * np.column_stack([np.cos(angles), np.sin(angles)])
    return dome(outline, spine[:, :2], spine[:, 2], radius, colour, layers=layers)
