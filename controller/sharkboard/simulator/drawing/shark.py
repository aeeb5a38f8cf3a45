"""The shark on its arm, with its mouth at angle 0."""

import math
from dataclasses import replace
from itertools import pairwise

import numpy as np

from sharkboard.simulator.drawing.solid import Slice, Solid, disc, dome, oval, rod, shaded
from sharkboard.simulator.look import Colour, SharkPaint
from sharkboard.simulator.toy import Toy
from sharkvision.frame import Array

_CLEARANCE = 0.02
_MAX_GAPE = 0.36  # radians
_MAX_PITCH = 0.2  # radians
_STEEPNESS = 3.0
_WHITE, _BLACK = (240, 240, 240), (20, 18, 18)
_LIPS = (50, 40, 190)


def shark(toy: Toy, colour: Colour, paint: SharkPaint, gape: float, rearing: float) -> Solid:
    """It is built straight, with x from the mouth backwards as an angle, and then laid on the track."""
    parts = [*_teeth(toy), *_body(toy, colour), *_paint(toy, colour, paint), *_fins(toy, colour), *_eyes(toy)]
    posed = (_rear(toy, _open_jaw(toy, one.points, gape), rearing) for one in parts)
    laid = [replace(one, points=_lay(toy, points)) for one, points in zip(parts, posed, strict=True)]
    return Solid([*_arm(toy, colour), *laid])


def _flank(toy: Toy) -> tuple[Array, Array]:
    """Angles behind the mouth, and the half width at each."""
    shape = toy.shark
    snout = shape.half_width * np.sin(np.linspace(0, math.pi / 2, 12))
    taper = np.linspace(0, 1, 11)
    back = np.concatenate(
        [[shape.setback(side) for side in snout], np.linspace(shape.nose, shape.head, 5)[1:-1]]
    )
    back = np.concatenate([back, shape.head + taper * (0.9 * shape.arc - shape.head)])
    tail = shape.half_width * (0.1 + 0.9 * (0.5 + 0.5 * np.cos(math.pi * taper**0.95)))
    return back, np.concatenate([snout, np.full(3, shape.half_width), tail])


def _spine(toy: Toy, back: Array) -> tuple[Array, Array]:
    """For the outline at these angles, the angle and the height of the spine that the flank rises to."""
    shape = toy.shark
    along = np.clip(back, 1.1 * shape.nose, 0.8 * shape.arc)
    return along, shape.height * np.interp(along, [shape.head, shape.arc], [1.0, 0.45])


def _body(toy: Toy, colour: Colour) -> list[Slice]:
    back, side = _flank(toy)
    outline = np.column_stack([np.concatenate([back, back[::-1]]), np.concatenate([side, -side[::-1]])])
    along, height = _spine(toy, outline[:, 0])
    spine = np.column_stack([along, np.zeros_like(along)])
    return dome(outline, spine, _CLEARANCE, height, colour, layers=18, steepness=_STEEPNESS, gloss=40)


def _paint(toy: Toy, colour: Colour, paint: SharkPaint) -> list[Slice]:
    nose, arc, dark = toy.shark.nose, toy.shark.arc, shaded(colour, 0.35)
    backs = np.linspace(1.2 * nose, 0.7 * arc, 5)
    patches: dict[SharkPaint, list[tuple[float, float, float, float, Colour]]] = {
        "plain": [],
        "snout": [(0, nose, 0.35, 1, _WHITE)],
        "grin": [(0, 0.6 * nose, 0.7, 1, _LIPS), (0, 0.5 * nose, 0.72, 0.82, _WHITE)],
        "saddle": [(0, 0.85 * arc, 0.6, 1, _WHITE)],
        "stripes": [(back, back + 0.05 * arc, 0, 1, dark) for back in backs],
        "spots": [
            (back, back + 0.06, 0.2 + n % 2 / 3, 0.45 + n % 2 / 3, _WHITE) for n, back in enumerate(backs)
        ],
    }
    return [one for patch in patches[paint] for one in _patch(toy, *patch)]


