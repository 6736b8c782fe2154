"""Exports that the store knows nothing of, such as those of rentl 0.1. A run would pay for their lines again."""

from contextlib import nullcontext
from pathlib import Path

from rentl_core.errors import RunError
from rentl_core.planning.steps import steps_of
from rentl_core.project import Project
from rentl_core.runs.paths import LATEST
from rentl_core.store.store import Store
from rentl_core.translations.folder import has_translations
from rentl_schemas.options import RunOptions
from rentl_schemas.phases import Phase

# Best first: the later ones may lack the source text, or even the ids.
_SUFFIXES = ("jsonl", "csv", "xlsx", "txt")


def require_nothing_to_import(project: Project, options: RunOptions) -> None:
    """Blocks."""
    if options.start_over or len(steps_of(project.config, options)) == 1:
        return
    with Store.open(project) if Store.exists(project) else nullcontext() as store:
        known = {f"run-{run_id}" for run_id in store.run_ids()} if store else set[str]()
        found = {
            language: path
            for language in options.languages or project.config.target_languages
            if (path := _newest_export(project, language, known))
            and not (store and _has_begun(store, language))
            and not has_translations(project, [language])
        }
    if found:
        commands = " and ".join(f'`rentl import "{_from_here(path)}" -t {name}`' for name, path in found.items())
        raise RunError(
            f"{project.output_dir} holds translations into {', '.join(found)} that the store lacks, "
            "so they would be paid for again.",
            f"Take them in with {commands}. To pay again instead, run with --start-over.",
        )


def _newest_export(project: Project, language: str, known: set[str]) -> Path | None:
    # Run ids sort by time.
    runs = sorted((run for run in project.output_dir.glob("run-*") if run.name not in known), reverse=True)
    paths = (folder / f"{language}.{suffix}" for folder in (project.output_dir / LATEST, *runs) for suffix in _SUFFIXES)
    return next((path for path in paths if path.is_file()), None)


def _has_begun(store: Store, language: str) -> bool:
    if store.results.has_any(Phase.TRANSLATE.value, language):
        return True
    # People may have translated every line.
    return any(each.target_language == language and not each.to_do for run in store.runs() for each in run.languages)


def _from_here(path: Path) -> Path:
    return path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path
