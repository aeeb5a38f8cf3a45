"""Stands before every route, so that a new route is closed until a phone is paired.

In order: the request must use one of our names, come from no other site, and be encrypted unless it stays on
this machine. Then it needs a token, and is counted against that token's rate.
"""

import time

from starlette.datastructures import MutableHeaders
from starlette.requests import Request
from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from sharkboard.settings.web import WebSettings
from sharkboard.web.address import is_our_host
from sharkboard.web.cookie import drop_plain_cookie, exposed_token, keep_token, tokens_in
from sharkboard.web.limits import MAX_PATH_LENGTH, PAIRED_PER_SECOND, STRANGER_PER_SECOND, RateLimit
from sharkboard.web.pages import HTTPS_PAGE, PAIRING_PAGE, Pages
from sharkboard.web.phones import Phone, Phones
from sharkboard.web.refusals import HttpError, refusal

API = "/api/v1"
ADMISSION = f"{API}/pair"
HALTS = (f"{API}/stop", f"{API}/pause")
HEADERS = {
    "Cache-Control": "no-store",
    "Content-Security-Policy": "default-src 'self'; img-src 'self' blob: data:; base-uri 'none'; "
    "form-action 'self'; frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


class AccessControl:
    def __init__(self, app: ASGIApp, phones: Phones, pages: Pages, settings: WebSettings) -> None:
        self._app, self._phones, self._pages, self._settings = app, phones, pages, settings
        self._paired, self._strangers = RateLimit(PAIRED_PER_SECOND), RateLimit(STRANGER_PER_SECOND)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                for name, value in HEADERS.items():
                    headers.setdefault(name, value)
                for cookie in self._replace_exposed_cookie(request):
                    headers.append("Set-Cookie", cookie)
            await send(message)

        request = Request(scope)
        try:
            instead = self._check(request)
        except HttpError as error:
            instead = refusal(request, error)
        await (instead or self._app)(scope, receive, send_with_headers)

    def _check(self, request: Request) -> Response | None:
        path, host = request.scope["path"], request.headers.get("host", "")
        if not is_our_host(host, self._settings.hosts):
            raise HttpError(
                421, "wrong_host", "Sharkboard does not go by that name. Use its number, or set web.hosts."
            )
        if request.headers.get("origin") not in (None, f"http://{host}", f"https://{host}"):
            raise HttpError(403, "wrong_origin", "Other web sites may not use Sharkboard. Open its own page.")
        if len(path) > MAX_PATH_LENGTH:
            raise HttpError(414, "too_large", f"A path has at most {MAX_PATH_LENGTH} characters.")
        request.state.may_use_plain_http = self._settings.plain_http or _is_from_this_machine(request)
        exposed = request.scope["scheme"] != "https" and not request.state.may_use_plain_http
        if not exposed and (phone := self._identify(request)):
            request.state.phone, self._phones.visited = phone, True
            if path not in HALTS:
                self._paired.spend(phone.id, time.monotonic())
            return None
        self._strangers.spend(request.client and request.client.host, time.monotonic())
        return self._redirect_to_https(path) if exposed else self._redirect_to_pairing(request.method, path)

    def _replace_exposed_cookie(self, request: Request) -> list[str]:
        """A phone that was paired over plain HTTP gets a new token, and loses the old once it uses that."""
        cookies, phone = Response(), getattr(request.state, "phone", None)
        if phone and (token := exposed_token(request)):
            if self._phones.find(token) == phone:
                keep_token(request, cookies, self._phones.offer_new_token(phone))
            elif not self._phones.problem:  # Until the new token is saved, a restart brings the old back.
                drop_plain_cookie(request, cookies)
        return cookies.headers.getlist("set-cookie")

    def _redirect_to_https(self, path: str) -> Response | None:
        if path.startswith("/api/"):
            text = "From another machine, use https://. Or set plain_http = true under [web] in the settings."
            raise HttpError(403, "https_required", text)
        if path != PAIRING_PAGE and self._pages.is_public(path):
            return None
        return self._pages.instead(HTTPS_PAGE, 403)

    def _redirect_to_pairing(self, method: str, path: str) -> Response | None:
        if (method, path) == ("POST", ADMISSION) or self._pages.is_public(path):
            return None
        if path.startswith("/api/"):
            raise HttpError(401, "not_paired", "Pair first. `sharkboard pair` gives a code or a token.")
        return self._pages.instead(PAIRING_PAGE, 401, {"WWW-Authenticate": "Bearer"})

    def _identify(self, request: Request) -> Phone | None:
        scheme, _, bearer = request.headers.get("authorization", "").partition(" ")
        if scheme.lower() == "bearer":
            return self._phones.find(bearer.strip())
        # A browser sends its cookie for any site's form, so the cookie alone only lets one look.
        if request.method in ("GET", "HEAD") or "origin" in request.headers:
            return next(filter(None, map(self._phones.find, tokens_in(request))), None)
        return None


def _is_from_this_machine(request: Request) -> bool:
    """A machine that calls one of its own addresses calls from that address."""
    return request.client is not None and request.client.host == request.scope["server"][0]
