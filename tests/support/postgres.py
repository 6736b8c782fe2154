"""A real PostgreSQL of the tests' own, on a free loopback port. Mark tests that use it `slow`."""

import os
import shutil
import signal
import subprocess
import tempfile
import time
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path

import psycopg
import pytest

from flows.local_server import free_port
from tests.support.programs import require_program

STORE_VARIABLE = "RENTL_TEST_STORE_URL"
PASSWORD = "lighthouse-keeper-41"


@dataclass
class Postgres:
    port: int
    _numbers: count = field(default_factory=count)

    def url(self, database, password=PASSWORD):
        return f"postgresql://rentl:{password}@127.0.0.1:{self.port}/{database}"

    def execute(self, statement):
        with psycopg.connect(self.url("postgres"), autocommit=True) as connection:
            connection.execute(statement)

    def new_database(self, options=""):
        """The address of an empty one."""
        name = f"game_{next(self._numbers)}"
        self.execute(f"CREATE DATABASE {name} {options}")
        return self.url(name)


@contextmanager
def serving_postgres():
    initdb = require_program("initdb", *sorted(Path("/usr/lib/postgresql").glob("*/bin"), reverse=True))
    # PostgreSQL refuses to run as root, and no other user may enter pytest's own folders.
    user = "nobody" if os.name == "posix" and os.geteuid() == 0 else None
    with tempfile.TemporaryDirectory(prefix="rentl-postgres-") as name:
        folder, server = Path(name), Postgres(free_port())
        (folder / "password").write_text(PASSWORD)
        if user:
            shutil.chown(folder, user)
            shutil.chown(folder / "password", user)
        options = ["--username=rentl", "--pwfile=password", "--auth=scram-sha-256", "--encoding=UTF8", "--no-locale"]
        subprocess.run([initdb, "--no-sync", *options, "data"], cwd=folder, user=user, check=True, capture_output=True)
        settings = [
            f"--port={server.port}",
            "--listen_addresses=127.0.0.1",
            "--unix_socket_directories=",
            "--fsync=off",
        ]
        command = [Path(initdb).resolve().with_name("postgres"), "-D", "data", *settings]
        with (
            (folder / "log").open("wb") as log,
            subprocess.Popen(command, cwd=folder, user=user, stdout=log, stderr=log) as process,
        ):
            try:
                _wait_until_up(server, process, folder / "log")
                yield server
            finally:
                # SIGTERM would wait for every client to leave.
                process.send_signal(signal.SIGINT if os.name == "posix" else signal.SIGTERM)


def _wait_until_up(server, process, log):
    deadline = time.monotonic() + 60
    while True:
        try:
            return server.execute("SELECT 1")
        except psycopg.OperationalError:
            assert process.poll() is None, log.read_text()
            assert time.monotonic() < deadline, log.read_text()
            time.sleep(0.1)


@pytest.fixture(scope="session")
def postgres():
    with serving_postgres() as server:
        yield server


@pytest.fixture
def postgres_url(postgres, monkeypatch):
    """An empty database, which `STORE_VARIABLE` names in this process and its children."""
    url = postgres.new_database()
    monkeypatch.setenv(STORE_VARIABLE, url)
    return url
