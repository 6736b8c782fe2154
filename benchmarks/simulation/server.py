"""The simulated endpoint: how it behaves, and the HTTP server around it."""

import json
import random
import socket
import threading
import time
from collections.abc import Callable, Collection, Generator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from socketserver import TCPServer
from typing import Any, cast

from benchmarks.simulation.answers import Json, Request, answer, as_text, translation
from benchmarks.simulation.replies import DROPPED, FAULTS, Reply, completion, error, faulty
from benchmarks.simulation.streams import events_of

MODES = ("json_schema", "tool", "json_object", "text")
_EVENT_STREAM = {"Content-Type": "text/event-stream"}
_SECONDS_PER_WRITE = 0.02


@dataclass
class _StreamRequest(Request):
    send: Callable[[bytes], None]


@dataclass
class Simulator:
    """Every field may be changed while it serves."""

    flag_rate: float = 0.05
    base_seconds: float = 0.0
    seconds_per_byte: float = 0.0
    slots: int | None = None
    """How many replies it works on at once. Further requests queue."""
    fault_rate: float = 0.0
    faults: Sequence[str] = FAULTS
    seed: int = 0
    key: str | None = None
    refuse_text: str | None = None
    modes: Collection[str] = MODES
    models: Collection[str] | None = None
    """The models that it knows; None for any."""
    pages: dict[str, Any] = field(default_factory=dict[str, Any])
    """JSON to serve at further paths, such as llama.cpp's `/props`."""

    def __post_init__(self) -> None:
        self.request_count = 0
        self.in_flight = 0
        self.peak_in_flight = 0
        self._working = 0
        self._turn = threading.Condition()

    def serve(self, request: Request, headers: dict[str, str]) -> Reply:
        """Of a streamed reply, the words are sent as they are written, and only the end is returned."""
        with self._turn:
            self.request_count += 1
            number = self.request_count
            self.in_flight += 1
            self.peak_in_flight = max(self.peak_in_flight, self.in_flight)
        try:
            reply = self.reply_to(request, headers, number)
            sent = Reply(reply.encoded(), reply.status, reply.headers)
            if sent.status != 200:
                return sent
            with self._slot():
                time.sleep(self.base_seconds)
                seconds = self.seconds_per_byte * len(sent.body)
                if not (isinstance(request, _StreamRequest) and sent.body.startswith(b'{"object":"chat.completion"')):
                    time.sleep(seconds)
                    return sent
                words, end = events_of(reply.body, with_usage="stream_options" in request.body)
                _spread(words, seconds, request.send)
                return Reply(end, headers=_EVENT_STREAM)
        finally:
            with self._turn:
                self.in_flight -= 1

    def reply_to(self, request: Request, headers: dict[str, str], number: int) -> Reply:
        if rejection := self._rejection(request, headers):
            return rejection
        said = self.say(request)
        if isinstance(said, Reply):
            return said
        if self.fault_rate and (dice := random.Random(f"{self.seed} {number}")).random() < self.fault_rate:
            return faulty(dice.choice(self.faults), said, request)
        return completion(said, request)

    def say(self, request: Request) -> str | Reply:
        if request.one_line:
            return translation(*request.one_line)
        return as_text(answer(request, self.flag_rate), request)

    def page(self, path: str) -> Reply:
        models = [{"id": name, "object": "model"} for name in self.models or ["simulated"]]
        pages = {"/v1/models": {"object": "list", "data": models}, **self.pages}
        return Reply(pages[path]) if path in pages else error(404, "Not found.")

    def _rejection(self, request: Request, headers: dict[str, str]) -> Reply | None:
        if self.key is not None and headers.get("authorization") != f"Bearer {self.key}":
            # Real servers quote the key too, which tests that it is kept out of errors.
            return error(401, f"Incorrect API key provided: {headers.get('authorization')}", "invalid_api_key")
        if self.models is not None and request.body["model"] not in self.models:
            return error(404, f"The model {request.body['model']} does not exist.", "model_not_found")
        if request.mode not in self.modes:
            feature = "tools" if request.mode == "tool" else f"response_format {request.mode}"
            return error(400, f"This model does not support {feature}.", "unsupported_parameter")
        if self.refuse_text and self.refuse_text in request.prompt:
            return error(400, "The prompt was blocked by the content filter.", "content_filter")
        return None

    @contextmanager
    def _slot(self) -> Generator[None]:
        with self._turn:
            self._turn.wait_for(lambda: self.slots is None or self._working < self.slots)
            self._working += 1
        try:
            yield
        finally:
            with self._turn:
                self._working -= 1
                self._turn.notify()


