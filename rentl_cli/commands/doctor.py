import typer

from rentl_cli.options import DEFAULT_CONFIG, ConfigOption, Panel


def doctor(config: ConfigOption = DEFAULT_CONFIG) -> None:
    """Check that a run can start: config, script, team files, store, keys, models and Prefect.

    Each model is asked one tiny question. Exits with 30 if only a connection fails, and with 10 on other failures.
    """
    import asyncio

    from rentl_cli.output import reporting_errors
    from rentl_cli.views.doctor import show_examination
    from rentl_core.doctor.examination import examine
    from rentl_core.doctor.results import exit_code

    with reporting_errors():
        results = asyncio.run(show_examination(examine(config)))
    raise typer.Exit(exit_code(results))


def register(app: typer.Typer) -> None:
    app.command("doctor", rich_help_panel=Panel.SET_UP)(doctor)
