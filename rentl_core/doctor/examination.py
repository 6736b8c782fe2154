"""Runs the checks of `rentl doctor`, in order. One that fails never hides the others."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable
from pathlib import Path

from rentl_core.config.document import read_document
from rentl_core.config.loading import load_project
from rentl_core.doctor import folder, prefect_server
from rentl_core.doctor.results import Result, Status
from rentl_core.errors import RentlError
from rentl_core.llm.probe import probe_models
from rentl_core.project import Project
from rentl_core.redaction import Redactor
from rentl_core.script import read_script

Check = Callable[[Project], Awaitable[Result]]


async def examine(config_path: Path) -> AsyncIterator[tuple[str, Result]]:
    """Yields each check's name and result as soon as it is known."""
    yield "Python Version", await asyncio.to_thread(folder.check_python)
    try:
        document = await asyncio.to_thread(read_document, config_path)
    except RentlError as error:
        yield "Config File", Result.of(error)
        return
    yield "Config File", Result.passed(f"Found {document.path}.")
    try:
        project = await asyncio.to_thread(load_project, config_path)
    except RentlError as error:
        yield "Config Valid", Result.of(error)
        return
    yield "Config Valid", folder.check_notices(project)

    redact = Redactor.for_project(project.config, project.environment)
    results: dict[str, Result] = {}
    for name, check in _CHECKS.items():
        needed = _NEEDS.get(name)
        if needed and results[needed].status is not Status.PASS:
            results[name] = Result.warning(f"Not checked until {needed} passes.")
        else:
            results[name] = await _outcome(check, project)
        yield name, results[name].redacted(redact)


async def _outcome(check: Check, project: Project) -> Result:
    try:
        return await check(project)
    except RentlError as error:
        return Result.of(error)
    except OSError as error:
        return Result.failure(f"{error}.", "Check the path, its permissions and the free space.")


async def _check_connectivity(project: Project) -> Result:
    results = (await probe_models(project)).results
    if failed := [result for result in results if result.status == "failed"]:
        return Result.failure(
            f"No usable answer from {', '.join(f'{each.model_id} at {each.base_url}' for each in failed)}.",
            " ".join(dict.fromkeys(each.error_message or "" for each in failed)),
            is_connectivity=True,
        )
    answered = [f"{each.model_id} answered in {each.duration_ms:,} ms." for each in results if each.status == "success"]
    return Result.passed(" ".join(answered) or "No connection is needed.")


async def _check_input(project: Project) -> Result:
    ingested = await read_script(project)
    lines, skipped = ingested.script.lines, ingested.script.skipped
    scenes = {line.scene_id for line in lines} - {None}
    counts = f"Lines: {len(lines):,}, scenes: {len(scenes):,}, files: {len(ingested.files):,}"
    return Result.passed(f"{counts}{f', texts left as they are: {len(skipped):,}' if skipped else ''}.")


def _in_a_thread(check: Callable[[Project], Result]) -> Check:
    return lambda project: asyncio.to_thread(check, project)


_CHECKS: dict[str, Check] = {
    "Workspace Directories": _in_a_thread(folder.check_directories),
    "Input": _check_input,
    "Knowledge Files": _in_a_thread(folder.check_knowledge),
    "Store": _in_a_thread(folder.check_store),
    "API Keys": _in_a_thread(folder.check_keys),
    "LLM Connectivity": _check_connectivity,
    "Prefect Server": _in_a_thread(prefect_server.check_server),
    "Work Pool": _in_a_thread(prefect_server.check_pools),
    "Pipeline Readiness": _in_a_thread(folder.check_readiness),
}
_NEEDS = {"LLM Connectivity": "API Keys", "Work Pool": "Prefect Server", "Pipeline Readiness": "Knowledge Files"}
