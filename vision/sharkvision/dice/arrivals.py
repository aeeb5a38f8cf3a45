"""Finds where small things have come to rest, so that only those places need a close look."""

import math
from collections.abc import Sequence

import cv2
import numpy as np

from sharkvision.frame import Array, Frame
from sharkvision.geometry import overhead_view, resample

REACH = 3.2
"""Board units from the pivot: a wide picture that the board fills from top to bottom ends about here."""
NEW = 4
"""Levels out of 255 by which a place must stand out: above noise, below a yellow spot on a white cloth."""
FADE_SECONDS = 1.5
"""Seconds in which a thing stops being new: long enough to outlast a camera's hunt for focus."""
PAIR_REACH, PAIR_FAVOUR = 1.0, 3
"""Two dice from one hand mostly land within so many board units, so near a lone die a place counts so many
times. The other may lie in a shadow, or on a cloth that a knock has made new all over."""
_SPOT = 1.3
"""Pixels of a spot's radius here: the fewest that every spot shows in, wherever it falls on the grid."""
_DIE, _PATCH, _SURROUNDINGS = 5, 7, 15
"""Pixels across a die, a die with its rim of table, and the table that it must stand out from."""
_BARE = 16
"""Levels out of 255 by which a bare place may differ from the lasting picture."""
_MEAN = np.full((1, 3), 1 / 3, np.float32)


