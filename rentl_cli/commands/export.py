from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from rentl_cli.options import DEFAULT_CONFIG, ConfigOption, Panel


class Table(StrEnum):
    CSV = "csv"
    JSONL = "jsonl"
    TXT = "txt"
    XLSX = "xlsx"


class Untranslated(StrEnum):
    ERROR = "error"
    WARN = "warn"
    ALLOW = "allow"


def export(
    source: Annotated[Path, typer.Option("--input", "-i", help="An export in JSONL, CSV or xlsx.")],
    output: Annotated[Path, typer.Option("--output", "-o", help="The file to write.")],
    table: Annotated[Table, typer.Option("--format", "-f", case_sensitive=False, help="The format to write.")],
    include_source_text: Annotated[
        bool, typer.Option("--include-source-text", help="Add the source to a CSV.")
    ] = False,
    include_scene_id: Annotated[bool, typer.Option("--include-scene-id", help="Add the scene to a CSV.")] = False,
    include_speaker: Annotated[bool, typer.Option("--include-speaker", help="Add the speaker to a CSV.")] = False,
    column_order: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="A column to write. Repeat it for each, in order.")
    ] = None,
    expected_line_count: Annotated[
        int | None, typer.Option(metavar="N", help="Fail unless the input has this many lines.")
    ] = None,
    untranslated_policy: Annotated[
        Untranslated, typer.Option(case_sensitive=False, help="What to do about lines that equal their source.")
    ] = Untranslated.ALLOW,
    config: ConfigOption = DEFAULT_CONFIG,
) -> None:
    """Convert a table that a run has exported. This is not how a game is exported.

    Every `rentl run-pipeline` writes the translated game to `out/latest/`. This command only turns such a table
    (JSONL, CSV or xlsx) into another kind, and prints one line of JSON.
    """
    from rentl_cli.output import print_envelope, print_log_line, reporting_errors
    from rentl_core.command_log import CommandLog
    from rentl_core.config.loading import load_project
    from rentl_core.formats.conversion import convert
    from rentl_schemas.conversion import ConversionRequest

    flags = {"scene_id": include_scene_id, "speaker": include_speaker, "source_text": include_source_text}
    with reporting_errors(envelope=True):
        log = CommandLog(load_project(config), "export", console=print_log_line)
        request = ConversionRequest(
            output_path=str(output),
            format=table.value,
            include=[column for column, wanted in flags.items() if wanted],
            column_order=column_order or [],
            expected_line_count=expected_line_count,
            untranslated_policy=untranslated_policy.value,
        )
        with log.running({"input_path": str(source), **request.model_dump(mode="json")}):
            converted = convert(source, request)
        print_envelope(converted)


def register(app: typer.Typer) -> None:
    app.command("export", rich_help_panel=Panel.REVIEW)(export)
