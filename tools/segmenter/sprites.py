"""Invented fish, dice, sharks, arms and heads, shaded but not yet coloured.

A sprite has four channels, each multiplied by its opacity: how much of its main colour shows, how much of its
second colour, how much white, and the opacity. Everything faces right.
"""

import cv2
import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike

from sharkvision.frame import Array
from tools.segmenter.prints import smooth_noise

MAIN, SECOND, WHITE, BLACK = (1, 0, 0), (0, 1, 0), (0, 0, 1), (0, 0, 0.05)


class Sprite:
    """Parts are painted from the bottom up, each blown up like a cushion and lit from one side."""

    def __init__(self, random: Generator, width: int, height: int) -> None:
        self.pixels = np.zeros((height, width, 4), np.float32)
        light = np.array([*random.normal(0, 0.55, 2), 1])
        self._light = light / np.linalg.norm(light)
        self._ambient = random.uniform(0.25, 0.7) if random.random() < 0.88 else 0.92
        self._gloss, self._polish = random.uniform(0, 0.5) * (random.random() < 0.75), random.uniform(8, 60)

    def oval(self, middle: ArrayLike, axes: ArrayLike, paint: ArrayLike, degrees: float = 0) -> None:
        mask = self._mask()
        cv2.ellipse(
            mask, (np.array(middle, float).tolist(), (2.0 * np.abs(axes)).tolist(), degrees), 1, cv2.FILLED
        )
        self._paint(mask, paint)

    def rod(self, start: ArrayLike, end: ArrayLike, width: float, paint: ArrayLike) -> None:
        mask = self._mask()
        cv2.line(mask, np.array(start, int).tolist(), np.array(end, int).tolist(), 1, max(round(width), 1))
        self._paint(mask, paint)

    def shape(self, corners: ArrayLike, paint: ArrayLike) -> None:
        mask = self._mask()
        cv2.fillPoly(mask, [np.array(corners, np.int32)], 1)
        self._paint(mask, paint)

    def decorate(self, share: Array, paint: ArrayLike) -> None:
        """Paints over this share of the main colour, and keeps its shading."""
        covered = self.pixels[..., 0] * share
        self.pixels[..., :3] += covered[..., None] * (
            np.array(paint, np.float32) - np.array(MAIN, np.float32)
        )

    def _mask(self) -> Array:
        return np.zeros(self.pixels.shape[:2], np.uint8)

    def _paint(self, mask: Array, paint: ArrayLike) -> None:
        x, y, width, height = cv2.boundingRect(mask)
        if not width:
            return
        box = np.s_[max(y - 2, 0) : y + height + 2, max(x - 2, 0) : x + width + 2]
        depth = np.minimum(cv2.distanceTransform(mask[box], cv2.DIST_L2, 5), 99)
        relief = cv2.GaussianBlur(np.sqrt(depth * (2 * depth.max() - depth)), (0, 0), 0.8 + depth.max() / 12)
        normal = np.dstack([-np.gradient(relief, axis=1), -np.gradient(relief, axis=0), np.ones_like(relief)])
        normal /= np.linalg.norm(normal, axis=2, keepdims=True)
        shade = self._ambient + (1 - self._ambient) * np.maximum(normal @ self._light, 0)
        half = self._light + np.array([0, 0, 1])
        colour = np.dstack([shade[..., None] * paint, np.ones_like(shade)])
        colour[..., 2] += self._gloss * np.maximum(normal @ half / np.linalg.norm(half), 0) ** self._polish
        self.pixels[box][mask[box] > 0] = colour[mask[box] > 0]


