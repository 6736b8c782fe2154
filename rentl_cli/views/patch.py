"""What `rentl patch` says."""

import textwrap
from pathlib import Path

from rich.filesize import decimal

from rentl_cli.output import console, say
from rentl_cli.views.summary import short_path
from rentl_schemas.patch import PatchCounts, PatchReports

_WARNINGS_SHOWN = 10


def show_counts(language: str, counts: PatchCounts) -> None:
    out = console()
    say(out, language, f"{counts.translated:,} of {counts.lines:,} lines translated, {counts.reviewed:,} reviewed.")
    if counts.untranslated:
        out.print(f"  Untranslated, and shown in the source language: {counts.untranslated:,}.", style="yellow")
    if counts.failing:
        out.print(f"  With findings that reach quality.fail_on: {counts.failing:,}.", style="yellow")


def show_patches(reports: PatchReports) -> None:
    out = console()
    for report in reports.patches:
        say(out, "Wrote", f"{short_path(report.path)} ({len(report.files):,} files, {decimal(report.size_bytes)})")
        if report.engine_says:
            out.print(textwrap.indent(report.engine_says, "  "))
        if report.screenshots:
            out.print(f"  Screenshots: {short_path(str(Path(report.screenshots[0]).parent))}")
        for warning in report.warnings[:_WARNINGS_SHOWN]:
            say(out, "Warning", warning, "bold yellow")
        if len(report.warnings) > _WARNINGS_SHOWN:
            out.print(f"  and {len(report.warnings) - _WARNINGS_SHOWN:,} more, which --json lists")
    say(out, "Next", "Unzip it over a copy of the game, and play. The README in it tells players how.")
