"""Every failure goes out in one shape: a line of cause and cure, and a kind that the page can translate."""

from starlette.requests import Request
from starlette.responses import JSONResponse, Response

from sharkboard.game.commands import RefusedError
from sharkboard.protocol.errors import NotFoundError, SharkboardError
from sharkboard.web.error_page import error_page, is_browsing
from sharkvision.errors import VisionError


class HttpError(SharkboardError):
    def __init__(self, status: int, kind: str, message: str) -> None:
        super().__init__(message, kind)
        self.status = status


_CAMERA_STATUSES = {"bad_frame": 400, "too_fast": 429}
_HEADERS = {401: {"WWW-Authenticate": "Bearer"}, 429: {"Retry-After": "1"}, 503: {"Retry-After": "5"}}


def refusal(request: Request, error: SharkboardError | VisionError) -> Response:
    """`kind` is one of the few that go with the status. `problem` has the narrowest, with its figures."""
    if isinstance(error, HttpError):
        status, kind = error.status, error.kind
    elif error.kind in _CAMERA_STATUSES:
        status, kind = _CAMERA_STATUSES[error.kind], error.kind
    elif isinstance(error, NotFoundError):
        status, kind = 404, "not_found"
    else:
        status, kind = (409, error.kind) if isinstance(error, RefusedError) else (400, "invalid")
    if is_browsing(request):
        return error_page(request, status, kind)
    problem = {"kind": error.kind, "text": str(error), "figures": error.figures}
    return JSONResponse({"error": str(error), "kind": kind, "problem": problem}, status, _HEADERS.get(status))