def fish(random: Generator) -> Array:
    """About 40 pixels long, in the middle of 64."""
    u, sprite = random.uniform, Sprite(random, 64, 64)
    length, width, lean = u(13, 18), u(8, 14), random.normal(0, 3, 2)
    middle, fins = np.array([34.0, 32.0]), np.array(MAIN) * u(0.65, 1.05)
    if random.random() < 0.4:
        sprite.oval(middle - lean, (length * u(0.8, 1.1), width * u(0.9, 1.15)), fins)
    spread, tail = u(2, 13), middle[0] - length - u(3, 10)
    sprite.shape([(28, 32), (tail, 32 - spread + lean[1]), (tail, 32 + spread + lean[1])], fins)
    for side in (-1, 1)[: 2 * (random.random() < 0.6)]:
        sprite.oval((u(28, 34), 32 + side * width), (u(4, 7), u(2, 4)), fins, -side * u(10, 60))
    sprite.oval(middle, (length, width), MAIN)
    if random.random() < 0.1:
        bands = np.sin(np.arange(64, dtype=np.float32) / u(1.5, 3) + u(0, 6)) > 0.6
        sprite.decorate(bands[None], WHITE if random.random() < 0.5 else np.array(MAIN) * 0.4)
    if random.random() < 0.7:
        sprite.oval(middle + lean - (u(0, 5), 0), (u(6, 11), u(1.2, 3.5)), np.array(MAIN) * u(0.5, 1.1))
    eye, ahead, apart = u(2, 4.5), length * u(0.35, 0.7), width * u(0.4, 0.8)
    for side in (-1, 1)[: random.choice([0, 1, 2, 2, 2, 2])]:
        at = middle + lean / 2 + (ahead, side * apart)
        sprite.oval(at, (eye, eye), WHITE)
        sprite.oval(at + np.array([0.7, side * 0.7]), (eye * 0.6, eye * 0.6), BLACK)
    return sprite.pixels


def die(random: Generator) -> Array:
    sprite, half = Sprite(random, 64, 64), random.uniform(11, 16)
    square = 32 + half * np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)])
    body = np.array(WHITE) * random.choice([0.1, 0.9, 0.9])
    sprite.shape(square + random.normal(0, 3, 2), body * 0.7)
    sprite.shape(square, body)
    sprite.oval((32, 32), (half * 0.6, half * 0.6), MAIN)
    return sprite.pixels


def shark(random: Generator) -> Array:
    """The nose is at (230, 100) of 260 × 200. The second colour is that of the gums, and of some paint."""
    u, sprite = random.uniform, Sprite(random, 260, 200)
    half, length, blunt = u(36, 52), u(150, 210), u(2, 5)
    along = np.linspace(0, 1, 40)
    snout, taper = np.maximum(1 - along / 0.3, 0), np.maximum(along - 0.3, 0) / 0.72
    widths = half * (1 - snout**blunt) ** (1 / blunt) * (1 - taper ** u(1.3, 2.4))
    spine = np.stack([230 - along * length, 100 + u(-10, 60) * np.maximum(along - 0.2, 0) ** 2], axis=1)
    across = np.stack([0 * widths, widths], axis=1)
    body, fins = np.vstack([spine - across, (spine + across)[::-1]]), np.array(MAIN) * u(0.55, 1)
    arm_paint = np.array(MAIN if random.random() < 0.7 else WHITE) * u(0.3, 0.9)
    sprite.rod(spine[12], (spine[12, 0] + u(-15, 15), 0), u(6, 16), arm_paint)
    for side in (-1, 1):
        root = spine[18] + side * across[18]
        if random.random() < 0.6:
            sprite.oval(root + side * across[18] / 10, (u(14, 26), u(6, 11)), fins, -side * u(25, 70))
        else:
            tip = root + np.array([-u(5, 30), side * u(8, 28)])
            sprite.shape([root + np.array([u(8, 18), 0]), tip, root - (u(6, 14), side * 8)], fins)
    _lower_jaw(random, sprite, body, along)
    if random.random() < 0.6:
        sprite.oval(spine[-1], (u(15, 28), u(2.5, 12)), fins, u(-50, 50))
    else:
        for side in (-1, 1):
            sprite.rod(spine[-2], spine[-1] + (-u(8, 20), side * u(6, 22)), u(4, 11), fins)
    sprite.shape(body, MAIN)
    if random.random() < 0.5:
        sprite.shape(np.vstack([body[:16], body[-16:]]), np.array(MAIN) * u(0.9, 1.2))
    for _ in range(random.choice([0, 0, 1, 1, 1, 2])):
        _paint_job(random, sprite, np.column_stack([spine, widths])[::-1])
    if random.random() < 0.25:
        _grin(random, sprite, body)
    sprite.oval(spine[21] + (0, u(-18, 18)), (u(12, 24), u(3, 10)), np.array(MAIN) * u(0.35, 0.9), u(-25, 25))
    sprite.oval(spine[28] + (0, u(-8, 8)), (u(3, 6), u(2, 4)), BLACK)
    eye, back, apart, lean = u(4, 11), u(5, 60), half * u(0.45, 0.9), random.normal(0, 9)
    for side in (-1, 1):
        at = np.array([230 - back, 100 + side * apart + lean])
        sprite.oval(at, (eye, eye), WHITE)
        sprite.oval(at + random.normal(0, 1.5, 2), (eye / 2, eye / 2), BLACK)
    return sprite.pixels


