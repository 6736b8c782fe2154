"""Checks of the project's own files and settings. They block, and may raise a `RentlError` instead of failing."""

import os
import platform
from importlib.util import find_spec
from pathlib import Path

from rentl_core.agents.teams import build_teams
from rentl_core.corrections.reading import read_corrections
from rentl_core.doctor.results import Result, Status
from rentl_core.errors import RentlError
from rentl_core.knowledge.loading import load_knowledge
from rentl_core.llm.keys import api_key
from rentl_core.project import Project
from rentl_schemas.config import Config
from rentl_schemas.config.endpoints import EndpointConfig
from rentl_schemas.phases import Phase


def check_python() -> Result:
    """An older Python than rentl needs would not have come this far."""
    return Result.passed(f"Python {platform.python_version()}.")


def check_notices(project: Project) -> Result:
    if not project.notices:
        return Result.passed("The config is valid.")
    return Result(status=Status.WARN, message="The config is valid, but note:", details=list(project.notices))


def check_directories(project: Project) -> Result:
    if not project.workspace.is_dir():
        return Result.failure(f"There is no folder {project.workspace}.", "Mend project.paths.workspace_dir.")
    for folder in (project.output_dir, project.logs_dir, project.state_dir):
        nearest = _nearest_existing(folder)
        if not nearest.is_dir():
            return Result.failure(f"{nearest} must be a folder, but is a file.", "Move it, or choose another path.")
        if not os.access(nearest, os.W_OK | os.X_OK):
            return Result.failure(f"{nearest} cannot be written to.", "Change its permissions, or move the project.")
    return Result.passed(f"Exports, logs and the store can be written in {project.workspace}.")


def _nearest_existing(path: Path) -> Path:
    return next(each for each in (path, *path.parents) if each.exists())


def check_keys(project: Project) -> Result:
    keyed = [each for each in _endpoints_in_use(project.config) if each.api_key_env or each.api_key_block]
    errors: list[RentlError] = []
    in_blocks: list[str] = []
    for endpoint in keyed:
        if endpoint.api_key_block and not project.environment.get(endpoint.api_key_env or ""):
            in_blocks.append(endpoint.api_key_block)
            continue
        try:
            api_key(endpoint, project.environment)
        except RentlError as error:
            errors.append(error)
    if errors:
        fixes = dict.fromkeys(error.info.next_action for error in errors)
        return Result.failure(" ".join(error.info.message for error in errors), " ".join(fixes))
    if in_blocks:
        message = f"Only a run reads the Prefect block {', '.join(in_blocks)}, so that key is not checked."
        return Result.warning(message, "To check it, also put the key in the variable that api_key_env names.")
    variables = dict.fromkeys(
        endpoint.api_key_env or "" for endpoint in keyed if api_key(endpoint, project.environment)
    )
    return Result.passed(f"Set: {', '.join(variables)}." if variables else "No key is needed.")


def _endpoints_in_use(config: Config) -> list[EndpointConfig]:
    phases = [entry.phase for entry in config.pipeline.phases if entry.asks_a_model]
    models = [model for phase in phases for model in (config.model_for(phase), config.fallback_for(phase)) if model]
    return [endpoint for endpoint in config.all_endpoints if endpoint in map(config.endpoint_for, models)]


def check_knowledge(project: Project) -> Result:
    knowledge = load_knowledge(project)
    counts = {
        "Terms": len(knowledge.terms),
        "characters": len(knowledge.characters),
        "style guides": len(knowledge.style_guides),
        "corrections": len(read_corrections(project)),
    }
    return Result.passed(", ".join(f"{name}: {count:,}" for name, count in counts.items()) + ".")


def check_readiness(project: Project) -> Result:
    build_teams(project)
    if any(each.kind == "embedded" for each in _endpoints_in_use(project.config)) and not find_spec("ctranslate2"):
        return Result.failure("The embedded translator is not installed.", "Install rentl with its `embedded` extra.")
    enabled = project.config.pipeline.enabled
    if Phase.EXPORT not in enabled:
        return Result.warning("The export phase is off, so a run writes no translated files.", "Enable it.")
    return Result.passed(f"{', '.join(enabled)}; into {', '.join(project.config.target_languages)}.")
