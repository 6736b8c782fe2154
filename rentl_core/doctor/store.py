"""Checks of the store, and of whether a run would go on from it. They block."""

import os

from rentl_core.doctor.results import Result, Status
from rentl_core.inspection.outlook import WOULD_STOP, outlook
from rentl_core.project import Project
from rentl_core.runs.paths import LATEST
from rentl_core.store.store import Store, sqlite_path
from rentl_core.translations.folder import has_translations
from rentl_schemas.options import RunOptions

_RESTORE = "Restore it from a backup, or move it away and use `rentl import` on an export."


def check_store(project: Project) -> Result:
    if not Store.exists(project):
        if has_translations(project, project.config.target_languages):
            return Result.passed("There is none yet; the first run makes it from translations/.")
        if (project.output_dir / LATEST).exists():
            return Result.failure(
                f"There is none, although {project.output_dir / LATEST} shows that the project has run.",
                "Restore it, take the export in with `rentl import`, or pay again with `run-pipeline --start-over`.",
            )
        return Result.passed("There is none yet; the first run makes it.")
    if not project.config.store.url_env and not os.access(sqlite_path(project), os.W_OK):
        return Result.failure(f"{sqlite_path(project)} cannot be written to.", "Change its permissions.")
    with Store.open(project, create=False) as store:
        if damage := _damage(store):
            return Result.failure(f"{store.database.place} is damaged: {damage}.", _RESTORE)
        return Result.passed(f"{store.database.place} can be read. Runs so far: {len(store.run_ids()):,}.")


def _damage(store: Store) -> str | None:
    """SQLite opens a damaged file without complaint, until a query comes to the damaged page."""
    if not store.database.is_sqlite:
        return None
    with store.database.reading() as connection:
        found = str(connection.exec_driver_sql("PRAGMA integrity_check(1)").scalar())
    return None if found == "ok" else found.splitlines()[-1]


def check_next_run(project: Project) -> Result:
    plan = outlook(project, RunOptions())
    if refusals := [warning for warning in plan.warnings if warning.startswith(WOULD_STOP)]:
        details = [refusal.removeprefix(WOULD_STOP).strip() for refusal in refusals]
        return Result(status=Status.FAIL, message=WOULD_STOP, details=details, fix="Do as it says above.")
    if plan.budget.max_cost_usd and plan.cost_usd is None:
        return Result.failure(
            f"{WOULD_STOP} It cannot keep to budget.max_cost_usd, since a model has no price.",
            "Set input_cost_per_mtok and output_cost_per_mtok beside its model_id.",
        )
    return Result.passed(f"It would send about {plan.requests:,} requests. `rentl plan` tells more.")