def _lower_jaw(random: Generator, sprite: Sprite, body: Array, along: Array) -> None:
    u = random.uniform
    if random.random() < 0.15:  # at a slant, its flank shows below the back
        sprite.shape(body + random.normal(0, 8, 2), np.array(MAIN) * u(0.3, 1) + np.array(WHITE) * u(0, 0.4))
    elif random.random() < 0.4:
        _jaw_from_the_side(random, sprite, body)
    elif random.random() < 0.65:
        gape = np.array([u(-6, 16), random.normal(0, random.choice([7, 20]))])
        opening = np.maximum(1 - np.concatenate([along, along[::-1]]) * u(0.5, 2), 0)[:, None]
        sprite.shape(body + gape * opening, (u(0, 0.3), u(0, 0.15), u(0.4, 1)))
        if random.random() < 0.7:
            jaw, gums, teeth = np.r_[:14, -14:0], u(0.3, 0.9), u(0.2, 0.9)
            sprite.shape((body + gape * opening * gums)[jaw], np.array(SECOND) * u(0.4, 1))
            for tooth in (body + gape * opening * teeth)[jaw[:: random.integers(1, 3)]]:
                sprite.oval(tooth, (u(1.5, 4), u(1.5, 4)), WHITE)


def _paint_job(random: Generator, sprite: Sprite, stations: Array) -> None:
    """Pale parts, a saddle, stripes or spots. `stations` are x, y and half width, from tail to nose."""
    u, (y, x) = random.uniform, np.indices(sprite.pixels.shape[:2], np.float32)
    middle, half = (np.interp(x[0], stations[:, 0], stations[:, column]) for column in (1, 2))
    sideways, back = np.abs(y - middle - random.normal(0, 6)), 230 - x
    pale, dark = np.array(WHITE) * u(0.6, 1), np.array(MAIN) * u(0.05, 0.5)
    style = random.choice(["snout", "flanks", "belly", "saddle", "stripes", "spots"])
    if style == "snout":
        depth, paint = u(10, 45) - back + u(-0.2, 0.4) * sideways, pale
    elif style == "flanks":
        depth, paint = sideways - half * u(0.3, 0.8), pale
    elif style == "belly":  # it shows all round the head
        depth, paint = np.maximum(sideways - half * u(0.4, 0.8), u(8, 35) - back), pale
    elif style == "saddle":
        depth, paint = np.minimum(half * u(0.4, 1.2) - sideways, u(25, 60) - np.abs(back - u(60, 110))), dark
    elif style == "stripes":
        period = u(14, 50)
        depth, paint = (np.sin((back + u(-0.4, 0.4) * sideways) / period * 2 * np.pi) - u(0, 0.6)) * 5, dark
    else:
        depth, paint = (smooth_noise(random, x.shape, u(8, 30)) - u(0.4, 1)) * 10, dark
    if random.random() < 0.3:
        paint = (pale, dark, SECOND)[random.integers(3)]
    sprite.decorate(np.clip(0.5 + depth / u(2, 10), 0, 1).astype(np.float32), paint)


def _grin(random: Generator, sprite: Sprite, body: Array) -> None:
    """Lips and teeth that are painted on top of the snout."""
    u, reach = random.uniform, random.integers(4, 9)
    lip = np.vstack([body[-reach:], body[:reach]]) - (u(0, 5), 0)
    inside = (lip - (230, 100)) * (u(0.4, 1), u(0.8, 1)) + (230 - u(8, 24), 100)
    sprite.shape(np.vstack([lip, inside[::-1]]), np.array(SECOND) * u(0.4, 1))
    size = u(2, 4.5)
    for y in np.arange(inside[:, 1].min(), inside[:, 1].max(), size * u(2.2, 3)):
        sprite.oval((np.interp(y, inside[::-1, 1], inside[::-1, 0]) + 2, y), (size, size), WHITE)


