import sys

import pytest

pytestmark = pytest.mark.slow

# Prefect's engine blocks here and there, so a call counts only if no frame of Prefect's lies between it and rentl.
_WATCHED_RUN = """
import sys
from blockbuster import BlockBuster
import flows.from_cli
from rentl_cli.main import main

OURS = ("flows", "tasks", "rentl_core")

def is_prefects():
    frame = sys._getframe()
    while frame and (package := frame.f_globals.get("__name__", "").partition(".")[0]) not in OURS:
        if package == "prefect":
            return True
        frame = frame.f_back
    return False

buster = BlockBuster(OURS)
for function in buster.functions.values():
    function.can_block_predicate = lambda *a, _may=function.can_block_predicate, **k: _may(*a, **k) or is_prefects()
buster.activate()
main()
"""


def test_no_phase_blocks_the_event_loop(operated):
    operated.configure(disabled=())
    operated.endpoint.flag_rate = 1
    result = operated.server.command(sys.executable, "-c", _WATCHED_RUN, "run-pipeline", "-c", operated.config_path)
    assert result.returncode == 0, result.stdout
    [run] = operated.flow_runs()
    assert set(operated.phase_states(run["id"], 7).values()) == {"Completed"}
    assert {"summary", "cast"} <= operated.artifacts(run["id"]).keys()
