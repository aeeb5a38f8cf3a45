"""Serves the page from a thread beside the loop. asyncio stays in this package."""

import socket
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

import uvicorn
from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from sharkboard.api.api import Api
from sharkboard.protocol.errors import SharkboardError
from sharkboard.settings.web import WebSettings
from sharkboard.web.address import Address
from sharkboard.web.camera_routes import CameraRoutes
from sharkboard.web.certificate import Certificate
from sharkboard.web.connections import PageServer
from sharkboard.web.guard import AccessControl
from sharkboard.web.limits import QUIET_SECONDS
from sharkboard.web.pages import Pages
from sharkboard.web.pairing import Pairing
from sharkboard.web.phones import Phones
from sharkboard.web.refusals import HttpError, refusal
from sharkboard.web.routes import Routes
from sharkboard.web.stream import Streams
from sharkvision.errors import VisionError

CLOSING_SECONDS = 2


@contextmanager
def serve_page(
    api: Api, listener: socket.socket, folder: Path, settings: WebSettings | None = None
) -> Iterator[Pairing]:
    """`folder` keeps the paired phones and the certificate."""
    settings = settings or WebSettings()
    pairing, pages = Pairing(Phones(folder), Address(*listener.getsockname()[:2])), Pages()
    certificate = Certificate(folder, pairing.address, settings.hosts)
    pairing.on_unpaired = api.release_phone
    for command, handle in pairing.commands().items():
        api.add(command, handle)
    streams = Streams(api.feed)
    with listener, closing(pairing.phones):
        app = Starlette(
            routes=[
                *Routes(api, pairing, streams).all(),
                *CameraRoutes(api, certificate).all(),
                *(Route(at, pages.serve) for at in pages.paths),
            ],
            exception_handlers=dict.fromkeys((SharkboardError, VisionError, HTTPException), _refuse),
        )
        app.router.redirect_slashes = False
        config = uvicorn.Config(
            AccessControl(app, pairing.phones, pages, settings),
            http="h11",
            loop="asyncio",
            ws="none",
            lifespan="off",
            log_config=None,
            log_level="error",  # Strangers must not be able to fill the SD card.
            access_log=False,
            proxy_headers=False,
            server_header=False,
            timeout_keep_alive=QUIET_SECONDS,
        )
        server = PageServer(config, listener, certificate)
        thread = threading.Thread(target=server.run, name="page", daemon=True)
        thread.start()
        try:
            yield pairing
        finally:
            streams.close()
            server.should_exit = True
            thread.join(CLOSING_SECONDS)


async def _refuse(request: Request, error: Any) -> Response:
    if isinstance(error, HTTPException):
        cure = "docs/internals/api-reference.md lists the routes and their methods."
        error = HttpError(error.status_code, "no_route", f"{error.detail}. {cure}")
    return refusal(request, error)
