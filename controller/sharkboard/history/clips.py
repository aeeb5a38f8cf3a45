"""The replay of a bite, and the film that is made of it for phones to play and keep."""

import io
from collections.abc import Sequence
from contextlib import closing
from typing import NamedTuple

from sharkboard.protocol.errors import SharkboardError

SLOW_MOTION = 3
RATE = 30  # Video players stutter on the few frames a second of slow motion, so the encoder repeats them.


class Replay(NamedTuple):
    fish: str
    fps: float
    jpegs: Sequence[bytes]

    def summary(self, bite: int) -> dict[str, object]:
        return {"bite": bite, "fish": self.fish, "frames": len(self.jpegs), "fps": self.fps}


def as_clip(replay: Replay) -> bytes:
    """Once at its own speed, and then in slow motion."""
    import cv2  # These are slow to import, and most commands make no film.
    import numpy as np

    from sharkvision.frame import Frame
    from sharkvision.sources.clip import Encoder

    decoded = (cv2.imdecode(np.frombuffer(jpeg, np.uint8), cv2.IMREAD_COLOR) for jpeg in replay.jpegs if jpeg)
    if not (pictures := [picture for picture in decoded if picture is not None]):
        raise SharkboardError("The replay is damaged, so no clip can be made of it.", "replay_damaged")
    slowed = [picture for picture in pictures for _ in range(SLOW_MOTION)]
    with closing(Encoder(file := io.BytesIO(), Frame(0, pictures[0]), RATE)) as encoder:
        for number, picture in enumerate([*pictures, *slowed]):
            encoder.write(Frame(number / max(replay.fps, 1.0), picture))
    return file.getvalue()
