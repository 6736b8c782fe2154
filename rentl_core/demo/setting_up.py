"""A copy of the demo to run, and some of its lines to show."""

from collections.abc import Sequence
from contextlib import nullcontext
from pathlib import Path

from rentl_core.config.loading import load_project
from rentl_core.demo import DEMO_PROJECT
from rentl_core.errors import InvalidInput
from rentl_core.outcomes import LineOutcome
from rentl_core.project import Project
from rentl_core.survey import survey
from rentl_schemas.lines import LineKind

_CONFIG = "rentl.toml"
_OPENING_LINES = 3


def demo_project(folder: Path) -> Project:
    """Blocks. Only a new or empty folder is written to; an earlier copy is used as its owner has left it."""
    if not folder.exists() or (folder.is_dir() and not any(folder.iterdir())):
        _copy_into(folder)
    project = load_project(folder / _CONFIG) if (folder / _CONFIG).is_file() else None
    demo_name = load_project(DEMO_PROJECT / _CONFIG).config.project.project_name
    if project is None or project.config.project.project_name != demo_name:
        raise InvalidInput(f"{folder} holds something other than the demo.", "Name a new folder: `rentl demo FOLDER`.")
    return project


def _copy_into(folder: Path) -> None:
    """Contents only, since an installed package may be read-only. The config comes last: it marks a whole copy."""
    files = (path for path in DEMO_PROJECT.rglob("*") if path.is_file())
    for path in sorted(files, key=lambda path: path.name == _CONFIG):
        copy = folder / path.relative_to(DEMO_PROJECT)
        copy.parent.mkdir(parents=True, exist_ok=True)
        copy.write_bytes(path.read_bytes())


def sample_lines(project: Project) -> list[Sequence[LineOutcome]]:
    """Blocks. The opening, the first line with markup and the first choice, each in every language."""
    surveyed = survey(project)
    with surveyed.state.store or nullcontext():
        rows = list(zip(*map(surveyed.outcomes, project.config.target_languages), strict=False))
    dialogue = [row for row in rows if row[0].line.kind is LineKind.DIALOGUE]
    marked = [row for row in dialogue[_OPENING_LINES:] if surveyed.state.markup_of(row[0].line).scan(row[0].line.text)]
    choices = [row for row in rows if row[0].line.kind is LineKind.CHOICE]
    return [*dialogue[:_OPENING_LINES], *marked[:1], *choices[:1]]
