"""One process owns the devices. The kernel frees the lock when that process dies, however it dies."""

import fcntl
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from sharkboard.devices.errors import PartError


class DevicesBusyError(PartError):
    def __init__(self, owner: int | None) -> None:
        super().__init__(
            "gpio", "Another sharkboard command, or the daemon, is using the devices. End it first."
        )
        self.owner = owner
        """The id of the process that holds the lock, if it is known."""


@contextmanager
def device_lock(state_dir: Path) -> Iterator[None]:
    path = state_dir / "devices.lock"
    try:
        state_dir.mkdir(parents=True, exist_ok=True)
        descriptor = os.open(path, os.O_RDWR | os.O_CREAT, 0o664)
    except OSError as error:
        raise PartError(
            "storage",
            f"{path} cannot be opened ({error.strerror}). Make it writable.",
            "storage_unwritable",
            file=str(path),
        ) from error
    try:
        try:
            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            owner = os.read(descriptor, 20)
            raise DevicesBusyError(int(owner) if owner.isdigit() else None) from None
        with suppress(OSError):  # A full disk must not keep anyone from the motor's pin.
            os.ftruncate(descriptor, 0)
            os.write(descriptor, b"%d" % os.getpid())
        try:
            yield
        finally:
            with suppress(OSError):
                os.ftruncate(descriptor, 0)
    finally:
        os.close(descriptor)
