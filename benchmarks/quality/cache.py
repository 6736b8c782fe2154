"""A proxy on loopback that keeps a slow model's replies, and how long each took."""

import hashlib
import json
import threading
import time
from collections.abc import Generator
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any, NamedTuple, cast

import httpx2

from rentl_schemas.base import Record

_LONGEST_WAIT_S = 3_600


class _Exchange(Record):
    request: str
    content_type: str
    reply: str
    seconds: float


class Call(NamedTuple):
    at: float
    seconds: float
    """What the endpoint took when it was first asked."""


class ReplyCache(ThreadingHTTPServer):
    def __init__(self, base_url: str, key: str | None, folder: Path) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        folder.mkdir(parents=True, exist_ok=True)
        self.folder, self.endpoint = folder, httpx2.URL(base_url)
        self.headers = {"Content-Type": "application/json"} | ({"Authorization": f"Bearer {key}"} if key else {})
        self.url = f"http://127.0.0.1:{self.server_address[1]}{self.endpoint.path}".rstrip("/")
        self.calls: list[Call] = []


@contextmanager
def caching(base_url: str, key: str | None, folder: Path) -> Generator[ReplyCache]:
    with ReplyCache(base_url, key, folder) as cache:
        threading.Thread(target=cache.serve_forever, daemon=True).start()
        try:
            yield cache
        finally:
            cache.shutdown()


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self) -> None:
        self._forward(b"")

    def do_POST(self) -> None:
        cache, started = cast(ReplyCache, self.server), time.time()
        request = self.rfile.read(int(self.headers["Content-Length"]))
        key = hashlib.sha256(json.dumps(json.loads(request or b"{}"), sort_keys=True).encode())
        path = cache.folder / f"{key.hexdigest()[:24]}.json"
        if path.exists():
            exchange = _Exchange.model_validate_json(path.read_bytes())
            self._begin(200, exchange.content_type)
            self.wfile.write(exchange.reply.encode())
        elif exchange := self._forward(request):
            path.write_text(exchange.model_dump_json(indent=1), encoding="utf-8")
        cache.calls.append(Call(started, exchange.seconds if exchange else time.time() - started))

    def _forward(self, request: bytes) -> _Exchange | None:
        """Passes the reply on as it comes, since a client takes silence for a fault."""
        cache, started, reply = cast(ReplyCache, self.server), time.monotonic(), b""
        url = cache.endpoint.copy_with(raw_path=self.path.encode())
        with httpx2.stream(self.command, url, content=request, headers=cache.headers, timeout=_LONGEST_WAIT_S) as said:
            content_type = said.headers.get("Content-Type", "")
            self._begin(said.status_code, content_type)
            for chunk in said.iter_bytes():
                self.wfile.write(chunk)
                reply += chunk
        seconds = time.monotonic() - started
        exchange = _Exchange(request=request.decode(), content_type=content_type, reply=reply.decode(), seconds=seconds)
        return exchange if said.is_success else None

    def _begin(self, status: int, content_type: str) -> None:
        self.send_response_only(status)
        self.send_header("Content-Type", content_type)
        self.end_headers()

    def log_message(self, format: str, *args: Any) -> None:  # noqa: A002 (the base class's name)
        """Quiet."""
