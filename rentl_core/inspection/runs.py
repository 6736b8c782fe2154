"""Runs, read back for `status`, `runs` and `inspect`. Nothing here writes."""

from rentl_core.project import Project
from rentl_core.runs.accounts import with_accounts
from rentl_core.runs.envelopes import usage_so_far
from rentl_core.runs.paths import RunPaths
from rentl_core.runs.records import as_it_stands, find_run, no_runs
from rentl_core.store.rows import FailedRequests
from rentl_core.store.store import Store
from rentl_schemas.base import Record
from rentl_schemas.primitives import Timestamp
from rentl_schemas.reports import RunReport, RunStatus
from rentl_schemas.usage import Usage


class ListedRun(Record):
    run_id: str
    status: RunStatus
    needs_attention: bool
    message: str
    started_at: Timestamp
    completed_at: Timestamp | None
    usage: Usage
    flow_run_url: str | None


class RunList(Record):
    """The data of `runs --json`."""

    runs: list[ListedRun]
    """Newest first."""
    total: int


class RunStory(RunReport):
    """The data of `inspect --json`."""

    failed_requests: list[FailedRequests]
    log_file: str | None
    """None if it was pruned, or never written."""


def store_with_runs(project: Project) -> Store:
    if not Store.exists(project):
        raise no_runs()
    return Store.open(project)


def list_runs(project: Project, limit: int) -> RunList:
    if not Store.exists(project):
        return RunList(runs=[], total=0)
    with Store.open(project) as store:
        reports = [as_it_stands(store, report) for report in store.runs(limit)]
        listed = [ListedRun.model_validate({**dict(report), "usage": usage_so_far(report)}) for report in reports]
        return RunList(runs=listed, total=len(store.run_ids()))


def run_story(project: Project, name: str | None) -> RunStory:
    with store_with_runs(project) as store:
        report = find_run(store, name)
        # A run that is still going, or was killed, has not added up its requests.
        accounts = with_accounts(report, store.requests.spending(report.run_id))
        failed = store.requests.failures(report.run_id)
    log = RunPaths.of(project, report.run_id).log
    found = {"failed_requests": failed, "log_file": str(log) if log.exists() else None}
    return RunStory.model_validate({**dict(report), **accounts, **found})
