"""Fetches a voice from Piper's collection, and checks each file against the collection's own list."""

import hashlib
import math
import os
import ssl
import urllib.request
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from http.client import HTTPException
from pathlib import Path
from urllib.error import HTTPError
from urllib.parse import quote

import truststore
from pydantic import BaseModel, TypeAdapter, ValidationError

from sharkboard.protocol.errors import SharkboardError
from sharkboard.speech.piper import NO_PIPER, has_piper
from sharkvision.files import replacing

FOLDER = "piper/voices"
HUB = "https://huggingface.co"
COLLECTION = "rhasspy/piper-voices/resolve/main"
TIMEOUT_SECONDS = 30
MAX_LIST_BYTES = 10_000_000
_CARD = "MODEL_CARD"


@dataclass(frozen=True, slots=True)
class Download:
    done: int = 0
    total: int = 0
    """Both are in bytes, and 0 until the collection has answered."""
    licence: str = ""
    """The voice's model card, which names its sources and their licence."""


class _File(BaseModel):
    size_bytes: int
    md5_digest: str


class _Listed(BaseModel):
    files: dict[str, _File]


class VoiceFiles:
    """One voice in the state folder. Its model is put there last, so a voice with a model is whole."""

    def __init__(self, folder: Path, name: str) -> None:
        self.name, self.folder = name, folder / FOLDER / name
        self.model = self.folder / f"{name}.onnx"

    @property
    def licence(self) -> str:
        with suppress(OSError):
            return (self.folder / _CARD).read_text("utf-8", "replace").strip()
        return ""

    def fetch(self) -> Iterator[Download]:
        """Yields its progress. Only files that are missing or differ are fetched."""
        if not has_piper():
            raise SharkboardError(NO_PIPER.text, NO_PIPER.kind)
        files = self._listed()
        done, total = 0, sum(file.size_bytes for _, file in files.values())
        try:
            self.folder.mkdir(parents=True, exist_ok=True)
            for name, (address, file) in files.items():
                yield Download(done, total, licence := self.licence)
                if not _matches(self.folder / name, file):
                    for size in _save(address, self.folder / name, file):
                        yield Download(done + size, total, licence)
                done += file.size_bytes
        except OSError as error:
            needed = math.ceil(total / 10**6)
            text = f"{self.folder} cannot be written ({error.strerror}). The voice needs {needed} MB there."
            raise SharkboardError(text, "voice_not_saved", megabytes=needed) from error
        yield Download(total, total, self.licence)

    def _listed(self) -> dict[str, tuple[str, _File]]:
        """The address and checksum of each file, by its name here."""
        try:
            listing = TypeAdapter(dict[str, _Listed]).validate_json(
                b"".join(_read("voices.json", MAX_LIST_BYTES))
            )
            files = {path.rpartition("/")[2]: (path, file) for path, file in listing[self.name].files.items()}
            return {name: files[name] for name in (_CARD, f"{self.model.name}.json", self.model.name)}
        except ValidationError as error:
            text = "Something other than Piper's list of voices came. Check that the network needs no login."
            raise SharkboardError(text, "voice_not_listed") from error
        except KeyError as error:
            raise _unavailable(f"it does not list {self.name}") from error


def _save(address: str, path: Path, file: _File) -> Iterator[int]:
    """Yields how many bytes have come."""
    digest = hashlib.md5()
    with replacing(path) as out:
        for chunk in _read(address, file.size_bytes):
            out.write(chunk)
            digest.update(chunk)
            yield out.tell()
        if digest.hexdigest() != file.md5_digest:
            text = f"{path.name} came cut off or damaged, and is not used. Fetch the voice again."
            raise SharkboardError(text, "voice_damaged")


def _read(address: str, max_bytes: int) -> Iterator[bytes]:
    """Downloads a file in chunks. HF_ENDPOINT names a mirror, as it does for the hub's own clients."""
    url = f"{os.environ.get('HF_ENDPOINT', HUB).rstrip('/')}/{COLLECTION}/{quote(address)}"
    # Python's own store is empty on a Mac, and lacks what a school or an employer has added.
    trust = truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    try:
        with urllib.request.urlopen(url, timeout=TIMEOUT_SECONDS, context=trust) as reply:
            while max_bytes > 0 and (chunk := reply.read(min(max_bytes, 2**18))):
                max_bytes -= len(chunk)
                yield chunk
    except HTTPError as error:
        raise _unavailable(f"it answers {error.code} for {address.rpartition('/')[2]}") from error
    except (OSError, HTTPException, ValueError) as error:
        cause = getattr(error, "reason", error)
        text = f"The voice cannot be fetched ({cause}). Check the internet connection, and try again."
        raise SharkboardError(text, "voice_offline") from error


def _unavailable(cause: str) -> SharkboardError:
    text = f"Piper's collection does not have the voice just now: {cause}. Try another day, or record words."
    return SharkboardError(text, "voice_unavailable")


def _matches(path: Path, file: _File) -> bool:
    with suppress(FileNotFoundError), path.open("rb") as content:
        return hashlib.file_digest(content, "md5").hexdigest() == file.md5_digest
    return False
