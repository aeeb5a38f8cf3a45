"""Training examples for the dice detector: invented dice among things that could be taken for them.

A scene is drawn as the detector's close-up is: from straight above, and turned so that things lean upwards.
"""

from collections.abc import Sequence

import cv2
import numpy as np
from numpy.random import Generator

from sharkvision.dice.network import SPOT
from sharkvision.frame import Array
from tools.segmenter.examples import Stock, through_jpeg
from tools.segmenter.prints import any_colour, bgr, skin_colour, smooth_noise, toy_colour

SIDE = 96
MAX_DICE = 6
_FINE = 2
_SHAPE = (SIDE * _FINE,) * 2
_Y, _X = np.mgrid[: _SHAPE[0], : _SHAPE[1]].astype(np.float32)
_TURN = np.linspace(0, 2 * np.pi, 28, endpoint=False)
_CIRCLE = np.stack([np.cos(_TURN), np.sin(_TURN)], axis=1)
_SQUARE = np.array([(1, 1), (-1, 1), (-1, -1), (1, -1)])


class Scene:
    """`picture`, and in `dice` a row a die: x, y and radius of its spot, dark, blank, share in view."""

    def __init__(self, random: Generator, stock: Stock) -> None:
        self._random, self._stock, u = random, stock, random.uniform
        self._lean = np.array([0, -u(0, 0.55 if random.random() < 0.6 else 0.95)]) + random.normal(0, 0.16, 2)
        self._suns = random.normal(0, random.choice([0.2, 0.5, 1.3]), (random.choice([1, 1, 2]), 2))
        self._canvas: Array
        self._lay_ground()
        for _ in range(random.choice([0, 0, 1, 3, 6])):
            self._fish()
        for _ in range(random.choice([0, 0, 1, 3])):
            self._clutter()
        if random.random() < 0.3:
            self._shark()
        if random.random() < 0.25:
            self._arm()
        self.dice = self._throw()
        if random.random() < 0.2:
            opacity = self._arm()
            for die in self.dice:
                die[5] *= 1 - cv2.getRectSubPix(opacity, (12, 12), (die[:2] * _FINE).tolist()).mean()
        self.picture = self._film()

    def _pick(self, things: Sequence[Array] | Array) -> Array:
        return things[int(self._random.integers(len(things)))]

    def _anywhere(self) -> Array:
        return self._random.uniform(0, _SHAPE[0], 2)

    def _fill(self, outline: Array, colour: Array) -> None:
        paint = (255 * np.clip(colour, 0, 1)).tolist()
        cv2.fillPoly(self._canvas, [(outline * 16).astype(np.int32)], paint, cv2.LINE_8, 4)

    def _lay_ground(self) -> None:
        random, u, lot = self._random, self._random.uniform, self._random.random()
        if lot < 0.3:
            turn = cv2.getRotationMatrix2D((u(30, 370), 40), u(0, 360), _FINE * u(1, 1.5))
            turn[:, 2] += SIDE - np.array([200, 40])
            track = cv2.warpAffine(
                self._pick(self._stock.tracks), turn, _SHAPE, borderMode=cv2.BORDER_REFLECT
            )
            self._canvas = cv2.convertScaleAbs(track, alpha=255)
            return
        pale, dark = bgr(u(), u(0, 0.15), u(0.6, 1)), bgr(u(), u(0, 0.6), u(0.08, 0.35))
        wood = bgr(u(0.05, 0.11), u(0.3, 0.7), u(0.25, 0.9))
        cloth = self._pick([pale, pale, dark, wood, wood, any_colour(random)])
        thread = self._pick([pale, dark, cloth * u(0.5, 0.9), toy_colour(random)])
        angle, pitch = u(0, np.pi), u(4, 45)
        along = (_X * np.cos(angle) + _Y * np.sin(angle)) / pitch
        across = (_Y * np.cos(angle) - _X * np.sin(angle)) / pitch
        if lot < 0.45:
            share = u(0.1, 0.5) * (1 + np.sin(4 * along + smooth_noise(random, _SHAPE, 70))) / 2
        elif lot < 0.55:
            share = (along % 2 < u(0.1, 1)).astype(np.float32)
        elif lot < 0.7:
            width = u(0.3, 1)
            share = np.mean([along % 2 < width, across % 2 < width], axis=0)
        else:
            share = u(0, 0.08) * smooth_noise(random, _SHAPE, u(3, 12))
        paints = 255 * np.stack([thread - cloth, cloth], axis=1)
        planes = cv2.merge([share.astype(np.float32), np.ones_like(_X)])
        self._canvas = cv2.convertScaleAbs(cv2.transform(planes, paints))
        if lot > 0.8:
            self._dots(thread)

    def _dots(self, thread: Array) -> None:
        """Polka dots or flowers, as large as a die's spot."""
        random, u = self._random, self._random.uniform
        radius, petals, mixed = u(4, 18), random.choice([0, 0, 5, 6]), random.random() < 0.6
        for _ in range(random.integers(6, 30)):
            at, colour = self._anywhere(), toy_colour(random) if mixed else thread
            wavy = 1 + 0.2 * np.cos(petals * _TURN + u(0, 6))[:, None] * (petals > 0)
            self._fill(at + radius * wavy * _CIRCLE, colour)
            if petals:
                self._fill(at + radius * u(0.2, 0.6) * _CIRCLE, self._pick([thread, toy_colour(random)]))

    def _put(self, sprite: Array, anchor: tuple[float, float], scale: float, *colours: Array) -> Array:
        turn: Array = cv2.getRotationMatrix2D(anchor, self._random.uniform(0, 360), scale * _FINE)
        turn[:, 2] += self._anywhere() - anchor
        layer = cv2.warpAffine(sprite, turn, _SHAPE)
        opacity = cv2.extractChannel(layer, 3)
        self._shade(np.roll(opacity, np.int32(self._suns[0, ::-1] * 8), (0, 1)))
        paints = 255 * np.array([*colours, (1, 1, 1), (0, 0, 0)], np.float32).T
        under = cv2.multiply(self._canvas, cv2.merge([1 - opacity] * 3), dtype=cv2.CV_32F)
        self._canvas = cv2.convertScaleAbs(under + cv2.transform(layer, paints))
        return opacity

    def _shade(self, shadow: Array) -> None:
        side = int(self._random.integers(1, 12))
        kept = 1 - self._random.uniform(0.05, 0.6) * cv2.blur(shadow, (side, side))
        self._canvas = cv2.multiply(self._canvas, cv2.merge([kept] * 3), dtype=cv2.CV_8U)

    def _fish(self) -> None:
        colour = toy_colour(self._random)
        self._put(self._pick(self._stock.fish), (16, 16), self._random.uniform(0.65, 1.3), colour, colour)

    def _shark(self) -> None:
        u = self._random.uniform
        skin = bgr(u(0.54, 0.66), u(0.02, 0.8), u(0.15, 0.9))
        self._put(self._pick(self._stock.sharks), (u(150, 220), 100), u(0.5, 0.9), skin, bgr(0.98, 0.7, 0.6))

    def _arm(self) -> Array:
        random, u = self._random, self._random.uniform
        colours = skin_colour(random), self._pick([toy_colour(random), any_colour(random)])
        return self._put(self._pick(self._stock.arms), (u(220, 310), 70), u(0.5, 1), *colours)

    def _clutter(self) -> None:
        """A counter, a button, a ring or a brick."""
        random, u, at = self._random, self._random.uniform, self._anywhere()
        if random.random() < 0.6:
            radius = u(6, 24)
            self._fill(at + radius * _CIRCLE, toy_colour(random))
            if radius > 17 or random.random() < 0.3:
                self._fill(at + radius * u(0.2, 0.9) * _CIRCLE, any_colour(random))
            return
        brick = at + (_SQUARE * (u(17, 30), u(5, 12))) @ _rotation(u(0, np.pi))
        colour = toy_colour(random)
        self._fill(_hull(brick, brick - self._lean * 12), colour * u(0.4, 0.9))
        self._fill(brick, colour)

    def _throw(self) -> Array:
        random, u = self._random, self._random.uniform
        dice: list[tuple[Array, float, float, Array]] = []
        feet, shadows = [], np.zeros((len(self._suns), *_SHAPE), np.float32)
        for _ in range(MAX_DICE):
            radius = SPOT * _FINE * np.exp(u(-0.3, 0.3))
            half, turn = radius / u(0.52, 0.84), _rotation(u(0, np.pi))
            top = u(22, _SHAPE[0] - 22, 2)
            if dice and random.random() < 0.25:
                top = dice[-1][0] + self._pick(_CIRCLE) * u(2.2, 3) * half
            if all(np.hypot(*(top - other[0])) > 1.15 * (half + other[2]) for other in dice):
                dice.append((top, radius, half, turn))
                feet.append(top - 2 * half * self._lean + half * _SQUARE @ turn)
        for shadow, sun in zip(shadows, self._suns, strict=True):
            for foot, (_, _, half, _) in zip(feet, dice, strict=True):
                cv2.fillPoly(shadow, [cv2.convexHull(np.array([*foot, *foot + 2 * half * sun], np.int32))], 1)
            self._shade(shadow)
        truth = np.zeros((MAX_DICE, 6), np.float32)
        for row, die in zip(truth, sorted(dice, key=lambda die: -die[0] @ self._lean), strict=False):
            row[:] = *(die[0] + 0.5) / _FINE - 0.5, die[1] / _FINE, *self._die(*die), 1
        return truth

    def _die(self, top: Array, radius: float, half: float, turn: Array) -> tuple[bool, bool]:
        random, u = self._random, self._random.uniform
        dark, blank, down = random.random() < 0.45, random.random() < 0.12, -2 * half * self._lean
        if dark:
            body = bgr(u(), u(0, 0.3), u(0.03, 0.24))
        else:
            body = bgr(u(0.07, 0.15), u(0, 0.4 if random.random() < 0.15 else 0.1), u(0.8, 1))
        rounded = random.choice([u(0, 0.2), u(0, 0.6)])
        face = np.sign(_CIRCLE.round(6)) * (1 - rounded) + rounded * _CIRCLE
        face = _hull(face, _SQUARE * (1 - 0.3 * rounded)) * half @ turn
        self._fill(top + _hull(face, face + down), body * u(0.45, 0.95))
        for normal in (*turn, *-turn):
            if normal @ down > 0:
                light = u(0.45, 1.05) if random.random() < 0.8 else u(0.3, 1.25)
                middle, axes = (
                    top + half * normal + down / 2,
                    np.array([half * normal[::-1] * (1, -1), down / 2]),
                )
                self._fill(middle + (1 - 0.3 * rounded) * _SQUARE @ axes, body * light)
                if random.random() < 0.9:
                    self._fill(middle + radius / half * _CIRCLE @ axes, self._spot(dark=dark) * light)
        gleam = u(0, 0.25) * (random.random() < 0.3)
        self._fill(top + face, body + gleam + 0.1 * random.random() * dark)
        self._fill(top + face * 0.9, body + gleam)
        if not blank:
            self._fill(top + radius * _CIRCLE, self._spot(dark=dark) + gleam)
            if random.random() < 0.4:
                self._fill(top + radius * u(0.18, 0.36) * _CIRCLE, self._pick([body, body, 1 - body]))
        return dark, blank

    def _spot(self, *, dark: bool) -> Array:
        """A colour that shows on the body."""
        while True:
            colour = toy_colour(self._random)
            if self._random.random() < 0.06:
                colour = bgr(0.93, self._random.uniform(0.3, 0.55), 0.95)
            if colour.max() > 0.4 if dark else colour.min() < 0.66:
                return colour

    def _film(self) -> Array:
        random, u = self._random, self._random.uniform
        picture: Array = cv2.resize(self._canvas, (SIDE, SIDE), interpolation=cv2.INTER_AREA)
        picture = picture.astype(np.float32)
        light = np.exp(
            u(-1.1, 0.15) + random.normal(0, 0.05, 3) + random.normal(0, 0.12) * np.array([-1, 0, 1])
        )
        picture *= np.exp(u(0, 0.2) * smooth_noise(random, picture.shape, 50))[..., None]
        picture = cv2.transform(picture + u(0, 70) * (random.random() < 0.2), np.diag(light))
        blur = u(0.2, 0.9) if random.random() < 0.7 else u(0.9, 1.8)
        picture = cv2.GaussianBlur(picture, (0, 0), blur * u(0.7, 1.3), sigmaY=blur)
        picture = picture + u(0, 4) * random.standard_normal(picture.shape, np.float32)
        size = round(SIDE * u(0.7, 2))
        large = cv2.resize(picture.clip(0, 255).astype(np.uint8), (size, size))
        return cv2.resize(through_jpeg(large, round(u(50, 96))), (SIDE, SIDE))


def _hull(*outlines: Array) -> Array:
    return cv2.convexHull(np.vstack(outlines).astype(np.float32))[:, 0]


def _rotation(angle: float) -> Array:
    return np.array([[np.cos(angle), np.sin(angle)], [-np.sin(angle), np.cos(angle)]])
