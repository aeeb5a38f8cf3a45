"""Feeds the set-up's frames to the learning, which runs in a thread of its own.

The thread gathers frames until `cut`, then learns and saves, and leaves the result in `outcome` for the loop
to pick up. After `drop` it saves nothing. A frame that the thread is too slow for is left out, so that the
learning never holds up the frames on which the motor depends.
"""

import logging
import math
import queue
import threading
from collections.abc import Callable, Iterator
from contextlib import suppress

from sharkboard.protocol.errors import SharkboardError
from sharkboard.protocol.problems import Problem
from sharkboard.services.setup.hints import Hints
from sharkboard.services.setup.lap import LapWatcher
from sharkvision.calibration import Calibration
from sharkvision.errors import VisionError
from sharkvision.frame import Frame
from sharkvision.jpeg import as_jpeg
from sharkvision.learning import Film, SetupError, gather, learn

FRAME_SECONDS = 0.15
MAX_QUEUED_FRAMES = 4


class Filming:
    def __init__(
        self,
        hints: Hints,
        save: Callable[[Calibration], Calibration],
        timeout: float,
        film: Film | None = None,
    ) -> None:
        """Given the `film` of an earlier try it goes on where that ended."""
        self._timeout = timeout
        self.film = film
        self.lap: LapWatcher | None = None
        self.outcome: Calibration | Problem | None = None
        """What was learned and saved, or the cause of its failing."""
        self.picture: bytes | None = None
        """A JPEG of what was understood, if the learning failed."""
        self._frames: queue.Queue[Frame] = queue.Queue(MAX_QUEUED_FRAMES)
        self._due = self._lap_began = -math.inf
        self._cut = self._dropped = False
        self._thread = threading.Thread(target=self._learn, args=(hints, save), name="learning", daemon=True)
        self._thread.start()

    def add(self, frame: Frame) -> None:
        """Called in vision's thread with each frame."""
        if frame.t < self._due or self._cut or self.outcome:
            return
        self._due = frame.t + FRAME_SECONDS
        if lap := self.lap:
            lap.see(frame)
            self._lap_began = lap.began
        with suppress(queue.Full):
            self._frames.put(frame, timeout=self._timeout)

    def cut(self) -> None:
        self._cut = True

    def drop(self) -> None:
        self._dropped = self._cut = True

    def _arriving(self) -> Iterator[Frame]:
        while not (self._cut and self._frames.empty()):
            with suppress(queue.Empty):
                yield self._frames.get(timeout=0.2)

    def _learn(self, hints: Hints, save: Callable[[Calibration], Calibration]) -> None:
        try:
            self.film = gather(self._arriving(), self.film).since(self._lap_began)
            if self._dropped:
                return
            calibration = learn(self.film, hints.spaces, hints.fish, hints.pointers)
            if not self._dropped:
                self.outcome = save(calibration)
        except SetupError as error:
            self.picture = None if error.picture is None else as_jpeg(error.picture)
            self.outcome = Problem(error.kind, str(error), error.figures)
        except (VisionError, SharkboardError) as error:
            self.outcome = Problem(error.kind, str(error), error.figures).under("not_understood")
        except Exception:  # Whatever a camera shows, the daemon goes on.
            logging.getLogger(__name__).exception("Calibration failed.")
            text = "The set-up was not understood. Check the camera's aim and the light."
            self.outcome = Problem("not_understood", text)