def _spread(events: list[bytes], seconds: float, stream: Callable[[bytes], None]) -> None:
    started, writes = time.monotonic(), max(1, min(len(events), int(seconds / _SECONDS_PER_WRITE)))
    for number in range(writes):
        time.sleep(max(0, started + seconds * (number + 1) / writes - time.monotonic()))
        stream(b"".join(events[len(events) * number // writes : len(events) * (number + 1) // writes]))


class Server(ThreadingHTTPServer):
    """Listens on loopback only. Port 0 picks a free one."""

    request_queue_size = 512

    def __init__(self, simulator: Simulator, port: int = 0) -> None:
        super().__init__(("127.0.0.1", port), _Handler)
        self.simulator = simulator
        self.url = f"http://127.0.0.1:{self.server_address[1]}/v1"

    def server_bind(self) -> None:
        TCPServer.server_bind(self)  # HTTPServer's own looks up the host's name, which can take seconds.

    def finish_request(self, request: socket.socket | tuple[bytes, socket.socket], client_address: Any) -> None:
        with suppress(ConnectionError):  # Clients time out, and get killed.
            super().finish_request(request, client_address)


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True
    wbufsize = -1  # Headers and body leave in one write.
    _is_streaming = False

    @property
    def _simulator(self) -> Simulator:
        return cast(Server, self.server).simulator

    def do_GET(self) -> None:
        self._send(self._simulator.page(self.path))

    def do_POST(self) -> None:
        content = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        if self.path != "/v1/chat/completions":
            return self._send(self._simulator.page(self.path))
        try:
            body = json.loads(content)
            body = {**body, "model": body["model"], "messages": [_as_one_text(each) for each in body["messages"]]}
        except (ValueError, KeyError, TypeError):
            return self._send(error(400, "The body must be JSON with a model and messages."))
        headers = {name.lower(): value for name, value in self.headers.items()}
        request = _StreamRequest(body, self._stream) if body.get("stream") else Request(body)
        return self._send(self._simulator.serve(request, headers))

    def _stream(self, events: bytes) -> None:
        if not self._is_streaming:
            self._is_streaming = True
            self._start(200, {**_EVENT_STREAM, "Transfer-Encoding": "chunked"})
        self.wfile.write(_chunk(events))
        self.wfile.flush()

    def _send(self, reply: Reply) -> None:
        if self._is_streaming:
            self._is_streaming = False
            self.wfile.write(_chunk(reply.encoded()) + _chunk(b""))
            return
        if reply.status == DROPPED.status:
            self.close_connection = True
            return
        body = reply.encoded()
        self._start(
            reply.status, {"Content-Type": "application/json", "Content-Length": str(len(body)), **reply.headers}
        )
        self.wfile.write(body)

    def _start(self, status: int, headers: dict[str, str]) -> None:
        self.send_response_only(status)
        for name, value in headers.items():
            self.send_header(name, str(value))
        self.end_headers()


def _as_one_text(message: Any) -> Json:
    content = message["content"]
    return {**message, "content": content if isinstance(content, str) else "".join(part["text"] for part in content)}


def _chunk(data: bytes) -> bytes:
    return b"%x\r\n%b\r\n" % (len(data), data)