def _patch(toy: Toy, first: float, last: float, top: float, foot: float, colour: Colour) -> list[Slice]:
    """On both flanks, between two angles and two shares of the way from the spine to the outline."""
    back = first + (last - first) * np.linspace(0, 1, 9) ** 2
    side = np.interp(back, *_flank(toy))
    along, height = _spine(toy, back)

    def contour(share: float) -> Array:
        z = _CLEARANCE + height * (1 - share**_STEEPNESS) ** (1 / _STEEPNESS)
        return np.column_stack([along + (back - along) * share, side * share, z])

    return [
        Slice(
            np.vstack([contour(upper), contour(lower)[::-1]]) * (1, flank, 1),
            shaded(colour, 1 - 0.35 * lower**3),
        )
        for upper, lower in pairwise(np.linspace(top, foot, 4))
        for flank in (-1, 1)
    ]


def _teeth(toy: Toy) -> list[Slice]:
    shape, teeth = toy.shark, []
    for side in np.linspace(-0.9, 0.9, 9) * shape.half_width:
        root = [(shape.setback(at) + 0.012, at, _CLEARANCE) for at in (side - 0.02, side + 0.02)]
        teeth.append(Slice(np.array([(shape.setback(side) + 0.02, side, -0.025), *root]), _WHITE))
    return teeth


def _fins(toy: Toy, colour: Colour) -> list[Slice]:
    shape = toy.shark
    dark = shaded(colour, 0.8)
    top, waist = _CLEARANCE + shape.height, shape.head + 0.1
    fins = rod((waist, 0, top), (waist + 0.2, 0, 1.25 * top), (0.03, 0.012), dark)
    for side in (-1, 1):
        root, tip = side * 0.85 * shape.half_width, side * (shape.half_width + 0.07)
        fins += rod((waist - 0.02, root, 0.04), (waist + 0.1, tip, 0.03), (0.06, 0.018), colour)
        fins += rod((0.86 * shape.arc, 0, 0.1), (shape.arc - 0.02, side * 0.09, 0.14), (0.04, 0.014), colour)
    return fins


def _eyes(toy: Toy) -> list[Slice]:
    shape, eyes = toy.shark, []
    z = _CLEARANCE + shape.height
    for side in (-0.55 * shape.half_width, 0.55 * shape.half_width):
        ball = oval(shape.nose, side, 0.04 / (toy.middle + side), 0.04)
        eyes += dome(ball, np.array([shape.nose, side]), z, 0.02, _WHITE, layers=3)
        eyes.append(disc(shape.nose - 0.015, 1.05 * side, z + 0.025, 0.021, _BLACK))
    return eyes


def _open_jaw(toy: Toy, points: Array, gape: float) -> Array:
    back, side, z = points.T
    ahead = np.maximum(toy.shark.head - back, 0)
    angle = gape * _MAX_GAPE * np.minimum(ahead / 0.1, 1)
    back = back + ahead * (1 - np.cos(angle)) + z * np.sin(angle) / toy.middle
    z = z * np.cos(angle) + ahead * toy.middle * np.sin(angle)
    return np.column_stack([back, side, np.maximum(z, 0)])


def _rear(toy: Toy, points: Array, rearing: float) -> Array:
    """It pitches about its tail."""
    back, side, z = points.T
    ahead = toy.shark.arc - back
    cos, sin = math.cos(rearing * _MAX_PITCH), math.sin(rearing * _MAX_PITCH)
    return np.column_stack(
        [back + ahead * (1 - cos) + z * sin / toy.middle, side, z * cos + ahead * toy.middle * sin]
    )


def _lay(toy: Toy, points: Array) -> Array:
    back, radius = np.array([toy.on_the_board(back, side) for back, side, _ in points]).T
    angle = -toy.sense * back
    return np.column_stack([radius * np.cos(angle), radius * np.sin(angle), points[:, 2]])


def _arm(toy: Toy, colour: Colour) -> list[Slice]:
    dark = shaded(colour, 0.6)
    socket = _lay(toy, np.array([[toy.shark.head + 0.05, -0.7 * toy.shark.half_width, 0.0]]))[0, :2]
    hub = dome(oval(0, 0, 0.115, 0.115, 24), np.zeros(2), 0.0, 0.08, dark, layers=7, steepness=3, gloss=30)
    return [*rod((0, 0, 0.02), (*socket, 0.04), (0.032, 0.028), dark), *hub]
