"""Keys that could be shared by accident. No finding shows any part of one."""

import subprocess
from collections.abc import Iterator
from fnmatch import fnmatchcase
from itertools import count, takewhile
from pathlib import Path

from rentl_core.config.document import Document, read_document
from rentl_core.config.environment import ENV_FILES, read_env_file
from rentl_core.config.faults import Fault
from rentl_core.errors import InvalidInput
from rentl_core.redaction import Redactor
from rentl_schemas.config.rules import KeyPath, names_a_variable
from rentl_schemas.lines import Problem

_CODE = "exposed_secret"
_ADVICE = "Move it to .env, and name its variable here. If this file was ever shared, get a new key."


def exposed_secrets(config_path: Path) -> list[Problem]:
    """Works on any config that is TOML, valid or not."""
    document = read_document(config_path, unreadable=InvalidInput)
    env_files = [path for name in ENV_FILES if (path := document.path.with_name(name)).is_file()]
    values = {name: value for path in env_files for name, value in read_env_file(path).values.items()}
    unguarded = [Problem(file=path.name, message=how, code=_CODE) for path in env_files if (how := _exposure(path))]
    return [*_in_the_config(document, values), *unguarded]


def _in_the_config(document: Document, variables: dict[str, str]) -> list[Problem]:
    named = {path: value for path in _variable_settings(document) if isinstance(value := document.at(*path), str)}
    faults = [
        Fault(path, f"holds what looks like a secret, not the name of a variable. {_ADVICE}")
        for path, value in named.items()
        if not names_a_variable(value.strip())
    ]
    problems = document.problems(faults, _CODE)
    reported = {problem.row for problem in problems}
    # A placeholder such as "ollama" may well be the provider's name too.
    keys = [key for name in named.values() if len(key := variables.get(name, "")) >= 16]
    redact = Redactor(keys)
    for row, line in enumerate(document.decoded.text.split("\n"), 1):
        if row not in reported and redact(line) != line:
            message = f"This line holds what looks like a secret. {_ADVICE}"
            problems.append(Problem(file=document.path.name, row=row, message=message, code=_CODE))
    return sorted(problems, key=lambda problem: problem.row or 0)


def _variable_settings(document: Document) -> Iterator[KeyPath]:
    yield "store", "url_env"
    listed = takewhile(lambda path: document.at(*path) is not None, (("endpoints", "endpoints", at) for at in count()))
    for endpoint in (("endpoint",), *listed):
        yield *endpoint, "api_key_env"


def _exposure(path: Path) -> str | None:
    add_it = f"Add a line {path.name} to .gitignore."
    if _git(path.parent, "ls-files", "--error-unmatch", "--", path.name) == 0:
        return f"It is tracked by git. Run `git rm --cached {path.name}` and get new keys. {add_it}"
    ignored = _git(path.parent, "check-ignore", "--quiet", "--", path.name)
    if ignored in (0, 1):
        return f"It is not ignored by git. {add_it}" if ignored == 1 else None
    return None if _listed_in_gitignore(path) else f"It is not listed in a .gitignore. {add_it}"


def _git(folder: Path, *arguments: str) -> int | None:
    """The exit code, or None without git."""
    command = ["git", "-c", "core.fsmonitor=false", *arguments]  # A received .git/config could name a program there.
    try:
        return subprocess.run(command, cwd=folder, capture_output=True, timeout=30).returncode
    except (OSError, subprocess.TimeoutExpired):
        return None


def _listed_in_gitignore(path: Path) -> bool:
    gitignore = path.with_name(".gitignore")
    # Git reads only UTF-8, so a UTF-16 file rightly matches nothing.
    rules = gitignore.read_text("utf-8-sig", errors="replace").splitlines() if gitignore.is_file() else []
    matching = [rule for rule in rules if fnmatchcase(path.name, rule.rstrip().lstrip("!/").removeprefix("**/"))]
    return bool(matching) and not matching[-1].startswith("!")
