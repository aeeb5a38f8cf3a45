"""The routes by which a paired phone becomes the camera and sends its frames. See docs/api.md."""

import asyncio
from functools import partial

from anyio import CapacityLimiter, to_thread
from pydantic import Field
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from sharkboard.api.api import Api
from sharkboard.protocol import requests
from sharkboard.protocol.model import Model
from sharkboard.runtime.phone_camera import MAX_FRAME_BYTES, MAX_SIDE, Holder
from sharkboard.web.certificate import Certificate
from sharkboard.web.guard import API
from sharkboard.web.limits import read_body


class _FrameQuery(Model):
    ticket: str = ""
    early: float = Field(default=0.0, ge=0, le=60)


class CameraRoutes:
    def __init__(self, api: Api, certificate: Certificate) -> None:
        self._api, self._certificate = api, certificate
        self._claims, self._decoding = CapacityLimiter(2), CapacityLimiter(2)

    def all(self) -> list[Route]:
        table = {"https": self._https, "phone_camera": self._claim, "phone_camera/frames": self._frame}
        routes = [Route(f"{API}/{path}", handler, methods=["POST"]) for path, handler in table.items()]
        return [*routes, Route(f"{API}/phone_camera", self._release, methods=["DELETE"])]

    async def _https(self, request: Request) -> Response:
        """Makes the certificate now, for a program that wants its file before it connects."""
        await to_thread.run_sync(self._certificate.context, request.scope["server"][0], limiter=self._claims)
        return JSONResponse({})

    async def _claim(self, request: Request) -> Response:
        holder = Holder(request.state.phone.id, request.state.phone.name)
        await to_thread.run_sync(self._api.claim_camera, holder, limiter=self._claims)
        sides = {"short_side": self._api.phone_camera.short_side, "longest_side": MAX_SIDE}
        return JSONResponse({"phone": holder.id, **sides, "most_bytes": MAX_FRAME_BYTES})

    async def _release(self, request: Request) -> Response:
        self._api.phone_camera.release(request.state.phone.id)
        return JSONResponse({})

    async def _frame(self, request: Request) -> Response:
        """The answer waits for the next ticket's turn. With no body, that is all it does."""
        camera, phone = self._api.phone_camera, request.state.phone.id
        camera.check_holder(phone)
        asked = requests.read(_FrameQuery, dict(request.query_params))
        used = False
        if jpeg := await read_body(request, MAX_FRAME_BYTES):
            receive = partial(camera.receive, phone, asked.ticket, jpeg, asked.early)
            used = await to_thread.run_sync(receive, limiter=self._decoding)
        await asyncio.sleep(camera.reserve_slot(phone))
        hold = [str(what.name).lower() for what in camera.controls.hold]
        ticket = camera.issue_ticket(phone)
        return JSONResponse({"used": used, "ticket": ticket, "t": self._api.now(), "hold": hold})
