"""The board from straight above during a doubt (R16), for a terminal to point to."""

import math
from collections.abc import Sequence
from pathlib import Path

from sharkboard.game.events import Event
from sharkboard.runtime.frames import Frames
from sharkboard.runtime.service import Actions, Service, Snapshot

EVERY_SECONDS = 1.0  # again and again, since a hand may be in the way at first


class DoubtPicture(Service):
    def __init__(self, frames: Frames, path: Path) -> None:
        self._frames, self._path = frames, path
        self._taken_at = -math.inf

    def step(self, snapshot: Snapshot, events: Sequence[Event]) -> Actions:
        if not snapshot.doubt:  # A wish that a hidden board has held up would outlast even an erase.
            self._frames.picture_wanted = None
        elif not snapshot.long_paused and snapshot.now - self._taken_at >= EVERY_SECONDS:
            self._taken_at, self._frames.picture_wanted = snapshot.now, self._path
        return ()
