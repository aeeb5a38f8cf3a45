"""Keeps the few frames of a set-up that matter, held still, and small enough for a Pi's memory."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace

import cv2
import numpy as np

from sharkvision.frame import Array, Frame
from sharkvision.geometry import project, scaling
from sharkvision.jpeg import as_jpeg
from sharkvision.learning.pictures import disc, lit_like, logarithm, mean_of_channels, shrink
from sharkvision.learning.stabiliser import Anchor, warp

PER_SECOND = 3.0
"""Keyframes a second: a stepping shark then shows in several at each rest."""
MAX_KEYFRAMES = 600
"""Keyframes: over three minutes of movement, in about 100 MB."""
_MAX_SIDE = 1280
"""Pixels of a keyframe: the strip is no finer, even if the board fills a third of the picture."""
_SMALL_SIDE = 320
"""Pixels of the picture that is held still: enough for the dividers to show."""
_THUMBNAIL_SIDE = 160
_JPEG_QUALITY = 95
STILLS_KEPT = 3
"""Keyframes of a still spell: the fewest with a median."""

MOVED = 0.035
"""The `change` that is movement: just above what a dim room's noise leaves."""
_MIN_INTERVAL = 0.25
"""Seconds between keyframes: less than a third, since frames come at other rates."""


@dataclass(frozen=True, eq=False)
class Keyframe:
    t: float
    jpeg: bytes
    pose: Array
    """From the pixels of the steadied picture to those of this frame."""
    moving: bool
    """Something has moved since the last moving keyframe."""
    thumbnail: Array

    def image(self) -> Array:
        """As it was filmed."""
        return np.asarray(cv2.imdecode(np.frombuffer(self.jpeg, np.uint8), cv2.IMREAD_COLOR))

    def steadied(self) -> Array:
        image = self.image()
        return warp(image, self.pose, image.shape)


@dataclass(frozen=True)
class Film:
    keyframes: list[Keyframe]
    size: tuple[int, int]
    """Width and height of each keyframe."""
    seconds: float
    lost_seconds: float
    """For so long the picture could not be matched with the keyframes."""
    shot: "_Shot | None" = None
    times: tuple[float, ...] = ()
    """Of every frame that was looked at. With these and the `shot`, `gather` can go on."""

    def small(self, key: Keyframe) -> Array:
        """Its thumbnail, steadied."""
        reduce = scaling(key.thumbnail.shape[1] / self.size[0])
        return warp(key.thumbnail, reduce @ key.pose @ np.linalg.inv(reduce), key.thumbnail.shape)

    def since(self, t: float) -> "Film":
        """Without its earlier keyframes. One that ran full stays so, since that is why it will fail."""
        if not self.shot or len(self.keyframes) == MAX_KEYFRAMES:
            return self
        later = [key for key in self.shot.keyframes if key.t >= t] or self.shot.keyframes
        return gather((), replace(self, shot=replace(self.shot, keyframes=later)))


@dataclass
class _Shot:
    """Frames that show the same table."""

    anchor: Anchor
    shape: tuple[int, ...]
    pose: Array
    last_moved: tuple[Array, Array]
    """The thumbnail and the pose at the last movement."""
    keyframes: list[Keyframe] = field(default_factory=list)
    stills: int = 0
    frames: int = 0

    def add(self, t: float, image: Array, small: Array) -> bool:
        """False if the frame is not of this shot."""
        if image.shape != self.shape:
            return False
        pose = self.anchor.find(small, self.pose) if self.frames else self.pose
        if pose is None:
            return False
        self.pose, self.frames = pose, self.frames + 1
        before, pose_before = self.last_moved
        before = warp(before, pose_before @ np.linalg.inv(pose), small.shape)
        moving = bool(cv2.erode((change(before, small) > MOVED).view(np.uint8), disc(3)).any())
        self.stills = 0 if moving else self.stills + 1
        if moving:
            self.last_moved = small, pose
        if self.stills <= STILLS_KEPT:
            enlarge = scaling(image.shape[1] / small.shape[1])
            jpeg, thumbnail = as_jpeg(image, _JPEG_QUALITY), shrink(small, _THUMBNAIL_SIDE)
            self.keyframes.append(
                Keyframe(t, jpeg, enlarge @ pose @ np.linalg.inv(enlarge), moving, thumbnail)
            )
        return True


def gather(frames: Iterable[Frame], earlier: Film | None = None) -> Film:
    """Of a still spell only the first frames are kept, so a pause costs nothing and weighs nothing.

    A film may begin or end with the camera pointing elsewhere: only its longest shot counts.
    The frames may go on from an `earlier` film, which is left as it is.
    """
    shots = [replace(earlier.shot, keyframes=[*earlier.shot.keyframes])] if earlier and earlier.shot else []
    times = list(earlier.times if earlier else ())
    for frame in frames:
        if times and frame.t < times[-1] + _MIN_INTERVAL:
            continue
        if shots and len(shots[0].keyframes) == MAX_KEYFRAMES:
            continue  # a live film still ends when its user says
        times.append(frame.t)
        image = shrink(frame.image, _MAX_SIDE)
        small = shrink(image, _SMALL_SIDE)
        if not any(shot.add(frame.t, image, small) for shot in shots):
            shots[1:] = [_Shot(Anchor(small), image.shape, np.eye(3), (small, np.eye(3)))]
            shots[-1].add(frame.t, image, small)
        shots.sort(key=lambda shot: -len(shot.keyframes))
    if not shots:
        return Film([], (0, 0), 0.0, 0.0)
    shot, seconds = shots[0], times[-1] - times[0]
    size = shot.shape[1], shot.shape[0]
    lost = seconds * (1 - shot.frames / len(times))
    return Film(_in_usual_pose(shot.keyframes, size), size, seconds, lost, shot, tuple(times))


def change(before: Array, now: Array) -> Array:
    """The relative difference of two small pictures of one pose, less what shake or focus does to edges."""
    then, lit = (logarithm(cv2.blur(each, (3, 3))) for each in (before, lit_like(before, now)))
    slack = cv2.morphologyEx(then, cv2.MORPH_GRADIENT, disc(3)) / 4
    return np.asarray(mean_of_channels(cv2.absdiff(then, lit) - slack))


def _in_usual_pose(keyframes: list[Keyframe], size: tuple[int, int]) -> list[Keyframe]:
    """The first frame may have been taken while the camera was still being aimed."""
    corners = np.array([project(key.pose, [(0, 0), size]).ravel() for key in keyframes])
    usual = keyframes[int(np.abs(corners - np.median(corners, axis=0)).sum(axis=1).argmin())]
    back = np.linalg.inv(usual.pose)
    return [replace(key, pose=key.pose @ back) for key in keyframes]
