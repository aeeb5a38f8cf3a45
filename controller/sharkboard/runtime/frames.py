"""Where every frame goes: to vision or the set-up, and on to the pictures that people ask for.

Vision is the daemon's main cost. So between games a frame is skipped once nothing has moved for a while, and
the last sighting stands in for it. Pictures are drawn and encoded only when asked for, in the asker's thread.
"""

import logging
import math
import threading
from collections import deque
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from sharkboard.protocol.errors import NotFoundError
from sharkboard.runtime.keeper import FrameKeeper
from sharkboard.runtime.motion import has_motion, thumbnail
from sharkvision.board.aiming import AimFault, check_aim
from sharkvision.calibration import Calibration
from sharkvision.files import write_atomically
from sharkvision.frame import Array, Frame
from sharkvision.jpeg import as_jpeg
from sharkvision.observer import MAX_FRAME_RATE, Observer
from sharkvision.overlay import draw_calibration, draw_sighting
from sharkvision.sighting import Sighting

VIEWS = ("camera", "overlay", "above", "plate", "calibration")
BUSY_FRAME_SECONDS = 0.8 / MAX_FRAME_RATE  # A little early, so that a camera at just that rate loses none.
REPLAY_BUFFER_SECONDS, REPLAY_SIZE = 5, 420
SETTLING_SECONDS, MAX_SKIP_SECONDS = 3.0, 20.0


class Frames:
    """One thread calls `see`. The rest is for any thread."""

    def __init__(self, calibration: Calibration | None) -> None:
        self.calibration = calibration
        self.film: Callable[[Frame], None] | None = None
        """While it is set, it gets the frames instead of vision."""
        self.setting_up = False
        """True from the aiming of the camera until the board has been learned."""
        self.replay_buffer: deque[Frame] | None = None
        """The last seconds from above, while `set_replay_buffer` has it on."""
        self.picture_wanted: Path | None = None
        """Where to save the board from above, the next time that it is seen."""
        self.keeper = FrameKeeper()
        self._failures: deque[Exception] = deque(maxlen=1)
        self._observer: Observer | None = None
        self._frame: Frame | None = None
        self._sighting = Sighting(-math.inf)
        self._thumbnail: Array | None = None
        self._moved_at = -math.inf
        self._observing, self._encoding = threading.Lock(), threading.Lock()
        self._jpegs: dict[str, tuple[object, bytes]] = {}

    @property
    def cropped(self) -> bool:
        """Whether a ribbon camera is to show only the middle of its view, as the calibration knows it."""
        return not self.setting_up and self.calibration is not None and self.calibration.cropped

    def see(self, frame: Frame, busy: bool) -> Sighting:
        try:
            sighting = self._see(frame, busy)
            if sighting.shark and (path := self.picture_wanted):
                self.picture_wanted = None
                self._save_from_above(path)
        except Exception as error:
            self.fail(error)
            return Sighting(frame.t)
        return sighting

    def fail(self, error: Exception) -> None:
        """Resets vision, and leaves the error for the loop, which stops the shark."""
        self._failures.append(error)
        self.reset()

    def take_failure(self) -> Exception | None:
        return self._failures.pop() if self._failures else None

    def _see(self, frame: Frame, busy: bool) -> Sighting:
        with self._observing:
            self._frame, calibration, film = frame, self.calibration, self.film
            if film or calibration is None:
                self._observer = None
            elif self._observer is None or self._observer.calibration is not calibration:
                self._observer, self._thumbnail = Observer(calibration), None
                self.keeper.forget_lead_in()
            if observer := self._observer:
                if not busy and self._can_skip(frame):
                    return replace(self._sighting, t=frame.t)
                self._thumbnail = None if busy else self._thumbnail
                self._sighting = observer.see(frame)
        if film:
            film(frame)
            self.keeper.add_to_setup(frame)
        if observer is None:
            return Sighting(frame.t)
        self.keeper.add_watched(frame, observer)
        if (recent := self.replay_buffer) is not None:
            if (above := observer.from_above(REPLAY_SIZE)) is not None:
                recent.append(Frame(frame.t, above))
            while recent and frame.t - recent[0].t > REPLAY_BUFFER_SECONDS:
                recent.popleft()
        return self._sighting

    def reset(self) -> None:
        with self._observing:
            self._observer = None

    def set_replay_buffer(self, on: bool) -> None:
        if on != (self.replay_buffer is not None):
            self.replay_buffer = deque() if on else None

    def picture(self, view: str) -> bytes:
        """One of VIEWS as JPEG. It is encoded in the caller's thread, and cached until the next frame."""
        if view not in VIEWS:
            raise NotFoundError(f"There is no view {view!r:.20}. Choose from {', '.join(VIEWS)}.")
        with self._encoding:
            source = self.calibration if view in ("plate", "calibration") else self._frame
            if view not in self._jpegs or self._jpegs[view][0] is not source:
                if (image := self._draw(view)) is None:
                    raise NotFoundError(
                        "There is no such picture yet. Check the camera, and set up the board."
                    )
                self._jpegs[view] = source, as_jpeg(image)
            return self._jpegs[view][1]

    def check_aim(self) -> list[AimFault]:
        """What is wrong with the camera's aim. The caller's thread does the work, and only when it asks."""
        with self._observing:
            frame, observer = self._frame, self._observer
            known = (observer.calibration, observer.view) if observer else (None, None)
        if frame is None:
            raise NotFoundError("There is no picture yet. Check the camera.")
        return check_aim(frame.image, *known)

    def _save_from_above(self, path: Path) -> None:
        """A picture that cannot be saved stops nothing: the players have the board itself."""
        if (image := self._draw("above")) is None:
            return
        try:
            write_atomically(path, as_jpeg(image))
        except OSError as error:
            logging.getLogger(__name__).warning("Cannot save %s: %s.", path, error.strerror)

    def _draw(self, view: str) -> Array | None:
        if view in ("plate", "calibration"):
            board = self.calibration
            return None if board is None else board.plate if view == "plate" else draw_calibration(board)
        if view == "above":
            return observer.from_above() if (observer := self._observer) else None
        if view == "overlay":
            with self._observing:
                if self._observer and self._frame:
                    return draw_sighting(self._frame.image, self._observer, self._sighting)
        return self._frame.image if self._frame else None

    def _can_skip(self, frame: Frame) -> bool:
        """Nothing has moved for a while, and the last sighting is not too old."""
        small, before = thumbnail(frame.image), self._thumbnail
        if before is None or has_motion(before, small):
            self._thumbnail, self._moved_at = small, frame.t
        settled = frame.t - self._moved_at > SETTLING_SECONDS
        return settled and frame.t - self._sighting.t < MAX_SKIP_SECONDS