def _jaw_from_the_side(random: Generator, sprite: Sprite, body: Array) -> None:
    """At a slant the pale lower jaw lies beside the head like a forearm, with the mouth gaping between."""
    u, side = random.uniform, random.choice([-1, 1])
    shift = np.array([u(-16, 6), side * u(14, 46)])
    belly = body + shift * np.maximum(1 - (230 - body[:, :1]) / u(120, 500), 0)
    sprite.shape(belly, (u(0, 0.2), u(0, 0.08), u(0.4, 1)))
    if random.random() < 0.8:
        edge = body[::-1] if side > 0 else body
        upper = edge[2 : random.integers(10, 19)]
        lower = upper + np.linspace(u(0.5, 0.9), 0, len(upper))[:, None] * shift
        lower[:3] = lower[3] + np.array([[9], [6], [3]]) * (1, -side * u(0, 1.5))
        sprite.shape(np.vstack([upper, lower[::-1]]), np.array(SECOND) * u(0.4, 1))
        for row, way in ((lower, -side), (upper, side)):
            for x, y in row[:: random.integers(1, 3)]:
                sprite.shape([(x - 4, y), (x + 4, y), (x, y + way * u(3, 8))], WHITE)


def arm(random: Generator) -> Array:
    """The fingers are at (300, 70) of 340 × 140. The main colour is skin, and the second the sleeve."""
    u, sprite = random.uniform, Sprite(random, 340, 140)
    palm, reach, fan = u(21, 29), u(2, 38), u(-0.08, 0.3)
    if random.random() < 0.3:  # a pinch, with the other fingers curled up
        reaches = reach * np.array([1, u(0, 1), 0.1, 0.1])[:: random.choice([-1, 1])]
    else:
        reaches = reach * u(0.7, 1.1, 4)
    for finger, length in zip(np.linspace(-1.5, 1.5, 4), reaches, strict=True):
        root = np.array([285, 70 + finger * palm / 2.1])
        way = np.array([np.cos(finger * fan), np.sin(finger * fan)])
        sprite.rod(root - (14, 0), root + way * length, palm / 2.3, MAIN)
        if reach < 16:  # a knuckle
            sprite.oval(root + way * length / 3, (palm / 4, palm / 4.5), MAIN)
    side = random.choice([-1, 1])
    sprite.rod((255, 70 + side * palm * 0.7), (u(275, 300), 70 + side * palm * u(0.9, 1.7)), palm / 2, MAIN)
    wrist, elbow = palm * u(0.6, 0.85), palm * u(0.85, 1.5)
    sprite.shape([(0, 70 - elbow), (255, 70 - wrist), (255, 70 + wrist), (0, 70 + elbow)], MAIN)
    if random.random() < 0.5:
        sprite.oval((264, 70), (u(24, 32), palm), MAIN)
    else:
        knuckles = u(272, 292)
        back = [(235, -wrist), (258, -palm), (knuckles, -0.9 * palm), (knuckles + 5, 0)]
        sprite.shape(np.array([*back, *((x, -y) for x, y in back[-2::-1])]) + np.array([0, 70]), MAIN)
    cuff, loose = u(90, 235) * (random.random() < 0.8), u(2, 10)
    sprite.shape(
        [
            (0, 70 - elbow - loose),
            (cuff, 70 - palm - loose / 2),
            (cuff, 70 + palm + loose / 2),
            (0, 70 + elbow + loose),
        ],
        SECOND,
    )
    if random.random() < 0.4:
        folds = cv2.resize(random.normal(0, 1, (random.integers(2, 14), random.integers(4, 40))), (340, 140))
        sprite.pixels[..., 1] *= np.exp(u(0.1, 0.5) * folds)
        sprite.pixels[..., 2] += sprite.pixels[..., 1] * (folds > 0.5) * u(0, 0.6) * (random.random() < 0.3)
        sprite.pixels[..., 0] *= np.exp(0.07 * folds)
    return sprite.pixels


def head(random: Generator) -> Array:
    sprite = Sprite(random, 160, 160)
    sprite.oval((84, 80), (70, 58), MAIN)
    sprite.oval((random.uniform(68, 84), 80), (68, 62), SECOND)
    hair = cv2.resize(random.normal(0, random.uniform(0, 0.3), (50, 8)), (160, 160))
    sprite.pixels[..., 1] *= np.exp(hair)
    return sprite.pixels
