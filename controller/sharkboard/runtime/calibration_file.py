"""The calibration's file, which other programs may write too. All of it is slow, so none is for the loop."""

import threading
from pathlib import Path

from sharkboard.protocol.problems import Problem
from sharkboard.settings.backlog import Backlog
from sharkvision.calibration import Calibration, load_calibration, save_calibration
from sharkvision.errors import VisionError
from sharkvision.files import write_atomically


class CalibrationFile:
    def __init__(self, path: Path) -> None:
        self._path = path
        self.damage: str | None = None
        """Why the file that is there cannot be used."""
        self._lock = threading.Lock()
        self._backlog = Backlog()
        self._known = self._stamp()

    def load(self) -> Calibration:
        try:
            calibration, self.damage = load_calibration(self._path), None
        except VisionError as error:
            self.damage = str(error) if self._path.exists() else None
            raise
        return calibration

    @property
    def problem(self) -> Problem | None:
        """Why the newest calibration is not on the card yet."""
        return self._backlog.problem

    def save(self, calibration: Calibration) -> None:
        self._backlog.put(self._path, lambda: self._write(calibration))
        self._backlog.flush()

    def close(self) -> None:
        self._backlog.close()

    def saved_by_others(self) -> Calibration | None:
        """The calibration that another program has saved since the last call, if any."""
        with self._lock:
            known, self._known = self._known, self._stamp()
            return None if self._known in (None, known) else self.load()

    def _write(self, calibration: Calibration) -> None:
        path = self._path
        with self._lock:
            if self.damage and path.is_file():
                write_atomically(Path(f"{path}.kept"), path.read_bytes())
            try:
                save_calibration(calibration, path)
            except VisionError as error:
                raise error.__cause__ or error from None  # The backlog has its own words for an OSError.
            self._known, self.damage = self._stamp(), None

    def _stamp(self) -> tuple[int, int, int] | None:
        try:
            found = self._path.stat()
        except OSError:
            return None
        return found.st_ino, found.st_mtime_ns, found.st_size
