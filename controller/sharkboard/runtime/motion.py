"""A cheap look at what has changed in the picture, for when vision is not at work."""

import cv2
import numpy as np

from sharkvision.frame import Array
from sharkvision.learning.pictures import lit_like

THUMBNAIL_WIDTH = 120
MIN_CHANGE = 16  # levels
MIN_MOVING_SHARE = 0.002  # share of the picture; a hand is ten times that


def thumbnail(image: Array) -> Array:
    step = max(1, image.shape[1] // (2 * THUMBNAIL_WIDTH))
    size = (THUMBNAIL_WIDTH, round(THUMBNAIL_WIDTH * image.shape[0] / image.shape[1]))
    return cv2.resize(image[::step, ::step], size, interpolation=cv2.INTER_AREA)


def changes(before: Array, now: Array) -> Array:
    """Which pixels differ between two thumbnails. A change of exposure does not count."""
    return np.asarray(cv2.absdiff(before, lit_like(before, now)).max(axis=2) > MIN_CHANGE)


def has_motion(before: Array, now: Array) -> bool:
    return before.shape != now.shape or bool(changes(before, now).mean() > MIN_MOVING_SHARE)
