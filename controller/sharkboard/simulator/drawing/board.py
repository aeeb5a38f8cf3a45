"""The printed board."""

import math

import cv2
import numpy as np

from sharkboard.simulator.drawing.lens import turned
from sharkboard.simulator.drawing.sheet import Sheet, clouds, mixed
from sharkboard.simulator.drawing.solid import oval, shaded
from sharkboard.simulator.look import Art, Colour, Look
from sharkboard.simulator.toy import FISH_OUTLINE, LANES, SECOND_MARK, Toy
from sharkvision.frame import Array

_PIXELS = 1024
_HALF_SIDE = 1.1
_SAND, _GREEN, _RED = (140, 208, 232), (72, 150, 70), (50, 46, 196)
_ROUND = np.linspace(0, math.tau, 240, endpoint=False)


def board(toy: Toy, look: Look) -> tuple[Sheet, Sheet]:
    """The art, and a mask of the cardboard's shape."""
    art = look.art
    random = np.random.default_rng(art.seed)
    sheet = _water(art, random)
    _centre(sheet, toy, art, random)
    _colouring(sheet, toy, look, random)
    _spaces(sheet, toy, art)
    _sea_life(sheet, toy, look, random)
    _marks(sheet, toy, look)
    mask = Sheet(np.zeros((_PIXELS, _PIXELS, 3), np.uint8), _HALF_SIDE)
    mask.fill(_edge(art), (255, 255, 255))
    return sheet, mask


def _polar(angle: float | Array, radius: float | Array) -> Array:
    return np.column_stack([radius * np.cos(angle), radius * np.sin(angle)])


def _edge(art: Art) -> Array:
    if art.outline == "scalloped":
        return _polar(_ROUND, 1 + 0.04 * np.abs(np.sin(8 * _ROUND)))
    corners = {"round": 240, "square": 4, "octagon": 8}[art.outline]
    return _polar((np.arange(corners) + 0.5) * math.tau / corners, 1 / math.cos(math.pi / corners))


def _water(art: Art, random: np.random.Generator) -> Sheet:
    depth = 0.6 * clouds(random, _PIXELS, 7) + 0.3 * clouds(random, _PIXELS, 22)
    ripples = np.clip(1 - 22 * np.abs(clouds(random, _PIXELS, 15) - 0.5), 0, 1)
    image = mixed(art.water, depth)
    return Sheet(cv2.add(image, mixed(((0, 0, 0), (22, 26, 30)), ripples)), _HALF_SIDE)


def _centre(sheet: Sheet, toy: Toy, art: Art, random: np.random.Generator) -> None:
    radius = 0.76 * toy.inner
    if art.centre == "island":
        for size, colour in ((1.0, _SAND), (0.52, _GREEN)):
            bays = sum(np.sin(n * _ROUND + random.uniform(0, math.tau)) / n for n in (2, 3, 5, 7))
            sheet.fill(_polar(_ROUND, size * radius * (1 + 0.13 * bays)), colour)
    elif art.centre == "whirlpool":
        for arm in range(3):
            sheet.stroke(
                _polar(1.5 * _ROUND + arm * math.tau / 3, radius * _ROUND / math.tau), art.ink, 0.014
            )
    else:
        sheet.fill(_polar(_ROUND, radius), _SAND)
        sheet.fill(_polar(_ROUND[::15], radius * np.resize([0.95, 0.35, 0.6, 0.35], 16)), art.water[0])
    sheet.write(art.title, -0.72 * radius, 1.1 * radius, _RED)


def _patch(toy: Toy, start: float, end: float, inner: float, outer: float) -> Array:
    """The outline of the track between two places and two radii."""
    places = np.linspace(start, end, round(25 * (end - start)))
    angles = toy.angle(1) * np.concatenate([places, places[::-1]])
    return _polar(angles, np.repeat([inner, outer], len(places)))


