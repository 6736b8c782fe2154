from pathlib import Path
from typing import Annotated

import typer

from rentl_cli.options import DEFAULT_CONFIG, ConfigOption, JsonOption, Panel


def patch(
    languages: Annotated[
        list[str] | None,
        typer.Option("--target-language", "-t", help="Only this language. Can be repeated.", show_default="all"),
    ] = None,
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", help="The zip, for one language.", show_default="out/patches/NAME-LANGUAGE.zip"),
    ] = None,
    strict: Annotated[
        bool,
        typer.Option("--strict", help="Write nothing if lines are untranslated, or findings reach quality.fail_on."),
    ] = False,
    config: ConfigOption = DEFAULT_CONFIG,
    json: JsonOption = False,
) -> None:
    """Write the zip that players unpack over their game.

    It holds the translations and corrections as they are now. No model is asked, and the game is not changed.
    """
    from rentl_cli.output import print_envelope, reporting_errors
    from rentl_cli.views.patch import show_counts, show_patches
    from rentl_core.config.loading import load_project
    from rentl_core.patching.on_request import write_patches

    with reporting_errors(envelope=json):
        project = load_project(config)
        if json:
            print_envelope(write_patches(project, languages or (), output, strict=strict))
        else:
            show_patches(write_patches(project, languages or (), output, strict=strict, on_count=show_counts))


def register(app: typer.Typer) -> None:
    app.command("patch", rich_help_panel=Panel.REVIEW)(patch)
