"""Keeps the frames of the last set-up and the last game in memory, for a report."""

import math
import threading
from collections import deque
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from functools import partial

from sharkboard.reports.footage import Box, Footage, board_box, compress
from sharkboard.reports.format import KeptFrame
from sharkvision.frame import Frame
from sharkvision.observer import Observer

GAME_BYTES, SETUP_BYTES = 32_000_000, 16_000_000
LEAD_IN_SECONDS = 6.0
"""Vision must have found the fish before play, and an untouched shark swims before its game is on."""
SETUP_FRAME_SECONDS = 0.25


class FrameKeeper:
    """Vision adds the frames, the loop says what they belong to, and a thread of its own compresses them."""

    def __init__(self) -> None:
        self.on = False
        self.whole = False
        """Whether frames are kept uncropped, since dice may land anywhere in the picture."""
        self.playing = False
        """Whether frames go into the game's footage. If not, the last few wait in case play goes on."""
        self.setup: Footage | None = None
        self.game: Footage | None = None
        self._lead_in: deque[KeptFrame] = deque()
        self._lock = threading.Lock()
        self._setup_due = -math.inf
        self._worker = ThreadPoolExecutor(1, "keeper")
        self._working: Future[None] | None = None

    def begin_setup(self) -> None:
        self.setup = Footage(SETUP_BYTES)

    def begin_game(self) -> None:
        with self._lock:
            self.game, self.playing = Footage(GAME_BYTES, self._lead_in), True

    def erase(self) -> None:
        with self._lock:
            self.setup = self.game = None
            self._lead_in.clear()

    def forget_lead_in(self) -> None:
        """Called in vision's thread when vision starts afresh."""
        self._submit(self._clear_lead_in)

    def add_to_setup(self, frame: Frame) -> None:
        if self.on and (setup := self.setup) and frame.t >= self._setup_due:
            self._setup_due = frame.t + SETUP_FRAME_SECONDS
            self._submit(lambda: setup.add(compress(frame, None)))

    def add_watched(self, frame: Frame, observer: Observer) -> None:
        """Keeps a frame that `observer` has just seen."""
        if self.on:
            self._submit(partial(self._keep, frame, self._box(frame, observer)))

    def _submit(self, work: Callable[[], None]) -> None:
        """Queues the work, and waits for the work before it, so that frames neither pile up nor get lost."""
        before, self._working = self._working, self._worker.submit(work)
        if before:
            before.result()

    def _clear_lead_in(self) -> None:
        with self._lock:
            self._lead_in.clear()

    def _keep(self, frame: Frame, box: Box | None) -> None:
        kept = compress(frame, box)
        with self._lock:
            self._lead_in.append(kept)
            while kept.t - self._lead_in[0].t > LEAD_IN_SECONDS:
                self._lead_in.popleft()
            game, lead_in = self.game, list(self._lead_in)
        if game and self.playing:
            for each in lead_in:
                if each.t > game.last_t:
                    game.add(each)

    def _box(self, frame: Frame, observer: Observer) -> Box | None:
        if self.whole or (view := observer.view) is None:
            return None
        return board_box(view, observer.calibration.radii[1], frame.image)
