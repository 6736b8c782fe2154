"""Reading runs back from the store."""

from rentl_core.errors import InvalidInput, RunError, some_of
from rentl_core.store.lock import is_held
from rentl_core.store.store import Store
from rentl_schemas.errors import ErrorDetails
from rentl_schemas.reports import RunReport

KILLED = RunError(
    "The run's process was killed, or its machine went down.", "Run again; only the requests in flight were lost."
).info


def as_killed(report: RunReport) -> RunReport:
    steps = [
        step.model_copy(update={"status": "stopped"}) if step.status == "running" else step for step in report.steps
    ]
    ended = {"status": "failed", "error": KILLED, "message": KILLED.message, "completed_at": report.updated_at}
    return report.model_copy(update={**ended, "steps": steps})


def was_killed(report: RunReport) -> bool:
    return report.error == KILLED


def note_killed_runs(store: Store) -> None:
    """Call it while holding the project."""
    for report in store.runs(status="running"):
        store.save_run(as_killed(report))


def as_it_stands(store: Store, report: RunReport) -> RunReport:
    """A run that claims to be running while nobody holds the project was killed."""
    if report.status != "running" or is_held(store):
        return report
    again = store.run(report.run_id) or report  # It may have ended just now.
    return as_killed(again) if again.status == "running" else again


def find_run(store: Store, name: str | None) -> RunReport:
    """By the start or the end of its id; the newest if no name is given."""
    ids = store.run_ids()
    if not ids:
        raise no_runs()
    matching = [each for each in ids if each.startswith(name) or each.endswith(name)] if name else ids[:1]
    report = store.run(matching[0]) if len(matching) == 1 else None
    if report is None:
        cause = f"Several runs match {name!r}: {some_of(matching, 3)}." if matching else f"There is no run {name!r}."
        raise InvalidInput(cause, "`rentl runs` lists them.", details=ErrorDetails(field="run_id", provided=name))
    return as_it_stands(store, report)


def no_runs() -> InvalidInput:
    return InvalidInput("This project has no runs yet.", "Start one with `rentl run-pipeline`.")
