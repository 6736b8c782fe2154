"""Finding a Prefect server for a command, or starting one. Importing this does not import Prefect."""

import os
import socket
import subprocess
import sys
import time
from collections.abc import Generator
from contextlib import contextmanager, nullcontext, suppress
from dataclasses import dataclass
from pathlib import Path
from urllib.request import ProxyHandler, build_opener

from filelock import FileLock, Timeout

from flows.server import HOST
from rentl_core.errors import RunError

_START_SECONDS = 300


def prefect_home() -> Path:
    return Path(os.environ.get("PREFECT_HOME") or "~/.prefect").expanduser().absolute()


def api_url(port: int) -> str:
    return f"http://{HOST}:{port}/api"


def is_up(url: str) -> bool:
    try:
        with build_opener(ProxyHandler({})).open(f"{url}/health", timeout=5):
            return True
    except OSError:
        return False


def configured_url() -> str | None:
    """`PREFECT_API_URL`, from the environment or from the active Prefect profile."""
    if url := os.environ.get("PREFECT_API_URL"):
        return url
    profiles = Path(os.environ.get("PREFECT_PROFILES_PATH") or prefect_home() / "profiles.toml")
    if not profiles.exists():
        return None
    from prefect.settings import Settings

    return Settings().api.url


def lasting_url() -> str | None:
    """The server of `rentl ui` or `rentl serve`, if one is running on this Prefect home."""
    home = prefect_home()
    with suppress(Timeout), FileLock(home / "rentl-server.lock", timeout=0):
        return None
    try:
        url = (home / "rentl-server.url").read_text(encoding="utf-8")
    except OSError:
        return None
    return url if is_up(url) else None


@contextmanager
def announcing(port: int) -> Generator[None]:
    """Lets runs find a lasting server. The lock dies with the process, so a stale address is never used."""
    home = prefect_home()
    home.mkdir(parents=True, exist_ok=True)
    lock = FileLock(home / "rentl-server.lock", timeout=1)
    try:
        lock.acquire()
    except Timeout:
        raise RunError("A rentl server is already starting on this machine.", "Wait for it, and try again.") from None
    try:
        (home / "rentl-server.url").write_text(api_url(port), encoding="utf-8")
        yield
    finally:
        lock.release()


@dataclass(frozen=True)
class Server:
    url: str
    process: "subprocess.Popen[bytes] | None" = None
    """Set if the server is this command's own."""
    starting: FileLock | None = None

    def wait_until_up(self) -> None:
        deadline = time.monotonic() + _START_SECONDS
        while self.process and not is_up(self.url):
            if self.process.poll() is not None or time.monotonic() > deadline:
                log = prefect_home() / "rentl-server.log"
                raise RunError("The local Prefect server did not start.", f"Its log is {log}.")
            time.sleep(0.05)
        if self.starting:
            self.starting.release()


@contextmanager
def server_for_a_run() -> Generator[Server]:
    """An own server is only started here, so that the caller can import Prefect while it comes up."""
    url = configured_url() or lasting_url()
    with nullcontext(Server(url)) if url else _started(free_port()) as server:
        yield server


@contextmanager
def lasting_server(port: int) -> Generator[Server]:
    """Like `server_for_a_run`, but an own server has the UI and the scheduler, and other commands find it."""
    if url := configured_url() or lasting_url():
        yield Server(url)
        return
    require_free(port)
    with announcing(port), _started(port, "ui") as server:
        yield server


@contextmanager
def _started(port: int, *arguments: str) -> Generator[Server]:
    home = prefect_home()
    home.mkdir(parents=True, exist_ok=True)
    starting = FileLock(home / "rentl-server-start.lock")  # Two servers must not migrate one database at once.
    starting.acquire()
    try:
        with (home / "rentl-server.log").open("wb") as log:
            # -P keeps a folder named `flows` in the user's project from standing in for ours.
            command = [sys.executable, "-P", "-m", "flows.server", str(port), *arguments]
            environment = {**os.environ, "PREFECT_HOME": str(home)}
            process = subprocess.Popen(
                command, stdin=subprocess.PIPE, stdout=log, stderr=log, cwd=home, env=environment
            )
        with process:
            yield Server(api_url(port), process, starting)
    finally:
        starting.release(force=True)


def free_port() -> int:
    with socket.socket() as probe:
        probe.bind((HOST, 0))
        return probe.getsockname()[1]


def require_free(port: int) -> None:
    try:
        socket.create_server((HOST, port)).close()
    except OSError as error:
        raise RunError(f"Port {port} cannot be used: {error.strerror}.", "Choose another with --port.") from None
