from typing import Annotated

import typer

from rentl_cli.options import DEFAULT_CONFIG, ConfigOption, Panel


def serve(
    config: ConfigOption = DEFAULT_CONFIG,
    port: Annotated[int, typer.Option(min=1, max=65535, help="The UI's port, if a server has to be started.")] = 4200,
) -> None:
    """Run the project every night, and whenever it is started from Prefect's UI, until you stop this."""
    import asyncio
    import signal
    from contextlib import suppress

    from flows.local_server import lasting_server
    from rentl_cli.launching import use_prefect_settings_of
    from rentl_cli.output import report_error, reporting_errors
    from rentl_core.config.loading import load_project

    with reporting_errors(), suppress(KeyboardInterrupt):
        project = load_project(config)
        use_prefect_settings_of(project)
        signal.signal(signal.SIGTERM, lambda _number, _frame: signal.raise_signal(signal.SIGINT))
        signal.signal(signal.SIGINT, signal.default_int_handler)  # A shell starts background jobs with it ignored.
        with lasting_server(port) as server:
            if server.process:
                typer.echo("Starting the Prefect server.")
            from flows.connection import connected_to
            from flows.serving import serve_project
            from rentl_cli.views.deployments import print_serving

            with connected_to(server):
                asyncio.run(serve_project(project, server, print_serving, report_error))


def register(app: typer.Typer) -> None:
    app.command("serve", rich_help_panel=Panel.OPERATE)(serve)
