"""Posts a request. Only this module knows the `openai` package, which is slow to import: load it in a thread."""

import asyncio
import importlib
import ssl
from collections.abc import Iterator

import httpx2
import openai

from rentl_core.llm.faults import Fault, Kind
from rentl_core.llm.pricing import is_private
from rentl_core.llm.replies import Response

UNUSABLE_SETTING = (httpx2.InvalidURL, ValueError, ImportError, OSError)
"""What making a `Transport` raises for a bad address, proxy or certificate file."""

_CONNECT_SECONDS = 15
# The first request would otherwise import these on the event loop.
_IMPORTED_LATE = ("anyio._backends._asyncio", "encodings.idna", "h11")


class _Client(openai.AsyncOpenAI):
    @property
    def default_headers(self) -> dict[str, str | openai.Omit]:
        """Leaves out what the SDK takes from OPENAI_* variables, which are meant for another program."""
        return {"Accept": "application/json", "Content-Type": "application/json", "User-Agent": "rentl"}


class Transport:
    """Making one blocks: it reads the system's certificates."""

    def __init__(self, url: str, key: str | None, timeout_seconds: float) -> None:
        for module in _IMPORTED_LATE:
            importlib.import_module(module)
        address = httpx2.URL(url)
        http = httpx2.AsyncClient(
            limits=httpx2.Limits(max_connections=None, max_keepalive_connections=None),
            # A proxy from the environment cannot reach a server on this machine.
            trust_env=not (address.scheme == "http" and is_private(url)),
            follow_redirects=False,
        )
        self._client = _Client(
            base_url=address.copy_with(query=None),
            default_query=dict(address.params),
            api_key=key or "none",
            admin_api_key="",
            max_retries=0,
            timeout=httpx2.Timeout(None, connect=_CONNECT_SECONDS),
            http_client=http,
        )
        self._options: openai.RequestOptions = {"headers": {"Authorization": f"Bearer {key}" if key else openai.omit}}
        self._timeout_seconds = timeout_seconds

    async def post(self, body: bytes) -> Response:
        """Any HTTP reply is returned. Without one, it raises a `Fault`."""
        try:
            # One deadline for it all: a busy server may send a blank line now and then, and never time out.
            async with asyncio.timeout(self._timeout_seconds):
                reply = await self._client.post(
                    "/chat/completions", cast_to=httpx2.Response, content=body, options=self._options
                )
        except openai.APIStatusError as error:
            reply = error.response
        except TimeoutError:
            raise Fault(Kind.TIMEOUT, f"no reply within {self._timeout_seconds:g} s") from None
        except (openai.APIError, httpx2.HTTPError, OSError) as error:
            raise _connection_fault(list(_causes(error))) from None
        return Response(reply.status_code, reply.headers, reply.content)

    async def aclose(self) -> None:
        await self._client.close()


def _causes(error: BaseException | None) -> Iterator[BaseException]:
    while error is not None:
        yield error
        error = error.__cause__ or error.__context__


def _connection_fault(causes: list[BaseException]) -> Fault:
    reached = not any(isinstance(cause, httpx2.ConnectError | httpx2.ConnectTimeout) for cause in causes)
    untrusted = any(isinstance(cause, ssl.SSLCertVerificationError) for cause in causes)
    detail = next((str(cause) for cause in causes[1:] if str(cause)), str(causes[0]))
    said = f"{'the connection broke' if reached else 'could not connect'}: {detail}"
    return Fault(Kind.WRONG_ADDRESS if untrusted else Kind.PASSING, said, reached=reached)
