"""Training examples for the segmenter: a stretch of invented track, empty and in play, with the truth."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TypeVar

import cv2
import numpy as np
from numpy.random import Generator

from sharkvision.board.paint import Paint
from sharkvision.frame import Array
from tools.segmenter import prints, sprites
from tools.segmenter.prints import any_colour, bgr, skin_colour, smooth_noise, toy_colour

T = TypeVar("T")

ROWS, COLUMNS = 64, 112
BOARD, PIECE, SHARK, PERSON = range(4)
MAX_PIECES = 10
_SHAPE = (ROWS, COLUMNS)
_Y, _X = np.mgrid[:ROWS, :COLUMNS].astype(np.float32)


@dataclass
class Example:
    seen: Array
    empty: Array
    paint: Paint
    classes: Array
    """The share of each cell of 2 × 2 pixels that is board, piece, shark and person."""
    pieces: Array
    """A row each: x and y of the middle of what shows, x and y of the whole, and the share that shows."""


class Stock:
    """Prints and sprites, which cost too much to make anew for each example."""

    def __init__(self, random: Generator, count: int) -> None:
        self.tracks = [prints.track(random) for _ in range(count)]
        self.fish = [_halved(sprites.fish(random)) for _ in range(2 * count)]
        self.dice = [_halved(sprites.die(random)) for _ in range(count // 10)]
        self.sharks = [sprites.shark(random) for _ in range(count // 2)]
        self.arms = [sprites.arm(random) for _ in range(count // 2)]
        self.heads = [sprites.head(random) for _ in range(count // 10)]


def through_jpeg(picture: Array, quality: int) -> Array:
    _, coded = cv2.imencode(".jpg", picture, [cv2.IMWRITE_JPEG_QUALITY, quality])
    decoded = cv2.imdecode(coded, cv2.IMREAD_COLOR)
    assert decoded is not None
    return decoded


def _halved(sprite: Array) -> Array:
    return cv2.GaussianBlur(
        cv2.resize(sprite, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA), (3, 3), 0.6
    )


def _placed(
    sprite: Array, anchor: tuple[float, float], at: Array, angle: float, scale: float, curvature: float
) -> Array:
    """With its anchor at that pixel, and bent as unwrapping the track bends what is straight."""
    radius = 1 / max(curvature, 1e-4)
    bearing = (_X - at[0]) / radius
    right, down = (radius + _Y - ROWS / 2) * np.sin(bearing), (radius + _Y - ROWS / 2) * np.cos(bearing)
    down -= radius + at[1] - ROWS / 2
    cos, sin = np.cos(angle) / scale, np.sin(angle) / scale
    x, y = anchor[0] + cos * right + sin * down, anchor[1] + cos * down - sin * right
    return cv2.remap(sprite, x.astype(np.float32), y.astype(np.float32), cv2.INTER_LINEAR)


class Stage:
    """Builds one example from the board upwards."""

    def __init__(self, random: Generator, stock: Stock) -> None:
        self._random, self._stock = random, stock
        track = self._pick(stock.tracks)
        y, x = random.integers(prints.ROWS - ROWS), random.integers(prints.COLUMNS - COLUMNS)
        self._print = track[y : y + ROWS, x : x + COLUMNS].copy()
        self._water = np.median(self._print[::8, ::8], axis=(0, 1))
        self._sun = random.normal(0, random.choice([0.15, 0.5, 1.0, 1.6]), 2)
        self._tint = np.exp(random.normal(0, 0.07, 3) + random.normal(0, 0.14) * np.array([-1, 0, 1]))
        self._darkness, self._fish_shade = random.uniform(0.2, 1.6), random.uniform(0.6, 1)
        self._fish_scale = random.uniform(0.45, 0.8) if random.random() < 0.7 else random.uniform(0.8, 1.05)
        self._saturation = 1 if random.random() < 0.85 else random.uniform(0.5, 1)
        self._picture = self._print
        self._classes = np.zeros((4, *_SHAPE), np.float32)
        self._classes[BOARD] = 1
        self._pieces: list[tuple[Array, Array]] = []
        self._above: list[Array] = []
        self._sleeves: list[Array] = []

    def example(self) -> Example:
        random, u = self._random, self._random.uniform
        nose = np.array([u(15, 135), u(18, 48)]) if random.random() < 0.62 else None
        school = self._school(nose)
        empty = self._lay_board()
        for place, colour in school:
            self._add_piece(place, colour)
        shark = self._pick(self._stock.sharks)
        colour = self._water * u(0.6, 1.1) if random.random() < 0.17 else prints.shark_colour(random)
        self._sleeves = [toy_colour(random), any_colour(random), bgr(u(), u(0, 0.2), u(0.08, 0.8))] * 3
        self._sleeves.append(colour * np.exp(random.normal(0, 0.15, 3)).astype(np.float32))
        gums = bgr(random.normal(0.98, 0.02), u(0.3, 0.9), u(0.3, 0.9))
        paints = colour, gums if random.random() < 0.85 else any_colour(random)
        if nose is not None:
            if random.random() < 0.2:  # a hand snatches a fish from under the raised head
                self._add_person(nose + random.normal(0, (5, 14)), anywhere=True)
            nose[0] += u(0, 110) * (random.random() < 0.35)
            self._add_shark(shark, nose, *paints)
            if random.random() < 0.15:  # a hand pushes it, or works its switch
                self._add_person(nose + random.normal((-45, 0), (20, 16)), anywhere=True)
        for _ in range(random.choice([0, 0, 0, 0, 0, 1, 1, 1, 1, 2, 2, 3])):
            near = (
                self._pick(school)[0] if school and random.random() < 0.6 else u((0, -8), (COLUMNS, ROWS + 8))
            )
            self._add_person(near + random.normal(0, 9, 2))
        if random.random() < 0.4:
            self._shade((smooth_noise(random, _SHAPE, u(25, 90)) > u(-0.5, 1)).astype(np.float32), u(0.6, 8))
        light = u(0.45, 1.1) * np.exp(random.normal(0, 0.08, 3))
        seen = self._film(
            self._picture * np.float32(light * np.exp(random.normal(0, 0.04, 3) + random.normal(0, 0.13)))
        )
        classes = [cv2.resize(each, None, fx=0.5, fy=0.5) for each in self._classes]
        return Example(
            seen,
            self._film(empty * np.float32(light), still=True),
            self._learned_paint(shark, *paints, light) if random.random() < 0.93 else Paint(),
            np.array(classes),
            self._piece_truth(),
        )

    def _learned_paint(self, sprite: Array, main: Array, second: Array, light: Array) -> Paint:
        """As a set-up learns it: blurred, in other light, with some board, and without the open jaw."""
        random, u = self._random, self._random.uniform
        small = cv2.GaussianBlur(sprite[::4, ::4], (0, 0), u(0.4, 1.2))
        parts = small[small[..., 3] > 0.9]
        # How much of the gums and of the pale belly shows depends on the gape and on the side.
        worth = np.exp(parts[:, 1] * u(-8, 1) + parts[:, 2] * u(-3, 2))
        parts = random.choice(parts, 400, p=worth / worth.sum())
        colours = parts[:, :3] @ np.array([main, second, (1, 1, 1)]) / parts[:, 3:]
        board = random.choice(self._print.reshape(-1, 3), round(random.choice([0, 0, 2, 8, 40])))
        colours = self._faded(np.vstack([colours, board])) * light
        colours *= np.exp(random.normal(0, 0.05, 3) + random.normal(0, 0.07, (len(colours), 1)))
        return Paint((255 * colours).clip(0, 255).astype(np.uint8))

    def _pick(self, things: Sequence[T]) -> T:
        return things[int(self._random.integers(len(things)))]

    def _school(self, nose: Array | None) -> list[tuple[Array, Array]]:
        """Places and colours of fish: side by side, at the mouth, and on print of their own colour."""
        random, u = self._random, self._random.uniform
        school: list[tuple[Array, Array]] = []
        room = np.array([11, 7]) * max(self._fish_scale / 0.7, 0.8)
        lanes = self._print_lanes() if random.random() < 0.3 else []
        for group in range(random.integers(1, 5)):
            x = nose[0] + u(-9, 5) if nose is not None and group == 0 else u(0, COLUMNS)
            marking = None if lanes else random.choice(["none", "spots", "space"], p=[0.45, 0.27, 0.28])
            rows = u(3, 40) + room[1] * u(1.15, 1.85) * np.arange(random.integers(1, 5))
            abreast = lanes or [(y, self._fish_colour()) for y in rows]
            if marking == "space":
                half = u(7, 17)
                left = round(x - half + u(-0.5, 0.5) * half)
                area = np.s_[
                    round(u(0, 12)) : round(u(46, ROWS)), max(left, 0) : max(left + round(2 * half), 0)
                ]
                self._tint_print(area, abreast[0][1], u(0.65, 1))
            size = u(3, 5.5)
            for y, colour in abreast:
                if marking == "spots" or (marking == "space" and random.random() < 0.3):
                    spot = ((x, y), (2 * size * u(1, 1.3), 2 * size), 0)
                    cv2.ellipse(self._print, spot, (colour * u(0.7, 1.1) + u(0, 0.06)).tolist(), cv2.FILLED)
                if lanes and random.random() < 0.35:
                    colour = self._pick(lanes)[1]
                place = np.array([x, y]) + random.normal(0, (2.5, 1)) * (0.6 if marking == "spots" else 1)
                clear = all(np.hypot(*((place - other) / room)) > 1 for other, _ in school)
                if clear and y < ROWS and random.random() < (0.85 if marking == "none" else 0.65):
                    school.append((place, colour))
        return school[:MAX_PIECES]

    def _fish_colour(self) -> Array:
        random = self._random
        return toy_colour(random) if random.random() < 0.93 else self._water * random.uniform(0.6, 1.1)

    def _print_lanes(self) -> list[tuple[float, Array]]:
        """The row and the fish's colour of each."""
        u = self._random.uniform
        apart, filled, strength = u(6.5, 13), u(0.6, 1), u(0.6, 1)
        lanes = [(y, self._fish_colour()) for y in u(6, ROWS - 3.6 * apart) + apart * np.arange(4)]
        for y, colour in lanes:
            rows = slice(max(round(y - filled * apart / 2), 0), round(y + filled * apart / 2))
            self._tint_print(np.s_[rows, :], colour, strength)
        if self._random.random() < 0.7:
            ink, space = np.full(3, u(0, 1)), u(14, 34)
            for x in np.arange(u(0, space), COLUMNS, space).astype(int):
                self._tint_print(np.s_[:, x : x + 1], ink, 0.7)
        return lanes

    def _tint_print(self, area: tuple[slice, slice], colour: Array, strength: float) -> None:
        u = self._random.uniform
        self._print[area] += strength * (colour * u(0.7, 1.05) + u(0, 0.06) - self._print[area])

    def _lay_board(self) -> Array:
        """Returns the board as it was learned: a little out of register, in other light, on other cloth."""
        random, u = self._random, self._random.uniform
        slip = random.choice([0.15, 0.3, 0.5, 0.9])
        x, y = ((grid + slip * smooth_noise(random, _SHAPE, 70)).astype(np.float32) for grid in (_X, _Y))
        self._picture = cv2.remap(self._print, x, y, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REFLECT)
        empty = self._print.copy()
        if random.random() < 0.25:
            rim = ROWS - u(0, 5) + smooth_noise(random, _SHAPE, 60) < _Y
            cloth, other = any_colour(random), any_colour(random)
            for picture in (empty, self._picture):
                picture[rim] = np.where(smooth_noise(random, _SHAPE, 9)[rim, None] > 0.3, other, cloth)
        for picture in (empty, self._picture):
            picture *= np.exp(u(0, 0.16) * smooth_noise(random, _SHAPE, u(40, 120)))[..., None]
            if random.random() < 0.25:
                reach = np.square((_X - u(0, COLUMNS)) / u(12, 60)) + np.square((_Y - u(0, ROWS)) / u(12, 60))
                picture += u(0.05, 0.5) * np.exp(-reach)[..., None] * (1.1 - picture)
        if random.random() < 0.15:
            shaded = smooth_noise(random, _SHAPE, 60) > 0.4
            shadow = cv2.GaussianBlur(shaded.astype(np.float32), (0, 0), u(1.5, 6))
            empty *= 1 - u(0.1, 0.45) * shadow[..., None]
        return empty

    def _add_piece(self, place: Array, colour: Array) -> None:
        random, u = self._random, self._random.uniform
        sprite = self._pick(self._stock.fish if random.random() < 0.95 else self._stock.dice)
        angle = random.normal(0, 0.25) if random.random() < 0.6 else u(0, 2 * np.pi)
        stretch = 1 / (0.72 + 0.6 * place[1] / ROWS) if random.random() < 0.7 else u(0.8, 1.3)
        cos, sin, mirror = np.cos(angle), np.sin(angle), random.choice([-1, 1])
        turn = np.array([[stretch * cos, -stretch * sin * mirror], [sin, cos * mirror]])
        turn *= self._fish_scale * u(0.92, 1.08)
        layer = cv2.warpAffine(sprite, np.column_stack([turn, place - turn @ (16, 16)]), (COLUMNS, ROWS))
        self._put(layer, PIECE, colour, colour, height=u(2, 10))
        self._pieces.append((layer[..., 3], place))

    def _add_shark(self, sprite: Array, nose: Array, main: Array, second: Array) -> None:
        random, u = self._random, self._random.uniform
        curvature = random.choice([0, u(0, 1 / 80)])
        layer = _placed(sprite, (230, 100), nose, random.normal(-0.1, 0.25), u(0.48, 0.9), curvature)
        self._put(layer, SHARK, main, second, height=u(10, 30))

    def _add_person(self, place: Array, *, anywhere: bool = False) -> None:
        random, u = self._random, self._random.uniform
        angle = random.choice([-1, 1]) * np.pi / 2 + random.normal(0, 1.3 if anywhere else 1)
        if random.random() < 0.07 and not anywhere:
            sprite, anchor, scale = self._pick(self._stock.heads), (130.0, 80.0), u(0.7, 1.8)
            second = bgr(u(0.03, 0.13), u(0.1, 0.7), u(0.05, 0.7))
        else:
            sprite, scale = self._pick(self._stock.arms), u(0.42, 0.85)
            anchor = (u(280, 330) if random.random() < 0.65 else u(90, 260)), 70
            second = self._pick(self._sleeves)
        layer = _placed(sprite, anchor, place, angle, scale, u(1 / 110, 1 / 65))
        if random.random() < 0.35:
            smear = np.zeros((15, 15), np.float32)
            reach = random.normal(0, 3.5, 2).clip(-7, 7)
            cv2.line(smear, (7.5 - reach).astype(int).tolist(), (7.5 + reach).astype(int).tolist(), 1)
            layer = cv2.filter2D(layer, -1, smear / smear.sum())
        self._put(layer, PERSON, skin_colour(random), second, height=u(10, 45))

    def _put(self, layer: Array, kind: int, main: Array, second: Array, height: float) -> None:
        opacity, u = np.ascontiguousarray(layer[..., 3]), self._random.uniform
        slide = np.column_stack([np.eye(2), self._sun * height])
        shadow = cv2.warpAffine(opacity, slide, (COLUMNS, ROWS))
        if kind == PIECE:  # it stands on the board, so its shadow begins at its foot
            for _ in range(self._random.integers(1, 4)):
                slide[:, 2] *= 0.6
                shadow = np.maximum(shadow, cv2.warpAffine(opacity, slide, (COLUMNS, ROWS)))
        self._shade(shadow, height * u(0.01, 0.25), self._fish_shade if kind == PIECE else None)
        brightness = np.float32(np.exp(self._random.normal(0, 0.1)))
        paints = np.array([main, second, (1, 1, 1), (0, 0, 0)], np.float32).T * brightness
        clear = 1 - opacity
        self._picture = self._picture * cv2.merge([clear] * 3) + cv2.transform(layer, paints)
        self._classes *= clear
        self._classes[kind] += opacity
        self._above.append(clear)

    def _shade(self, shadow: Array, softness: float, depth: float | None = None) -> None:
        side = 2 * round(1.2 * softness) + 1
        shadow = cv2.blur(cv2.blur(shadow, (side, side)), (3, 3))
        kept = np.exp(-self._darkness * (depth or self._random.uniform(0.5, 1)) * self._tint)
        self._picture = self._picture * cv2.merge([1 - shadow * np.float32(1 - each) for each in kept])

    def _faded(self, colours: Array) -> Array:
        if self._saturation == 1:
            return colours
        return colours @ np.float32(self._saturation * np.eye(3) + (1 - self._saturation) / 3)

    def _film(self, picture: Array, *, still: bool = False) -> Array:
        random, u = self._random, self._random.uniform
        blur = u(0.3, 0.8) if still or random.random() < 0.8 else u(0.8, 1.8)
        picture = cv2.GaussianBlur(self._faded(picture), (0, 0), blur * u(0.8, 1.25), sigmaY=blur)
        if not still:
            picture = picture + u(0, 0.012) * random.standard_normal(picture.shape, np.float32)
            picture = cv2.pow(np.maximum(picture, 0), u(0.9, 1.1))
        scale = u(1, 2.2)
        large = cv2.resize(cv2.convertScaleAbs(picture, alpha=255), None, fx=scale, fy=scale)
        return cv2.resize(through_jpeg(large, round(u(85 if still else 55, 96))), (COLUMNS, ROWS))

    def _piece_truth(self) -> Array:
        truth = np.zeros((MAX_PIECES, 5), np.float32)
        for index, (opacity, place) in enumerate(self._pieces):
            whole, shown = (
                cv2.moments(opacity),
                cv2.moments(opacity * np.prod(self._above[index + 1 :], axis=0, dtype=np.float32)),
            )
            if shown["m00"] > 4:
                middle = shown["m10"] / shown["m00"], shown["m01"] / shown["m00"]
                truth[index] = *middle, *place, shown["m00"] / whole["m00"]
        return truth
