from typing import Annotated

import typer

from rentl_cli.options import DEFAULT_CONFIG, ConfigOption, Panel


def doctor(
    config: ConfigOption = DEFAULT_CONFIG,
    yes: Annotated[bool, typer.Option("--yes", "-y", help="Send keys from your shell without asking.")] = False,
) -> None:
    """Check that a run can start: config, script, team files, store, keys, models and Prefect.

    It first says what the project does outside its folder. Each model is then asked one tiny question.
    Exits with 30 if only a connection fails, and with 10 on other failures.
    """
    from rentl_cli.output import reporting_errors
    from rentl_cli.views.doctor import show_examination
    from rentl_cli.views.outside import may_send, show_outside
    from rentl_core.config.outside import Outside, Sent
    from rentl_core.doctor.examination import examine
    from rentl_core.doctor.results import exit_code

    def withheld_of(outside: Outside) -> list[Sent]:
        show_outside(outside)
        return [sent for sent in outside.from_shell if not (yes or may_send(sent))]

    with reporting_errors():
        results = show_examination(examine(config, withheld_of))
    raise typer.Exit(exit_code(results))


def register(app: typer.Typer) -> None:
    app.command("doctor", rich_help_panel=Panel.SET_UP)(doctor)