def _colouring(sheet: Sheet, toy: Toy, look: Look, random: np.random.Generator) -> None:
    if look.art.colouring == "spots":
        return
    strength, half_lane = random.uniform(0.65, 1), random.uniform(0.35, 0.5) * (toy.outer - toy.inner) / LANES
    for lane, (name, space) in enumerate(toy.track.starts.items()):
        if look.art.colouring == "lanes":
            radius = toy.lane_radius(lane)
            patch = _patch(toy, 0, toy.spaces, radius - half_lane, radius + half_lane)
        else:
            patch = _patch(toy, toy.line(space), toy.line(space + 1), toy.inner, toy.outer)
        sheet.tint(patch, shaded(look.plastic[name], 0.88, 10), strength)


def _spaces(sheet: Sheet, toy: Toy, art: Art) -> None:
    across = np.linspace(0, 1, 25)
    radii = toy.inner + across * (toy.outer - toy.inner)
    for space in range(toy.spaces):
        start, end = toy.line(space), toy.line(space + 1)
        if art.dividers == "bubbles":
            for x, y in _polar(toy.angle(start), radii[::2]):
                sheet.stroke(oval(x, y, 0.009, 0.009), art.ink, 0.004, closed=True)
        elif art.dividers == "pools":
            along, out = oval(
                toy.centre(space), toy.middle, 0.46 * (end - start), 0.52 * (toy.outer - toy.inner), 40
            ).T
            sheet.tint(_polar(toy.angle(1) * along, out), art.ink, 0.3)
        elif art.dividers == "patches":
            sheet.tint(_patch(toy, start, end, toy.inner, toy.outer), art.ink, 0.08 + 0.26 * (space % 2))
        else:
            bend: dict[str, Array | float] = {
                "lines": 0,
                "waves": 0.08 * np.sin(16 * across),
                "chevrons": 0.08 - 0.32 * abs(across - 0.5),
            }
            sheet.stroke(_polar(toy.angle(1) * (start + bend[art.dividers]), radii), art.ink, 0.007)
    if art.dividers == "lines":
        for radius in (toy.inner, toy.outer):
            sheet.stroke(_polar(_ROUND, radius), art.ink, 0.007, closed=True)


def _sea_life(sheet: Sheet, toy: Toy, look: Look, random: np.random.Generator) -> None:
    colours = [look.plastic[name] for name in (*toy.fish, "orange", "pink")]

    def print_at(shape: Array, radius: float, colour: Colour) -> Array:
        outline: Array = shape @ turned(random.uniform(0, math.tau))[:2, :2]
        outline += _polar(random.uniform(0, math.tau), radius)
        sheet.fill(outline, shaded(colour, 0.85, 28))
        return outline

    star = _polar(_ROUND[::24], np.resize([1.0, 0.4], 10))
    for n in range(26):
        print_at(
            random.uniform(0.022, 0.04) * star,
            random.uniform(min(toy.outer + 0.04, 0.97), 0.97),
            colours[n % len(colours)],
        )
    for n in range(look.art.printed_fish):
        colour, shape = colours[n % len(colours)], random.uniform(0.07, 0.125) * np.array(FISH_OUTLINE)
        outline = print_at(shape, random.uniform(0.8 * toy.inner, 0.95), colour)
        sheet.stroke(outline, shaded(colour, 0.5), 0.003, closed=True)
        x, y = 0.75 * outline[0] + 0.25 * outline[6]
        sheet.fill(oval(x, y, 0.005, 0.005), (20, 20, 20))


def _marks(sheet: Sheet, toy: Toy, look: Look) -> None:
    dashes = np.linspace(toy.inner, toy.outer, 14).reshape(-1, 2)
    for place, colour in ((0, shaded(look.art.water[0], 0.3)), (toy.line(SECOND_MARK), _RED)):
        sheet.stroke(_polar(toy.angle(place), dashes.ravel()), (240, 240, 240), 0.014)
        for dash in dashes:
            sheet.stroke(_polar(toy.angle(place), dash), colour, 0.01)
    for lane, (name, space) in enumerate(toy.track.starts.items()):
        x, y = _polar(toy.angle(toy.centre(space)), toy.lane_radius(lane))[0]
        sheet.fill(oval(x, y, 0.034, 0.034), shaded(look.plastic[name], 0.9, 15))
