"""What a project does outside its folder, which may have come from someone else."""

import json
import shlex
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Literal
from urllib.parse import urlsplit

from rentl_core.config.document import dotted
from rentl_core.config.environment import ENV_FILES, read_env_file
from rentl_core.config.paths import named_paths
from rentl_core.project import Project
from rentl_core.redaction import Redactor
from rentl_schemas.base import Record

_WRITTEN = ("output_dir", "logs_dir", "proposals", "corrections")
_PREFECT_KEYS = ("PREFECT_API_KEY", "PREFECT_API_AUTH_STRING")


class Sent(Record):
    """The value of a variable goes to a host that the project names."""

    variable: str
    host: str
    to: Literal["model", "prefect"]


class Outside(Record):
    actions: list[str]
    """A sentence for each path, host and command."""
    from_shell: list[Sent]
    """Keys whose value the project's own `.env` does not hold."""


def outside_of(project: Project) -> Outside:
    """Blocks. It reads only the project's `.env` files."""
    own = _own_variables(project)
    from_shell: list[Sent] = []

    def key(variable: str, host: str, to: Literal["model", "prefect"]) -> str:
        value = project.environment.get(variable)
        if not value:
            return f"{variable} (not set)"
        if value in own.get(variable, ()):
            return f"{variable} (from .env)"
        from_shell.append(Sent(variable=variable, host=host, to=to))
        return f"{variable} (from your shell)"

    actions = list(_paths(project))
    for endpoint in project.config.all_endpoints:
        if endpoint.kind != "embedded":
            host = _host(project.environment.get(endpoint.base_url_env or "", "").strip() or endpoint.base_url or "")
            keys = [key(endpoint.api_key_env, host, "model")] if endpoint.api_key_env else []
            keys += [f"the Secret block {endpoint.api_key_block}"] if endpoint.api_key_block else []
            actions.append(f"Sends the script to {host}, with {' or '.join(keys) or 'no key'}.")
    if variable := project.config.store.url_env:
        actions.append(
            f"Keeps its store in the database at {_host(project.environment.get(variable, ''))} ({variable})."
        )
    settings = sorted(name for name in own if name.startswith("PREFECT_") and project.environment[name] in own[name])
    if "PREFECT_API_URL" in settings:
        host = _host(project.environment["PREFECT_API_URL"])
        keys = [key(name, host, "prefect") for name in _PREFECT_KEYS if project.environment.get(name)]
        actions.append(f"Sends logs and artifacts to Prefect at {host}, with {' and '.join(keys) or 'no key'}.")
    if others := [name for name in settings if name not in ("PREFECT_API_URL", *_PREFECT_KEYS)]:
        actions.append(f"Changes Prefect's settings in .env: {', '.join(others)}.")
    actions += _commands(project)
    redact = Redactor.for_project(project.config, project.environment)
    # A line break in a name could make one action look like two, or push it off the screen.
    sentences = (redact(action).replace("\n", "\\n") for action in actions)
    return Outside(actions=list(dict.fromkeys(sentences)), from_shell=list(dict.fromkeys(from_shell)))


def _own_variables(project: Project) -> Mapping[str, set[str]]:
    """A `.env` that is a link to another folder's holds someone else's keys."""
    folder, values = project.config_path.parent, dict[str, set[str]]()
    for path in (folder / name for name in ENV_FILES):
        if path.is_file() and path.resolve().is_relative_to(folder):
            for name, value in read_env_file(path).values.items():
                values.setdefault(name, set()).add(value)
    return values


def _paths(project: Project) -> Iterator[str]:
    folder = project.config_path.parent
    if not project.workspace.is_relative_to(folder):
        yield f"May read and write anywhere in {project.workspace} (project.paths.workspace_dir)."
    places = [
        ("Writes" if key[-1] in _WRITTEN else "Reads", project.workspace / path, dotted(key))
        for key, path in named_paths(project.config)
    ]
    places += [("Writes", project.state_dir, "the store"), *(("Reads", folder / name, name) for name in ENV_FILES)]
    if translations := project.config.store.translations:
        places.append(("Writes", project.workspace / translations, "store.translations"))
    for verb, path, what in places:
        if not path.resolve().is_relative_to(folder):
            yield f"{verb} {path.resolve()} ({what})."
    # No setting names these, so nothing keeps them inside the workspace.
    for link in (*_links_in(project.state_dir), *_links_in(project.logs_dir)):
        if not link.resolve().is_relative_to(folder):
            yield f"Writes {link.resolve()} (the link {link})."


def _links_in(folder: Path) -> list[Path]:
    return sorted(filter(Path.is_symlink, folder.glob("*")))


def _host(url: str) -> str:
    try:
        return urlsplit(url).netloc.rpartition("@")[2] or "an unknown host"
    except ValueError:
        return "an unknown host"


def _commands(project: Project) -> Iterator[str]:
    if engine := project.config.project.formats.options.get("engine"):
        words = engine if isinstance(engine, list) else [engine]
        command = shlex.join(map(str, words))
        yield f"Runs `{command}` on the game, in each run and in `rentl patch` (project.formats.options.engine)."
    for step in project.config.prefect.pull:
        yield f"Runs {json.dumps(step, ensure_ascii=False)} before each deployed run (prefect.pull)."
