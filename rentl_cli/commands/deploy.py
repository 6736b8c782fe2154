from typing import Annotated

import typer

from rentl_cli.options import DEFAULT_CONFIG, ConfigOption, Panel


def deploy(
    pool: Annotated[str, typer.Option(help="The work pool. One that does not exist is created, of type process.")],
    config: ConfigOption = DEFAULT_CONFIG,
) -> None:
    """Register the project's nightly and manual deployments on a work pool."""
    import asyncio
    import shlex

    from flows.local_server import server_for_a_run
    from rentl_cli.launching import use_prefect_settings_of
    from rentl_cli.output import reporting_errors
    from rentl_core.config.loading import load_project

    with reporting_errors():
        project = load_project(config)
        use_prefect_settings_of(project)
        with server_for_a_run() as server:
            from flows import deployments
            from flows.connection import connected_to
            from rentl_cli.views.deployments import print_deployed

            with connected_to(server):
                print_deployed(asyncio.run(deployments.deploy(project, pool)))
        if server.process:
            typer.echo("No Prefect server is running. Start one with `rentl ui`, and keep it running.")
        typer.echo("Next, with PREFECT_API_URL set to the server's address:")
        typer.echo(f"  prefect worker start --pool {shlex.quote(pool)}")


def register(app: typer.Typer) -> None:
    app.command("deploy", rich_help_panel=Panel.OPERATE)(deploy)
