"""Serves the editor on this machine, until it is interrupted."""

import secrets
import socket
import threading
from collections.abc import Generator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from urllib.parse import urlencode

import uvicorn

from rentl_core.errors import InvalidInput
from rentl_core.project import Project
from rentl_core.review.languages import chosen_language
from rentl_web.app import make_app
from rentl_web.guard import HOST
from rentl_web.session import Session

# A browser keeps unsaved texts by port, so the same one brings them back after a restart.
_USUAL_PORT = 4300


@dataclass(frozen=True)
class Editor:
    address: str
    """With the token. It takes connections already, and answers them once it serves."""
    server: uvicorn.Server
    listener: socket.socket

    def serve(self) -> None:
        """Blocks. Saves that are under way are finished first."""
        self.server.run([self.listener])


@contextmanager
def opened(project: Project, language: str | None = None, port: int | None = None) -> Generator[Editor]:
    """`language` is the one that the page starts with; its lines are read while the browser starts."""
    targets = project.config.target_languages
    first = chosen_language(project, language or targets[0])
    sessions = {each: Session(project.config_path, each) for each in targets}
    with _listening(port) as listener:
        port, token = int(listener.getsockname()[1]), secrets.token_hex(16)
        settings = uvicorn.Config(
            make_app(project, sessions, port, token), log_level="error", lifespan="off", ws="none", proxy_headers=False
        )
        threading.Thread(target=_read_ahead, args=[sessions[first]], daemon=True).start()
        query = f"?{urlencode({'language': first})}" if language else ""
        try:
            yield Editor(f"http://{HOST}:{port}/{token}/{query}", uvicorn.Server(settings), listener)
        finally:
            for session in sessions.values():
                session.close()


def _listening(port: int | None) -> socket.socket:
    try:
        listener = socket.create_server((HOST, _USUAL_PORT if port is None else port))
    except OSError as error:
        if port is None:
            return _listening(0)
        raise InvalidInput(f"Port {port} cannot be used: {error.strerror}.", "Leave out --port.") from None
    # Or a reply's body waits 40 ms for its headers to be acknowledged.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def _read_ahead(session: Session) -> None:
    with suppress(Exception), session.reading():  # The page asks again, and shows the error.
        pass
