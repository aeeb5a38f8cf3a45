"""A pinhole camera."""

import math

import numpy as np

from sharkboard.simulator.look import Mount
from sharkvision.frame import Array

_MIN_DEPTH = 0.5


def turned(angle: float) -> Array:
    """Turns row vectors about the vertical axis."""
    cos, sin = math.cos(angle), math.sin(angle)
    return np.array([[cos, sin, 0], [-sin, cos, 0], [0, 0, 1]])


class Lens:
    def __init__(self, mount: Mount) -> None:
        eye = np.array(mount.eye)
        forward = (np.array([*mount.aim, 0]) - eye) / mount.distance
        right = np.array([-math.sin(mount.bearing), math.cos(mount.bearing), 0])
        axes = turned(mount.roll) @ np.array([right, np.cross(forward, right), forward])
        width, height = mount.size
        focal = height / 2 * mount.distance / mount.reach
        self._matrix = np.array([[focal, 0, (width - 1) / 2], [0, focal, (height - 1) / 2], [0, 0, 1]]) @ axes
        self._offset = -self._matrix @ eye

    @property
    def homography(self) -> Array:
        """From the table's plane to pixels."""
        return np.column_stack([self._matrix[:, :2], self._offset])

    def project(self, points: Array) -> Array:
        seen = points @ self._matrix.T + self._offset
        # Only the far end of an arm comes this near, well outside the picture.
        pixels: Array = seen[:, :2] / np.maximum(seen[:, 2:], _MIN_DEPTH)
        return pixels
