"""The API over HTTP: a route for each endpoint, and those for the events and for pairing."""

import json
from contextlib import suppress
from functools import partial

import segno
from anyio import CapacityLimiter, to_thread
from starlette.requests import Request
from starlette.responses import JSONResponse, Response, StreamingResponse
from starlette.routing import Route

from sharkboard.api.api import Api
from sharkboard.api.endpoint import Endpoint, File
from sharkboard.protocol.client import Json
from sharkboard.speech.recordings import MAX_BYTES as MAX_SOUND_BYTES
from sharkboard.web.cookie import exposed_token, keep_token, tokens_in
from sharkboard.web.guard import API
from sharkboard.web.limits import MAX_CONNECTIONS, MAX_JSON_BYTES, read_body
from sharkboard.web.pairing import Pairing
from sharkboard.web.refusals import HttpError
from sharkboard.web.stream import Streams


class Routes:
    def __init__(self, api: Api, pairing: Pairing, streams: Streams) -> None:
        self._api, self._pairing, self._streams = api, pairing, streams
        # Stop has threads of its own, so that it never waits behind pictures or a stuck loop.
        self._urgent, self._files = CapacityLimiter(MAX_CONNECTIONS), CapacityLimiter(2)
        self._others = CapacityLimiter(8)

    def all(self) -> list[Route]:
        return [
            *(
                Route(f"{API}/{endpoint.path}", partial(self._answer, name), methods=[endpoint.method])
                for name, endpoint in self._api.endpoints.items()
                if endpoint.method
            ),
            Route(f"{API}/events", self._events),
            Route(f"{API}/pair", self._admit, methods=["POST"]),
            Route(f"{API}/invite", self._invite, methods=["POST"]),
            Route(f"{API}/phones", self._phones),
            Route(f"{API}/phones/{{id:int}}", self._unpair, methods=["DELETE"]),
        ]

    async def _answer(self, name: str, request: Request) -> Response:
        arrived, endpoint = self._api.now(), self._api.endpoints[name]
        arguments = await _arguments(endpoint, request)
        threads = self._urgent if endpoint.urgent else self._files if endpoint.gives_file else self._others
        reply = await to_thread.run_sync(
            self._api.answer, name, arguments, arrived, request.state.phone.id, limiter=threads
        )
        if not isinstance(reply, File):
            return JSONResponse(reply)
        headers = {"Content-Disposition": f'attachment; filename="{reply.name}"'} if reply.name else None
        if isinstance(reply.content, bytes):
            return Response(reply.content, 200, headers, reply.media_type)
        return StreamingResponse(reply.content, 200, headers, reply.media_type)

    async def _events(self, request: Request) -> Response:
        phone, phones = request.state.phone, self._pairing.phones
        return self._streams.response(request.query_params.get("status") == "1", lambda: phone in phones.all)

    async def _admit(self, request: Request) -> Response:
        given = await _read_json(request)
        if not isinstance(code := given.get("code"), str):
            raise HttpError(400, "invalid", 'Send the code as text, like {"code": "123456"}.')
        name = str(given.get("name", ""))
        admitted = await to_thread.run_sync(self._pairing.admit, code, name, limiter=self._others)
        response = JSONResponse(admitted)
        keep_token(request, response, admitted["token"])
        return response

    def _invite(self, _request: Request) -> Response:
        invitation = self._pairing.invite()
        qr = segno.make(invitation["url"]).svg_data_uri(light="white", omitsize=True)
        return JSONResponse(invitation | {"qr": qr})

    async def _phones(self, request: Request) -> Response:
        """The page asks at every visit, which renews its cookie."""
        response = JSONResponse(self._pairing.listed() | {"you": request.state.phone.id})
        for token in tokens_in(request):
            if token != exposed_token(request) and self._pairing.phones.find(token) == request.state.phone:
                keep_token(request, response, token)
        return response

    def _unpair(self, request: Request) -> Response:
        return JSONResponse(self._pairing.unpair(request.path_params["id"]))


async def _arguments(endpoint: Endpoint, request: Request) -> Json:
    if endpoint.urgent:  # Whatever the body holds.
        return {}
    if endpoint.method == "POST":
        return await _read_json(request)
    known = endpoint.arguments.model_fields
    arguments = {key: value for key, value in request.query_params.items() if key in known}
    body = {"sound": await read_body(request, MAX_SOUND_BYTES)} if endpoint.method == "PUT" else {}
    return arguments | request.path_params | body


async def _read_json(request: Request) -> Json:
    body = await read_body(request, MAX_JSON_BYTES)
    with suppress(ValueError, RecursionError):
        if isinstance(found := json.loads(body or b"{}"), dict):
            json.dumps(found, ensure_ascii=False).encode()  # Half a surrogate pair could not be stored.
            return found
    raise HttpError(400, "invalid", 'Send one JSON object, like {"fish": "red"}, or nothing.')
