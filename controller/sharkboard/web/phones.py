"""The paired phones and programs. The file holds only a hash of each one's token."""

import hashlib
import os
import secrets
import threading
import time
from contextlib import suppress
from pathlib import Path
from typing import Literal

from pydantic import BaseModel

from sharkboard.protocol.errors import NotFoundError
from sharkboard.protocol.problems import Problem
from sharkboard.settings.stored import StoredFile
from sharkboard.web.limits import MAX_PHONES
from sharkboard.web.refusals import HttpError

NAME = "phones.json"
MAX_NAME_LENGTH = 40
TOKEN_BYTES = 32


class Phone(BaseModel, frozen=True):
    id: int
    name: str
    at: int
    """When it was paired, in seconds since 1970. For display only."""
    sha256: str


class _Stored(BaseModel, frozen=True):
    version: Literal[1]
    next_id: int
    phones: tuple[Phone, ...]


class Phones:
    """For any thread."""

    def __init__(self, folder: Path) -> None:
        self._folder, self._lock = folder, threading.Lock()
        self.visited = False
        """A paired phone or program has called since the start."""
        self._offered: dict[int, str] = {}
        blank = _Stored(version=1, next_id=1, phones=())
        self._file = StoredFile(
            folder / NAME, blank, _Stored.model_validate, lambda stored: stored.model_dump_json(indent=2)
        )
        marked = tuple(phone for phone in self.all if os.path.lexists(self._mark(phone)))
        if marked:
            self._revoke(marked)

    @property
    def all(self) -> tuple[Phone, ...]:
        return self._file.value.phones

    @property
    def problem(self) -> Problem | None:
        return self._file.problem

    def find(self, token: str) -> Phone | None:
        """The first use of an offered token ends the one before it."""
        digest = _digest(token)
        for number, offered in list(self._offered.items()):
            if _digest(offered) == digest:
                self._replace_token(number, digest)
        return next((phone for phone in self.all if phone.sha256 == digest), None)

    def offer_new_token(self, phone: Phone) -> str:
        """The old one holds until this is used, so that a reply that is lost unpairs nobody."""
        return self._offered.setdefault(phone.id, secrets.token_urlsafe(TOKEN_BYTES))

    def check_room(self) -> None:
        if len(self.all) >= MAX_PHONES:
            raise HttpError(409, "too_many_phones", f"{MAX_PHONES} phones are paired already. Unpair one.")

    def add(self, name: str) -> tuple[Phone, str]:
        """Also gives the token, which cannot be had again."""
        token = secrets.token_urlsafe(TOKEN_BYTES)
        name = "".join(filter(str.isprintable, name)).strip()[:MAX_NAME_LENGTH] or "Phone"
        with self._lock:
            self.check_room()
            number = self._file.value.next_id
            phone = Phone(id=number, name=name, at=int(time.time()), sha256=_digest(token))
            self._keep(phone.id + 1, (*self.all, phone))
        return phone, token

    def remove(self, number: int | None) -> tuple[Phone, ...]:
        """None removes all. Gives those that are gone."""
        with self._lock:
            unwanted = tuple(phone for phone in self.all if number in (None, phone.id))
            if number is not None and not unwanted:
                raise NotFoundError(f"No phone has the number {number}. See `sharkboard pair --list`.")
            self._revoke(unwanted)
        return unwanted

    def close(self) -> None:
        self._file.close()

    def _replace_token(self, number: int, digest: str) -> None:
        with self._lock:
            self._offered.pop(number, None)
            change = {"sha256": digest}
            phones = tuple(one.model_copy(update=change) if one.id == number else one for one in self.all)
            self._keep(self._file.value.next_id, phones)

    def _revoke(self, unwanted: tuple[Phone, ...]) -> None:
        """A full card still has room for an empty file, which keeps a phone out after a restart."""
        for phone in unwanted:
            with suppress(OSError):
                self._mark(phone).touch()
        self._keep(self._file.value.next_id, tuple(phone for phone in self.all if phone not in unwanted))
        for phone in () if self.problem else unwanted:
            with suppress(OSError):
                self._mark(phone).unlink()

    def _mark(self, phone: Phone) -> Path:
        return self._folder / f"unpaired-{_digest(phone.sha256):.16}"

    def _keep(self, next_id: int, phones: tuple[Phone, ...]) -> None:
        self._file.save(_Stored(version=1, next_id=next_id, phones=phones))
        self._file.backlog.flush()


def _digest(token: str) -> str:
    return hashlib.sha256(token.encode(errors="replace")).hexdigest()
