"""Runs the checks of `rentl doctor`, in order. One that fails never hides the others. Everything here blocks."""

import asyncio
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from rentl_core.config.document import read_document
from rentl_core.config.loading import load_project
from rentl_core.config.outside import Outside, Sent, outside_of
from rentl_core.doctor import folder, prefect_server, store
from rentl_core.doctor.results import Result, Status
from rentl_core.errors import RentlError
from rentl_core.llm.probe import probe_models
from rentl_core.project import Project
from rentl_core.redaction import Redactor
from rentl_core.script import read_script

Check = Callable[[Project], Result]


def examine(config_path: Path, withheld_of: Callable[[Outside], Sequence[Sent]]) -> Iterator[tuple[str, Result]]:
    """Yields each check's name and result as soon as it is known.

    `withheld_of` is called before the script is read or any host is asked, and gives the keys that must not be sent.
    """
    yield "Python Version", folder.check_python()
    try:
        document = read_document(config_path)
    except RentlError as error:
        yield "Config File", Result.of(error)
        return
    yield "Config File", Result.passed(f"Found {document.path}.")
    try:
        project = load_project(config_path)
    except RentlError as error:
        yield "Config Valid", Result.of(error)
        return
    yield "Config Valid", folder.check_notices(project)

    withheld = withheld_of(outside_of(project))
    redact = Redactor.for_project(project.config, project.environment)
    results: dict[str, Result] = {}
    for name, check in _CHECKS.items():
        if unmet := [needed for needed in _NEEDS.get(name, ()) if results[needed].status is not Status.PASS]:
            results[name] = Result.warning(f"Not checked until {unmet[0]} passes.")
        elif unsent := [sent for sent in withheld if _SENT_BY[sent.to] == name]:
            keys = " and ".join(f"your shell's {sent.variable} to {sent.host}" for sent in unsent)
            advice = "If that is what you want, run `rentl doctor --yes`, or put the key in the project's .env."
            results[name] = Result.warning(f"Not checked, since that would send {keys}.", advice)
        else:
            results[name] = _outcome(check, project)
        yield name, results[name].redacted(redact)


def _outcome(check: Check, project: Project) -> Result:
    try:
        return check(project)
    except RentlError as error:
        return Result.of(error)
    except OSError as error:
        return Result.failure(f"{error}.", "Check the path, its permissions and the free space.")


def _check_connectivity(project: Project) -> Result:
    results = asyncio.run(probe_models(project)).results
    if failed := [result for result in results if result.status == "failed"]:
        return Result.failure(
            f"No usable answer from {', '.join(f'{each.model_id} at {each.base_url}' for each in failed)}.",
            " ".join(dict.fromkeys(each.error_message or "" for each in failed)),
            is_connectivity=True,
        )
    answered = [f"{each.model_id} answered in {each.duration_ms:,} ms." for each in results if each.status == "success"]
    notes = dict.fromkeys(note for each in results for note in each.notes)
    return Result(status=Status.PASS, message=" ".join(answered) or "No connection is needed.", details=list(notes))


def _check_input(project: Project) -> Result:
    ingested = asyncio.run(read_script(project))
    lines, skipped = ingested.script.lines, ingested.script.skipped
    scenes = {traits.scene_id for traits in ingested.script.all_traits} - {None}
    counts = f"Lines: {len(lines):,}, scenes: {len(scenes):,}, files: {len(ingested.files):,}"
    counts += f", texts left as they are: {len(skipped):,}." if skipped else "."
    warnings = [*ingested.script.warnings, *ingested.script.attention]
    return Result.warning(counts, " ".join(warnings)) if warnings else Result.passed(counts)


_CHECKS: dict[str, Check] = {
    "Workspace Directories": folder.check_directories,
    "Input": _check_input,
    "Knowledge Files": folder.check_knowledge,
    "Store": store.check_store,
    "API Keys": folder.check_keys,
    "LLM Connectivity": _check_connectivity,
    "Prefect Server": prefect_server.check_server,
    "Work Pool": prefect_server.check_pools,
    "Pipeline Readiness": folder.check_readiness,
    "Next Run": store.check_next_run,
}
_NEEDS = {
    "LLM Connectivity": ["API Keys"],
    "Work Pool": ["Prefect Server"],
    "Pipeline Readiness": ["Knowledge Files"],
    "Next Run": ["Workspace Directories", "Input", "Store", "Pipeline Readiness"],
}
_SENT_BY = {"model": "LLM Connectivity", "prefect": "Prefect Server"}
