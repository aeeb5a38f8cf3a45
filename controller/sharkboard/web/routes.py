"""The API over HTTP. Each route hands over to the daemon's Api in a worker thread. See docs/api.md."""

import json
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any, TypeVar

import segno
from anyio import CapacityLimiter, to_thread
from starlette.requests import Request
from starlette.responses import JSONResponse, Response, StreamingResponse
from starlette.routing import Route

from sharkboard.api.api import Api
from sharkboard.protocol.client import Json
from sharkboard.protocol.languages import language_codes
from sharkboard.speech.recordings import MAX_BYTES as MAX_SOUND_BYTES
from sharkboard.web.cookie import exposed_token, keep_token, tokens_in
from sharkboard.web.guard import API
from sharkboard.web.limits import MAX_CONNECTIONS, MAX_JSON_BYTES, read_body
from sharkboard.web.pairing import Pairing
from sharkboard.web.refusals import HttpError
from sharkboard.web.stream import Broadcast

T = TypeVar("T")


class Routes:
    def __init__(self, api: Api, pairing: Pairing, broadcast: Broadcast) -> None:
        self._api, self._pairing, self._broadcast = api, pairing, broadcast
        # Stop has threads of its own, so that it never waits behind pictures or a stuck loop.
        self._halts, self._pictures = CapacityLimiter(MAX_CONNECTIONS), CapacityLimiter(2)
        self._others = CapacityLimiter(8)

    def all(self) -> list[Route]:
        table: list[tuple[str, str, Callable[..., Any]]] = [
            *(
                (method, name, partial(self._reading if method == "GET" else self._command, name))
                for name, endpoint in self._api.endpoints.items()
                if (method := endpoint.method)
            ),
            ("GET", "events", self._events),
            ("GET", "languages", self._languages),
            ("GET", "camera", self._camera),
            ("GET", "games/{id:int}", self._game),
            ("GET", "games/{id:int}/bites/{bite:int}/{frame:int}", self._replay),
            ("GET", "games/{id:int}/bites/{bite:int}/clip.mp4", self._clip),
            ("GET", "export.csv", partial(self._export, "csv", "text/csv")),
            ("GET", "export.json", partial(self._export, "json", "application/json")),
            ("GET", "report.zip", self._report),
            ("GET", "report/{part}/{frame:int}", self._kept_picture),
            ("PUT", "words/{key}", self._record),
            ("POST", "pair", self._admit),
            ("POST", "invite", self._invite),
            ("GET", "phones", self._phones),
            ("DELETE", "phones/{id:int}", self._unpair),
        ]
        return [Route(f"{API}/{path}", handler, methods=[method]) for method, path, handler in table]

    async def _run(self, work: Callable[[], T], lane: CapacityLimiter | None = None) -> T:
        return await to_thread.run_sync(work, limiter=lane or self._others)

    async def _reading(self, name: str, request: Request) -> Response:
        known = self._api.endpoints[name].request.model_fields
        query = {key: value for key, value in request.query_params.items() if key in known}
        return JSONResponse(await self._run(partial(self._api.ask, name, **query)))

    async def _command(self, name: str, request: Request) -> Response:
        arrived = self._api.now()
        if self._api.endpoints[name].urgent:  # Whatever the body holds.
            reply = await self._run(partial(self._api.answer, name, {}, arrived), self._halts)
        else:
            arguments, phone = await _read_json(request), request.state.phone.id
            reply = await self._run(partial(self._api.answer, name, arguments, arrived, phone))
        self._broadcast.refresh()
        return JSONResponse(reply)

    async def _events(self, request: Request) -> Response:
        phone, phones = request.state.phone, self._pairing.phones
        return self._broadcast.response(
            request.query_params.get("status") == "1", lambda: phone in phones.all
        )

    async def _languages(self, _request: Request) -> Response:
        return JSONResponse({"languages": language_codes()})

    async def _camera(self, request: Request) -> Response:
        take = partial(self._api.picture, request.query_params.get("view", "camera"))
        return Response(await self._run(take, self._pictures), media_type="image/jpeg")

    async def _game(self, request: Request) -> Response:
        return JSONResponse(await self._run(partial(self._api.ask, "game", **request.path_params)))

    async def _replay(self, request: Request) -> Response:
        fetch = partial(self._api.replay, *(request.path_params[key] for key in ("id", "bite", "frame")))
        return Response(await self._run(fetch, self._pictures), media_type="image/jpeg")

    async def _clip(self, request: Request) -> Response:
        game, bite = request.path_params["id"], request.path_params["bite"]
        headers = {"Content-Disposition": f'attachment; filename="sharkboard-{game}-{bite + 1}.mp4"'}
        clip = await self._run(partial(self._api.clip, game, bite), self._pictures)
        return Response(clip, 200, headers, "video/mp4")

    async def _export(self, form: str, media_type: str, request: Request) -> Response:
        headers = {"Content-Disposition": f'attachment; filename="sharkboard.{form}"'}
        language = request.query_params.get("language", "en")
        pieces = await self._run(partial(self._api.export, form, language))
        return StreamingResponse(pieces, 200, headers, media_type)

    async def _report(self, _request: Request) -> Response:
        headers = {"Content-Disposition": 'attachment; filename="sharkboard-report.zip"'}
        pieces = await self._run(self._api.report_file, self._pictures)
        return StreamingResponse(pieces, 200, headers, "application/zip")

    async def _kept_picture(self, request: Request) -> Response:
        fetch = partial(self._api.kept_picture, **request.path_params)
        return Response(await self._run(fetch, self._pictures), media_type="image/jpeg")

    async def _record(self, request: Request) -> Response:
        sound = await read_body(request, MAX_SOUND_BYTES)
        key, language = request.path_params["key"], request.query_params.get("language")
        await self._run(partial(self._api.record_word, key, sound, language))
        return await self._reading("words", request)

    async def _admit(self, request: Request) -> Response:
        given = await _read_json(request)
        if not isinstance(code := given.get("code"), str):
            raise HttpError(400, "invalid", 'Send the code as text, like {"code": "123456"}.')
        admitted = await self._run(partial(self._pairing.admit, code, str(given.get("name", ""))))
        response = JSONResponse(admitted)
        keep_token(request, response, admitted["token"])
        return response

    async def _invite(self, _request: Request) -> Response:
        invitation = await self._run(self._pairing.invite)
        qr = await self._run(lambda: segno.make(invitation["url"]).svg_data_uri(light="white", omitsize=True))
        return JSONResponse(invitation | {"qr": qr})

    async def _phones(self, request: Request) -> Response:
        """The page asks at every visit, which renews its cookie."""
        response = JSONResponse(self._pairing.listed() | {"you": request.state.phone.id})
        for token in tokens_in(request):
            if token != exposed_token(request) and self._pairing.phones.find(token) == request.state.phone:
                keep_token(request, response, token)
        return response

    async def _unpair(self, request: Request) -> Response:
        return JSONResponse(await self._run(partial(self._pairing.unpair, request.path_params["id"])))


async def _read_json(request: Request) -> Json:
    body = await read_body(request, MAX_JSON_BYTES)
    with suppress(ValueError, RecursionError):
        if isinstance(found := json.loads(body or b"{}"), dict):
            json.dumps(found, ensure_ascii=False).encode()  # Half a surrogate pair could not be stored.
            return found
    raise HttpError(400, "invalid", 'Send one JSON object, like {"fish": "red"}, or nothing.')
