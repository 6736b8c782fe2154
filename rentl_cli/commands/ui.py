from typing import Annotated

import typer

from rentl_cli.options import Panel


def ui(port: Annotated[int, typer.Option(min=1, max=65535, help="The port, on this machine only.")] = 4200) -> None:
    """Run the local Prefect server and its UI, which show every run made on this machine."""
    from contextlib import suppress

    from flows.local_server import announcing, lasting_url, require_free
    from flows.server import HOST, serve
    from rentl_cli.output import reporting_errors

    with reporting_errors(), suppress(KeyboardInterrupt):
        if running := lasting_url():
            typer.echo(f"The Prefect UI is already at {running.removesuffix('/api')}")
            return
        require_free(port)
        with announcing(port):
            typer.echo(f"The Prefect UI will be at http://{HOST}:{port} in a few seconds. Ctrl-C stops it.")
            serve(port, lasting=True)


def register(app: typer.Typer) -> None:
    app.command("ui", rich_help_panel=Panel.OPERATE)(ui)
