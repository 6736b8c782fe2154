import subprocess
import sys

import pytest

from tests.support.prefect import PrefectServer

pytestmark = pytest.mark.slow

_TRANSACTION = """
import asyncio, sqlite3, sys
from flows.server import wait_for_sqlite_locks
from prefect.server.database import provide_database_interface
from sqlalchemy import text

async def main():
    wait_for_sqlite_locks()
    async with provide_database_interface().session_context(begin_transaction=True) as session:
        await session.execute(text("SELECT 1"))
        try:
            sqlite3.connect(sys.argv[1], timeout=0).execute("BEGIN IMMEDIATE")
        except sqlite3.OperationalError as error:
            print(error)

asyncio.run(main())
"""


def test_the_local_server_takes_sqlites_write_lock_before_it_reads(tmp_path):
    environment = PrefectServer(tmp_path, 0).environment(PREFECT_API_URL=None)
    command = [sys.executable, "-c", _TRANSACTION, tmp_path / "prefect.db"]
    result = subprocess.run(command, env=environment, capture_output=True, text=True, timeout=120)
    assert result.stdout.strip() == "database is locked", result.stderr
