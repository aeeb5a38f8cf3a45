"""How a function becomes a command or a reading, on the socket and over HTTP alike.

The function's name is the command's, and its parameters are the arguments, checked by their annotations. One
with `**more` takes other arguments too, and checks them itself. One with no parameters ignores any.
It runs in the client's thread. If it returns nothing, the answer is the status.
"""

import inspect
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal, TypeVar

from pydantic import ConfigDict, create_model

from sharkboard.api.table import Table
from sharkboard.devices.drive import Drive
from sharkboard.game.commands import Command
from sharkboard.protocol import requests
from sharkboard.protocol.client import Json
from sharkboard.protocol.model import Model
from sharkboard.runtime.service import Job

JPEG = "image/jpeg"
T = TypeVar("T")
Method = Literal["GET", "POST", "PUT"] | None


@dataclass(frozen=True)
class Call:
    """A handler's first parameter: who asks, when, and of which table."""

    table: Table
    arrived: float
    """When the request came in, by the table's clock."""
    phone: int | None
    """The paired phone or program that asks, over HTTP."""

    def submit(self, asked: Command | Job) -> None:
        """Returns once the loop has done it, and raises what refuses it."""
        self.table.loop.submit_and_wait(asked, self.arrived)

    def with_drive(self, work: Callable[[Drive], T]) -> T:
        return self.table.loop.call(lambda: work(self.table.rig.drive))


@dataclass(frozen=True)
class File:
    content: bytes | Iterator[bytes]
    media_type: str
    name: str | None = None
    """Under which a browser saves it. With none, it is shown."""

    @property
    def pieces(self) -> Iterator[bytes]:
        return iter([self.content]) if isinstance(self.content, bytes) else self.content


Handler = TypeVar("Handler", bound=Callable[..., Json | File | None])


@dataclass(frozen=True)
class Endpoint:
    handle: Callable[..., Json | File | None]
    method: Method = None
    """With none, only the socket serves it."""
    path: str = ""
    urgent: bool = False
    """It stops the shark, so it must wait behind nothing and be refused for nothing."""

    @property
    def gives_file(self) -> bool:
        return inspect.signature(self.handle).return_annotation is File

    def answer(self, call: object, arguments: Json) -> Json | File | None:
        if self.urgent:
            return self.handle(call)
        checked = requests.read(self.arguments, arguments)
        return self.handle(call, **vars(checked), **checked.model_extra or {})

    @cached_property
    def arguments(self) -> type[Model]:
        _call, *parameters = inspect.signature(self.handle).parameters.values()
        fields: dict[str, Any] = {
            one.name: (one.annotation, ... if one.default is one.empty else one.default)
            for one in parameters
            if one.kind is not one.VAR_KEYWORD
        }

        class Base(Model):
            model_config = ConfigDict(
                extra="allow" if len(fields) < len(parameters) else "forbid" if fields else "ignore"
            )

        return create_model("Arguments", __base__=Base, **fields)


class Endpoints(dict[str, Endpoint]):
    def add(self, method: Method, path: str = "", urgent: bool = False) -> Callable[[Handler], Handler]:
        """A plain `path` takes the place of the function's name. One with `{arguments}` is for HTTP alone."""

        def register(handle: Handler) -> Handler:
            name = path if path and "{" not in path else handle.__name__
            self[name] = Endpoint(handle, method, path or name, urgent)
            return handle

        return register
