import typer

from rentl_cli.options import DEFAULT_CONFIG, ConfigOption, Panel


def move(config: ConfigOption = DEFAULT_CONFIG) -> None:
    """Copy the project's SQLite store into the empty PostgreSQL database that `store.url_env` names."""
    from rentl_cli.output import reporting_errors
    from rentl_core.config.loading import load_project
    from rentl_core.store.moving import copy_to_postgres
    from rentl_core.store.store import sqlite_path

    with reporting_errors():
        project = load_project(config)
        rows = copy_to_postgres(project)
    typer.echo(
        f"Copied to the database in {project.config.store.url_env}. "
        f"Lines: {rows['lines']:,}. Results: {rows['results']:,}. Runs: {rows['runs']:,}.\n"
        f"{sqlite_path(project)} is no longer used; keep it as a backup."
    )


def rebuild(config: ConfigOption = DEFAULT_CONFIG) -> None:
    """Have the next run work out every line's state again from its results. Nothing is paid for again."""
    from rentl_cli.output import reporting_errors
    from rentl_core.config.loading import load_project
    from rentl_core.store.lock import holding
    from rentl_core.store.store import Store

    with reporting_errors(), Store.open(load_project(config), create=False) as store, holding(store):
        store.line_states.clear()
        store.parsed_script.clear()
    typer.echo("The next run works out every line's state again. All results are kept.")


def register(app: typer.Typer) -> None:
    store = typer.Typer(help="Look after the store, which holds all that was paid for.", no_args_is_help=True)
    store.command("move")(move)
    store.command("rebuild")(rebuild)
    app.add_typer(store, name="store", rich_help_panel=Panel.OPERATE)