class Arrivals:
    """Keeps a coarse picture of the table from above, in board coordinates, so the camera may sway."""

    def __init__(self, spot_radius: float, frame: Frame, view: Array, gain: Array) -> None:
        """Whatever lies on the table in this frame has not arrived."""
        self._pixel = spot_radius / _SPOT
        self._t, self._view, self._moved_at = frame.t, view, -math.inf
        self._side = round(2 * REACH / self._pixel)
        self._lasting = self._shrink(frame.image, view, gain, (0, 0, self._side, self._side))
        self._before, self._recent = self._lasting.copy(), self._lasting.copy()
        self._box = self._in_frame(frame.image, view)

    def expect_print(self, plate: Array, radius: float) -> None:
        """Within this radius the empty board is known, also where the shark or an arm has lain so far."""
        whole = (0, 0, self._side, self._side)
        printed = self._shrink(plate, overhead_view(len(plate)), np.eye(3), whole)
        along = np.arange(self._side) * self._pixel - REACH
        np.copyto(self._lasting, printed, where=(np.hypot(along, along[:, None]) < radius)[..., None])

    def find(
        self,
        frame: Frame,
        view: Array,
        gain: Array,
        known: Sequence[Array],
        limit: int,
        alone: Array | None = None,
    ) -> list[Array]:
        """The plainest places, except those that are `known`. `alone` is a die that waits for the other."""
        if view is not self._view:
            self._view, self._moved_at, self._box = view, frame.t, self._in_frame(frame.image, view)
        left, top, width, height = box = self._box
        now, corner = self._shrink(frame.image, view, gain, box), self._pixel * np.array([left, top]) - REACH
        before, recent, lasting = (
            each[top : top + height, left : left + width]
            for each in (self._before, self._recent, self._lasting)
        )
        # The lasting picture knows the cloth that a hand uncovers, and the recent one a change of light.
        new = cv2.transform(cv2.min(cv2.absdiff(now, lasting), cv2.absdiff(now, recent)), _MEAN)
        if abs(frame.t - self._moved_at) < FADE_SECONDS:
            # Far from the board its view is less exact, so the cloth's edges and the frame's seem to move.
            edges = cv2.morphologyEx(lasting, cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8))
            new = cv2.subtract(new, cv2.transform(edges, _MEAN / 2))
        still = cv2.subtract(new, cv2.transform(cv2.absdiff(now, before), _MEAN))
        plainness = cv2.subtract(cv2.blur(still, (_DIE, _DIE)), cv2.blur(new, (_SURROUNDINGS, _SURROUNDINGS)))
        kept = math.exp(-abs(frame.t - self._t) / FADE_SECONDS)
        cv2.addWeighted(recent, kept, now, 1 - kept, 0, recent)
        # One level at a time, which tends to the median and so leaves out passing arms.
        step = np.ones_like(now)
        cv2.min(cv2.max(now, cv2.subtract(lasting, step)), cv2.add(lasting, step), lasting)
        before[:], self._t = now, frame.t

        def pixel_of(place: Array) -> list[int]:
            return [round(each) for each in (place - corner) / self._pixel]

        if alone is not None:
            favour, reach = np.ones_like(plainness), round(PAIR_REACH / self._pixel)
            plainness = cv2.multiply(plainness, cv2.circle(favour, pixel_of(alone), reach, PAIR_FAVOUR, -1))
        for place in known:
            cv2.circle(plainness, pixel_of(place), _DIE - 1, 0, -1)
        places: list[Array] = []
        while len(places) < limit:
            _, level, _, pixel = cv2.minMaxLoc(plainness)
            if level < NEW:
                break
            cv2.circle(plainness, pixel, _DIE - 1, 0, -1)
            places.append(np.array(pixel) * self._pixel + corner)
            # Each look makes it less new, so that nothing can keep the looks from a die.
            patch = tuple(slice(max(each - _DIE, 0), each + _DIE + 1) for each in pixel[::-1])
            recent[patch] = cv2.addWeighted(recent[patch], 0.5, now[patch], 0.5, 0)
        return places

    def is_bare(self, place: Array) -> bool:
        """Nothing lies at the place. Never just after the view has moved, when a thing may only seem gone."""
        pixel = ((place + REACH) / self._pixel).tolist()
        now, lasting = (
            cv2.getRectSubPix(each, (_DIE, _DIE), pixel) for each in (self._before, self._lasting)
        )
        return abs(self._t - self._moved_at) >= FADE_SECONDS and cv2.absdiff(now, lasting).max() < _BARE

    def familiarity(self, place: Array) -> float:
        """The share of what now lies at a place that the lasting picture explains, in any light or shadow."""
        x, y = np.rint((place + REACH) / self._pixel).astype(int).tolist()
        now = cv2.getRectSubPix(self._before, (_PATCH, _PATCH), (x, y), patchType=cv2.CV_32F)
        # A pixel larger on each side, since the view is not exact.
        lasting = cv2.getRectSubPix(self._lasting, (_PATCH + 2, _PATCH + 2), (x, y), patchType=cv2.CV_32F)
        mean, spread = (each.ravel() for each in cv2.meanStdDev(now))
        gain = (np.array(cv2.mean(lasting[1:-1, 1:-1])[:3]) + 1) / (mean + 1)
        unexplained = cv2.matchTemplate(lasting, now * gain.astype(np.float32), cv2.TM_SQDIFF).min()
        return float(1 - unexplained / (_PATCH**2 * np.square(gain * spread).sum() + 1))

    def _in_frame(self, image: Array, view: Array) -> Sequence[int]:
        """The left, top, width and height of the part of the picture that the camera sees."""
        height, width = image.shape[:2]
        corners = np.linalg.solve(view, [[0, width, 0, width], [0, 0, height, height], [1, 1, 1, 1]])
        if corners[2].min() * corners[2].max() <= 0:  # the horizon is in view
            return 0, 0, self._side, self._side
        pixels = ((corners[:2] / corners[2] + REACH) / self._pixel).clip(0, self._side - 1)
        return cv2.boundingRect(pixels.T.astype(np.int32))

    def _shrink(self, image: Array, view: Array, gain: Array, box: Sequence[int]) -> Array:
        x, y = (self._pixel * each - REACH for each in box[:2])
        to_board = np.array([[self._pixel, 0, x], [0, self._pixel, y], [0, 0, 1]])
        return cv2.transform(resample(image, view @ to_board, (box[2], box[3])), gain)
