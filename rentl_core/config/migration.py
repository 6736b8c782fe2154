"""Brings a config of an older layout up to date, keeping its comments, encoding and line ends."""

import tomllib
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from pydantic import ValidationError

from rentl_core.config.backup import rewrite
from rentl_core.config.document import Document
from rentl_core.config.faults import Fault
from rentl_core.errors import InvalidInput
from rentl_schemas.config.project import SchemaVersion

VERSION_KEY = ("project", "schema_version")


class Version(NamedTuple):
    major: int
    minor: int
    patch: int

    def __str__(self) -> str:
        return f"{self.major}.{self.minor}.{self.patch}"


class Step(NamedTuple):
    start: Version
    end: Version
    description: str


STEPS = (Step(Version(0, 0, 1), Version(0, 1, 0), "only project.schema_version changes"),)
"""Oldest first. Append to it; a step that has shipped stays as it is."""
CURRENT_VERSION = STEPS[-1].end


@dataclass(frozen=True)
class Migration:
    before: Document
    after: Document
    steps: list[Step]

    def __str__(self) -> str:
        return f"from schema {self.steps[0].start} to {self.steps[-1].end}"

    def write(self) -> str:
        """Returns what to tell the user. Raises OSError where the file may not be changed."""
        path, decoded = self.before.path, self.before.decoded
        backup = rewrite(path, decoded.encode(_rewritten(decoded.text, self.steps)))
        return f"Migrated {path.name} {self}. The old file is {backup.name}."


def version_of(document: Document) -> Version | None:
    try:
        return Version(**SchemaVersion.model_validate(document.at(*VERSION_KEY)).model_dump())
    except ValidationError:
        return None


def require_version(document: Document) -> Version:
    if version := version_of(document):
        return version
    cause = "is missing or faulty; write it like { major = 0, minor = 1, patch = 0 }"
    raise document.refusal([Fault(VERSION_KEY, cause)], InvalidInput)


def plan_migration(document: Document) -> Migration | None:
    """None if there is nothing to do. A version that cannot be read is left for validation to report."""
    version = version_of(document)
    if version is None or version >= CURRENT_VERSION:
        return None
    steps = [step for step in STEPS if step.start >= version]
    if not steps or steps[0].start != version:
        known = ", ".join(str(step.start) for step in STEPS)
        cause = f"there is no migration from {version}, only from {known}; the current version is {CURRENT_VERSION}"
        raise document.refusal([Fault(VERSION_KEY, cause)], InvalidInput)
    # The text stays that of the file, so that errors name the lines which the user sees.
    after = replace(document, data=tomllib.loads(_rewritten(document.decoded.text, steps)))
    return Migration(document, after, steps)


def _rewritten(text: str, steps: list[Step]) -> str:
    import tomlkit  # Slow to import, and most configs are current.

    settings: Any = tomlkit.parse(text)
    for part, number in steps[-1].end._asdict().items():
        settings["project"]["schema_version"][part] = number
    return settings.as_string()
