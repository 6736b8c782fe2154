"""Lets in only the page that was opened at the printed address."""

from collections.abc import Awaitable, Callable
from secrets import compare_digest

from fastapi import Request, Response
from fastapi.responses import PlainTextResponse

HOST = "127.0.0.1"

_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
        "base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
    ),
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}
_MOST_BODY_BYTES = 2_000_000


class Guard:
    """The token is the first part of every path. A cookie would also go to every other port of this machine."""

    def __init__(self, port: int, token: str) -> None:
        self._hosts, self._token = (f"{HOST}:{port}", f"localhost:{port}"), token.encode()

    async def __call__(self, request: Request, answer: Callable[[Request], Awaitable[Response]]) -> Response:
        response = self._refusal(request) or await answer(request)
        response.headers.update(_HEADERS)
        return response

    def _refusal(self, request: Request) -> Response | None:
        host, size = request.headers.get("host"), request.headers.get("content-length", "0")
        if host not in self._hosts or request.headers.get("origin", f"http://{host}") != f"http://{host}":
            return PlainTextResponse("The editor answers only its own page, on this machine.", 403)
        path: str = request.scope["path"]
        if not compare_digest(path[1:].partition("/")[0].encode(errors="replace"), self._token):
            return PlainTextResponse(
                "Open the whole address that `rentl review open` printed. It is new each time.", 403
            )
        if "transfer-encoding" in request.headers or not size.isdecimal() or int(size) > _MOST_BODY_BYTES:
            return PlainTextResponse("The request is too large.", 413)
        return None
