"""People's translations, which win over any model's. They live in text files, so they outlive the store."""

from pathlib import Path

from rentl_core.corrections.file import CorrectionsFile
from rentl_core.corrections.matching import Match, Matches, match_corrections
from rentl_core.errors import ConfigError
from rentl_core.files.limits import read_bytes
from rentl_core.project import Project
from rentl_schemas.review import FiledCorrection

__all__ = ["Match", "Matches", "corrections_path", "match_corrections", "open_corrections", "read_corrections"]


def corrections_path(project: Project, language: str) -> Path:
    pattern = project.config.knowledge.corrections
    if "{language}" not in pattern and len(project.config.target_languages) > 1:
        raise ConfigError(
            f"knowledge.corrections is {pattern!r}, but each target language needs a file of its own.",
            "Put {language} in the path, and rename the file to match.",
        )
    return project.resolve(pattern.replace("{language}", language), "knowledge.corrections")


def open_corrections(project: Project, language: str) -> CorrectionsFile:
    """Blocking. A missing file is an empty one."""
    path = corrections_path(project, language)
    data = read_bytes(path) if path.exists() else b""
    return CorrectionsFile(data, path.relative_to(project.workspace).as_posix(), language)


def read_corrections(project: Project) -> list[FiledCorrection]:
    """Blocking. All languages, with approvals and comments."""
    files = (open_corrections(project, language) for language in project.config.target_languages)
    return [correction for file in files for correction in file.corrections]
