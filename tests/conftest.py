import inspect
import os
import signal

import pytest
from blockbuster import blockbuster_ctx
from hypothesis import HealthCheck, settings

os.environ.update(DO_NOT_TRACK="1", PREFECT_SERVER_ANALYTICS_ENABLED="false")
# A shell starts background jobs with Ctrl-C ignored, which the commands that tests interrupt would inherit.
signal.signal(signal.SIGINT, signal.default_int_handler)

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, max_examples=60, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")

pytest_plugins = [
    "tests.support.endpoint",
    "tests.support.games",
    "tests.support.postgres",
    "tests.support.prefect",
    "tests.support.operating",
]


@pytest.fixture(autouse=True)
def no_blocking_io(request):
    """Every async test fails if the Prefect-free layers block the event loop."""
    if inspect.iscoroutinefunction(request.function):
        with blockbuster_ctx(scanned_modules=["rentl_core", "rentl_schemas"]) as buster:
            yield buster
    else:
        yield None
