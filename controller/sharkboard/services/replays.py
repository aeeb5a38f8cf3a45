"""Cuts a replay of each bite and doubt from the camera's last few seconds."""

from functools import partial

from sharkboard.game.phase import BETWEEN_GAMES
from sharkboard.history.archive import Archive, Entry
from sharkboard.history.clips import Replay
from sharkboard.runtime.frames import Frames
from sharkboard.runtime.service import Snapshot
from sharkvision.frame import Frame
from sharkvision.jpeg import as_jpeg

BEFORE_SECONDS, AFTER_SECONDS = 2.0, 1.0
MAX_BITES = 12


class ReplayCutter:
    def __init__(self, frames: Frames | None, archive: Archive) -> None:
        self._frames, self._archive = frames, archive
        self.begin()

    def begin(self) -> None:
        self._bites: list[tuple[str, float]] = []
        self._uncut: list[tuple[str, float]] = []

    def mark(self, fish: str, covered_at: float) -> None:
        known = any(fish == other and abs(covered_at - then) < AFTER_SECONDS for other, then in self._bites)
        if not known and len(self._bites) < MAX_BITES:
            self._bites.append((fish, covered_at))
            self._uncut.append((fish, covered_at))

    def step(self, snapshot: Snapshot, game: Entry | None) -> None:
        if self._frames is None:
            return
        while game and self._uncut and snapshot.now >= self._uncut[0][1] + AFTER_SECONDS:
            fish, covered_at = self._uncut.pop(0)
            recent = self._frames.replay_buffer.copy() if self._frames.replay_buffer else ()
            frames = [frame for frame in recent if -BEFORE_SECONDS <= frame.t - covered_at <= AFTER_SECONDS]
            if len(frames) > 1:
                self._archive.add_replay(game, partial(_encode, fish, frames))
        playing = snapshot.chase is not None and snapshot.phase not in BETWEEN_GAMES
        self._frames.set_replay_buffer(playing or bool(self._uncut))


def _encode(fish: str, frames: list[Frame]) -> Replay:
    fps = round((len(frames) - 1) / (frames[-1].t - frames[0].t), 1)
    return Replay(fish, fps, [as_jpeg(frame.image, 70) for frame in frames])
