"""Invented colours, and the print of invented tracks, unwrapped."""

import colorsys

import cv2
import numpy as np
from numpy.random import Generator

from sharkvision.frame import Array

ROWS, COLUMNS = 80, 400
_FINE = 2
_TOY_HUES = (0.0, 0.0, 0.07, 0.14, 0.14, 0.36, 0.36, 0.6, 0.6, 0.6, 0.77, 0.92)


def bgr(hue: float, saturation: float, value: float) -> Array:
    return np.array(colorsys.hsv_to_rgb(hue % 1, saturation, value)[::-1], np.float32)


def any_colour(random: Generator) -> Array:
    return bgr(random.random(), random.random(), random.uniform(0.1, 1))


def toy_colour(random: Generator) -> Array:
    u, lot = random.uniform, random.random()
    if lot < 0.16:
        return bgr(u(), u(0, 0.12), u(0.75, 1))
    if lot < 0.2:
        return bgr(u(), u(0, 0.3), u(0.1, 0.25))
    return bgr(random.choice(_TOY_HUES) + random.normal(0, 0.02), u(0.5, 1), u(0.55, 1))


def shark_colour(random: Generator) -> Array:
    u, lot = random.uniform, random.random()
    if lot < 0.45:  # blue to grey
        return bgr(u(0.54, 0.66), u(0.02, 0.8), u(0.3, 0.9))
    if lot < 0.58:
        return bgr(u(0.5, 0.7), u(0, 0.3), u(0.1, 0.3))
    if lot < 0.64:  # white, or as near to skin as an orange shark gets
        return bgr(u(0.02, 0.1), u(0, 0.9), u(0.6, 1))
    return bgr(u(), u(0.3, 0.95), u(0.3, 0.95))


def skin_colour(random: Generator) -> Array:
    value = random.uniform(0.3, 1)
    return bgr(
        random.normal(0.055, 0.02), np.clip(0.75 - 0.5 * value + random.normal(0, 0.08), 0.1, 1), value
    )


def smooth_noise(random: Generator, shape: tuple[int, ...], grain: float) -> Array:
    cells = random.standard_normal([round(side / grain) + 2 for side in shape[:2]], np.float32)
    return cv2.resize(cells, shape[1::-1], interpolation=cv2.INTER_CUBIC)


def track(random: Generator) -> Array:
    u, shape, lot = random.uniform, (ROWS * _FINE, COLUMNS * _FINE), random.random()
    if lot < 0.78:
        water = bgr(random.normal(0.56, 0.04), u(0.2, 0.95), u(0.35, 0.95))
    else:
        water = any_colour(random) if lot < 0.9 else bgr(u(0.06, 0.13), u(0.2, 0.6), u(0.5, 0.9))
    picture = water * np.exp(u(0, 0.2) * smooth_noise(random, shape, u(40, 200)))[..., None]
    _spaces(random, picture, water)
    ripples = np.exp(-np.square(smooth_noise(random, shape, u(15, 50)) * u(6, 14)))
    picture += u(0, 0.25) * ripples[..., None] * (1 - picture)
    for _ in range(random.choice([3, 15, 30, 60, 110])):
        _figure(random, picture)
    return cv2.resize(picture.clip(0, 1), (COLUMNS, ROWS), interpolation=cv2.INTER_AREA)


def _spaces(random: Generator, picture: Array, water: Array) -> None:
    u, style = random.uniform, random.integers(5)
    space, top, bottom = round(u(26, 76)), round(u(16, 40)), round(u(120, 144))
    ink = (water * u(0.1, 0.5) if random.random() < 0.4 else water + (1 - water) * u(0.5, 1)).tolist()
    patch = water * u(0.6, 1.3) + u(0, 0.25) if random.random() < 0.8 else any_colour(random)
    thick, chequered, rows = int(random.integers(1, 4)), random.random() < 0.5, np.arange(top, bottom)
    lines = np.arange(0, picture.shape[1], space)
    for index, x in enumerate((lines + u(-0.12, 0.12, len(lines)) * space).astype(int).clip(0).tolist()):
        if style == 0:
            stone = ((x + space / 2, (top + bottom) / 2), (space * 0.92, bottom - top), u(-4, 4))
            cv2.ellipse(picture, stone, patch.tolist(), cv2.FILLED)
            cv2.ellipse(picture, stone, ink, thick)
            continue
        if chequered and index % 2:
            picture[top:bottom, x + 1 : x + space] = patch
        if style == 1:
            for y in rows[::8].tolist():
                cv2.circle(picture, (x, y), thick, ink, cv2.FILLED)
        else:
            line = np.stack([x + (style == 2) * 4 * np.sin(rows / 4), rows], axis=1)
            cv2.polylines(picture, [line.astype(np.int32)], False, ink, thick)
    if style == 3:
        for y in (top, bottom) if random.random() < 0.7 else range(0, len(picture), space):
            cv2.line(picture, (0, y), (picture.shape[1], y), ink, thick)


def _figure(random: Generator, picture: Array) -> None:
    """A printed fish, weed or rock."""
    u, colour, lot = random.uniform, toy_colour(random), random.random()
    at = np.array([u(0, picture.shape[1]), u(0, len(picture))])
    if lot < 0.55:
        size, angle = u(6, 18), u(0, 2 * np.pi)
        way, side = size * np.array([[np.cos(angle), np.sin(angle)], [-np.sin(angle), np.cos(angle)]])
        tail = np.array([at, at - 1.6 * way + 0.6 * side, at - 1.6 * way - 0.6 * side], np.int32)
        cv2.fillPoly(picture, [tail], (colour * u(0.7, 1)).tolist())
        body = (tuple(at), (2 * size, size * u(0.9, 1.6)), np.degrees(angle))
        cv2.ellipse(picture, body, colour.tolist(), cv2.FILLED)
        cv2.ellipse(picture, body, (colour * u(0.3, 1)).tolist(), 1)
        for radius, grey in ((3, 1.0), (1, 0.0)):
            cv2.circle(picture, (at + 0.55 * way).astype(int).tolist(), radius, (grey,) * 3, cv2.FILLED)
    elif lot < 0.85:
        for _ in range(random.integers(2, 6)):
            stem = at + np.cumsum(random.normal(0, 6, (4, 2)), axis=0)
            cv2.polylines(
                picture, [stem.astype(np.int32)], False, colour.tolist(), int(random.integers(2, 6))
            )
    else:
        rock = cv2.convexHull((at + random.normal(0, u(6, 16), (7, 2))).astype(np.int32))
        cv2.fillPoly(picture, [rock], any_colour(random).tolist())
