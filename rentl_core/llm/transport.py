"""HTTP. Only this module knows `httpx2`, which is slow to import: load it in a thread."""

import asyncio
import importlib
import ssl
from collections.abc import AsyncGenerator, Callable, Generator, Iterator
from contextlib import asynccontextmanager, contextmanager

import httpx2
from pydantic import JsonValue

from rentl_core.llm.faults import Fault, Kind
from rentl_core.llm.pricing import is_private
from rentl_core.llm.replies import Response
from rentl_core.llm.streaming import Assembly

UNUSABLE_SETTING = (httpx2.InvalidURL, ValueError, ImportError, OSError)
"""What making a `Transport` raises for a bad address, proxy or certificate file."""

_CONNECT_SECONDS = 15
_CLOSE_SECONDS = 2
_MOST_BYTES = 64 * 2**20
# The first request would otherwise import these on the event loop.
_IMPORTED_LATE = ("anyio._backends._asyncio", "encodings.idna", "h11")


class Transport:
    """Making one blocks: it reads the system's certificates. Any HTTP reply is returned; without one, a `Fault`."""

    def __init__(self, url: str, key: str | None) -> None:
        for module in _IMPORTED_LATE:
            importlib.import_module(module)
        self._address = httpx2.URL(url)
        self.is_private, self.has_key = is_private(url), bool(key)
        self._http = httpx2.AsyncClient(
            headers={"User-Agent": "rentl"} | ({"Authorization": f"Bearer {key}"} if key else {}),
            limits=httpx2.Limits(max_connections=None, max_keepalive_connections=None),
            timeout=httpx2.Timeout(None, connect=_CONNECT_SECONDS),
            # A proxy from the environment cannot reach a server on this machine.
            trust_env=not (self._address.scheme == "http" and self.is_private),
            follow_redirects=False,
        )
        self._base_path = self._address.path.rstrip("/")
        self._chat = self._address.copy_with(path=f"{self._base_path}/chat/completions")
        self._heard_at = 0.0

    async def chat(self, body: bytes, silence_seconds: float, most_characters: int) -> Response:
        """A reply may take any time while it keeps coming. Past `most_characters`, a stream counts as cut off."""
        headers = {"Content-Type": "application/json", "Accept": "application/json, text/event-stream"}
        assembly, response = Assembly(), None
        try:
            with _as_faults(f"it wrote nothing for {silence_seconds:g} s"):
                async with (
                    self._unless_silent(silence_seconds) as (heard, timeout),
                    self._http.stream("POST", self._chat, content=body, headers=headers) as reply,
                ):
                    if not (reply.is_success and "text/event-stream" in reply.headers.get("content-type", "")):
                        return Response(reply.status_code, reply.headers, await _whole(reply, heard))
                    response = reply
                    async for event in httpx2.EventSource(reply):
                        if assembly.add(event.data):
                            heard()
                        if assembly.characters > most_characters:
                            return Response(200, reply.headers, assembly.completion("length"), was_streamed=True)
                        if assembly.is_closed and timeout.when() is None:  # Read on, so that the connection is kept.
                            timeout.reschedule(asyncio.get_running_loop().time() + _CLOSE_SECONDS)
        except Fault:
            if not assembly.is_whole:
                raise
        assert response is not None
        content = assembly.completion(None if assembly.is_whole else "network_error")
        return Response(200, response.headers, content, was_streamed=True)

    async def models(self, seconds: float) -> Response:
        return await self._fetch(self._address.copy_with(path=f"{self._base_path}/models"), seconds, None)

    async def own_page(self, path: str, seconds: float, query: dict[str, str], body: JsonValue) -> Response:
        """One of the server's own pages, which are beside `/v1`."""
        url = self._address.copy_with(path=f"{self._base_path.removesuffix('/v1')}/{path}")
        return await self._fetch(url.copy_merge_params(query), seconds, body)

    async def aclose(self) -> None:
        await self._http.aclose()

    async def _fetch(self, url: httpx2.URL, seconds: float, body: JsonValue) -> Response:
        with _as_faults(f"no reply within {seconds:g} s"):
            async with asyncio.timeout(seconds), self._http.stream("POST" if body else "GET", url, json=body) as reply:
                return Response(reply.status_code, reply.headers, await _whole(reply, lambda: None))

    @asynccontextmanager
    async def _unless_silent(self, seconds: float) -> AsyncGenerator[tuple[Callable[[], None], asyncio.Timeout]]:
        """Yields what to call at each sign of work. One timer serves, since setting it for each token costs more."""
        loop = asyncio.get_running_loop()
        heard_at, has_begun = loop.time(), False

        def heard() -> None:
            nonlocal heard_at, has_begun
            self._heard_at = heard_at = loop.time()
            has_begun = True

        def check() -> None:
            nonlocal timer
            # A local server queues what it has no slot for. While it writes for others, it is not silent.
            due = seconds + (max(heard_at, self._heard_at) if self.is_private and not has_begun else heard_at)
            if due > loop.time():
                timer = loop.call_at(due, check)
            elif not timeout.expired():
                timeout.reschedule(0)

        async with asyncio.timeout(None) as timeout:
            timer = loop.call_later(seconds, check)
            try:
                yield heard, timeout
            finally:
                timer.cancel()


async def _whole(reply: httpx2.Response, heard: Callable[[], None]) -> bytes:
    content = bytearray()
    async for part in reply.aiter_bytes():
        content += part
        if len(content) > _MOST_BYTES:
            raise Fault(Kind.PASSING, f"the reply is larger than {_MOST_BYTES >> 20} MiB")
        if not part.isspace():  # A busy server may send blank lines for minutes.
            heard()
    return bytes(content)


@contextmanager
def _as_faults(too_slow: str) -> Generator[None]:
    try:
        yield
    except TimeoutError:
        raise Fault(Kind.TIMEOUT, too_slow) from None
    except (httpx2.HTTPError, OSError) as error:
        raise _connection_fault(list(_causes(error))) from None


def _causes(error: BaseException | None) -> Iterator[BaseException]:
    while error is not None:
        yield error
        error = error.__cause__ or error.__context__


def _connection_fault(causes: list[BaseException]) -> Fault:
    reached = not any(isinstance(cause, httpx2.ConnectError | httpx2.ConnectTimeout) for cause in causes)
    untrusted = any(isinstance(cause, ssl.SSLCertVerificationError) for cause in causes)
    detail = next((str(cause) for cause in causes if str(cause)), type(causes[0]).__name__)
    said = f"{'the connection broke' if reached else 'could not connect'}: {detail}"
    return Fault(Kind.WRONG_ADDRESS if untrusted else Kind.PASSING, said, reached=reached)
