"""What the demo says."""

import shutil
import sysconfig
from collections.abc import Sequence

from rich import box
from rich.table import Table

from rentl_cli.output import console, say
from rentl_cli.views.summary import print_summary, short_path
from rentl_core.outcomes import LineOutcome
from rentl_core.patching.building import patch_name
from rentl_core.project import Project
from rentl_core.runs.envelopes import usage_so_far
from rentl_core.runs.paths import LATEST
from rentl_schemas.reports import RunReport


def show_start(project: Project) -> None:
    config = project.config
    console().print(
        f"Translating {config.project.game_name or 'the demo'}, a short Ren'Py game, into "
        f"{' and '.join(config.target_languages)}. The first time, this downloads a small model (243 MB).\n"
    )


def show_translation(project: Project, report: RunReport, samples: Sequence[Sequence[LineOutcome]]) -> None:
    out, config, folder = console(), project.config, short_path(project.workspace)
    print_summary(out, project, report)
    table = Table(box=box.SIMPLE_HEAD, pad_edge=False, leading=1, header_style="bold")
    for language in (config.source_language, *config.target_languages):
        table.add_column(language, overflow="fold")
    for row in samples:
        table.add_row(row[0].line.text, *(outcome.text or "" for outcome in row))
    out.print(table)
    if usage_so_far(report).request_count:
        out.print("A model this small writes a rough draft. A real project uses a chat model.\n")
    else:
        out.print("Every line had its translation, so no model was asked: nothing is paid twice.\n", style="green")
    say(out, "The project", folder)
    say(out, "Its translations", short_path(project.output_dir / LATEST))
    for language in config.target_languages:
        if (patch := project.output_dir / LATEST / patch_name(project, language)).exists():
            say(out, f"The {language} patch for players", short_path(patch))
    steps = Table.grid(padding=(0, 2))
    steps.add_column(style="cyan", no_wrap=True)
    steps.add_row("rentl run-pipeline", "asks no model while nothing has changed")
    steps.add_row("rentl plan", "after you edit knowledge/glossary.fr.csv: which lines that would redo")
    for row in samples[:1]:
        steps.add_row(f"rentl inspect --line {row[0].line.line_id}", "the history of the first line")
    steps.add_row("rentl review open", "read, fix and approve the lines in your browser")
    steps.add_row("rentl patch", "the patches again, with your corrections")
    steps.add_row("rentl ui", "the run's graph in Prefect")
    if shutil.which("rentl") is None:
        out.print(f"\nTo call rentl by name, put {sysconfig.get_path('scripts')} on your PATH.", soft_wrap=True)
    out.print(f"\nTry next, in {folder}:", style="bold", soft_wrap=True)
    out.print(steps)
    out.print("\nFor your own game: rentl init GAME_FOLDER")
