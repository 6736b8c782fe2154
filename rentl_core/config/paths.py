"""Where a config's paths lead."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from rentl_core.config.document import Document, dotted
from rentl_core.config.faults import Fault
from rentl_core.errors import ConfigError
from rentl_core.project import inside
from rentl_schemas.config import Config
from rentl_schemas.config.rules import KeyPath

_PATHS = ("project", "paths")


class Places(NamedTuple):
    workspace: Path
    input_path: Path
    output_dir: Path
    logs_dir: Path


def resolve_paths(document: Document, config: Config) -> Places:
    """Refuses, all at once, the paths that lead out of the workspace. None of them has to exist yet."""
    try:
        workspace = (document.path.parent / config.project.paths.workspace_dir).resolve()
    except (OSError, ValueError, RuntimeError):
        raise document.refusal([Fault((*_PATHS, "workspace_dir"), "is not a usable path")], ConfigError) from None
    resolved: dict[str | int, Path] = {}
    faults: dict[KeyPath, Fault] = {}
    for key, path in named_paths(config):
        try:
            resolved[key[-1]] = inside(workspace, path, dotted(key))
        except ConfigError as error:
            faults[key] = Fault(key, str(error).removeprefix(f"{dotted(key)} "))
        except (OSError, ValueError, RuntimeError):
            faults[key] = Fault(key, "is not a usable path")
    if "output_dir" in resolved and resolved["output_dir"] in (workspace, resolved.get("input_path")):
        key = (*_PATHS, "output_dir")
        faults[key] = Fault(key, 'must be a folder of its own, such as "out", not the input or the workspace itself')
    if faults:
        raise document.refusal(list(faults.values()), ConfigError)
    return Places(workspace, resolved["input_path"], resolved["output_dir"], resolved["logs_dir"])


def named_paths(config: Config) -> Iterator[tuple[KeyPath, str]]:
    for key, path in config.project.paths.model_dump(exclude={"workspace_dir"}).items():
        yield (*_PATHS, key), path
    for key, path in config.agents.model_dump().items() if config.agents else ():
        yield ("agents", key), path
    for key, path in config.knowledge.model_dump(exclude_none=True).items():
        for language in config.target_languages:
            yield ("knowledge", key), path.replace("{language}", language)
