from pathlib import Path
from typing import Annotated

import typer

from rentl_cli.options import DEFAULT_CONFIG, ConfigOption, Panel


def init(
    game: Annotated[
        Path | None, typer.Argument(help="The game's folder, or its script file. The engine is recognised.")
    ] = None,
    config: ConfigOption = DEFAULT_CONFIG,
    project_name: Annotated[str | None, typer.Option(help="Names the project's runs.")] = None,
    game_name: Annotated[str | None, typer.Option(help="The title that models are told.")] = None,
    source_language: Annotated[str | None, typer.Option(help="The script's language, such as `ja`.")] = None,
    target_language: Annotated[
        list[str] | None, typer.Option("--target-language", "-t", help="A language to translate into. Repeatable.")
    ] = None,
    endpoint: Annotated[
        str | None, typer.Option(help="`openrouter`, `openai`, `local` (Ollama), `custom` or `embedded`.")
    ] = None,
    base_url: Annotated[str | None, typer.Option(help="The address of an OpenAI-compatible server.")] = None,
    model: Annotated[str | None, typer.Option(help="The model's name at the endpoint.")] = None,
    input_format: Annotated[str | None, typer.Option("--format", help="The script's format.")] = None,
    seed: Annotated[bool | None, typer.Option(help="Without a game: write three sample lines.")] = None,
    overwrite: Annotated[bool, typer.Option("--overwrite", help="Replace an existing config, after a backup.")] = False,
    yes: Annotated[bool, typer.Option("--yes", "-y", help="Ask nothing: take the default of each answer.")] = False,
) -> None:
    """Start a project: a config, a place for the key, and files for glossary and characters.

    It asks for whatever no option gives. Your own files are never overwritten.
    """
    from rentl_cli.output import reporting_errors
    from rentl_cli.views.interview import Given, Interview
    from rentl_cli.views.scaffold import show_game, show_plan, show_result
    from rentl_core.scaffold.answers import parse_format
    from rentl_core.scaffold.game import recognise
    from rentl_core.scaffold.project import plan_scaffold

    targets = ",".join(target_language) if target_language else None
    given = Given(project_name, game_name, source_language, targets, endpoint, base_url, model, input_format, seed)
    interview = Interview(given, take_defaults=yes)
    with reporting_errors():
        path = config.resolve() / DEFAULT_CONFIG if config.is_dir() else config.parent.resolve() / config.name
        found = recognise(game, input_format and parse_format(input_format)) if game else None
        if found:
            show_game(found)
        if overwrite or not path.exists() or interview.may_overwrite(path):
            answers = interview.answers(path.parent, found)
            scaffold = plan_scaffold(path, answers, found)
            show_plan(scaffold, answers)
            if interview.confirm("Write the project?", default=True):
                show_result(scaffold, answers, found, scaffold.write())
                return
        typer.echo("Nothing was written.")


def register(app: typer.Typer) -> None:
    app.command("init", rich_help_panel=Panel.SET_UP)(init)
