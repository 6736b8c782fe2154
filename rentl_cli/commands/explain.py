from typing import Annotated

import typer

from rentl_cli.options import Panel
from rentl_schemas.phases import Phase


def explain(
    phase: Annotated[
        str | None, typer.Argument(help=f"One of {', '.join(Phase)}.", autocompletion=lambda: list(map(str, Phase)))
    ] = None,
) -> None:
    """List the phases, or tell of one: its inputs, outputs, prerequisites, agents and options."""
    from rentl_cli.output import reporting_errors
    from rentl_cli.views.explain import show_phase, show_phases
    from rentl_core.errors import InvalidInput, did_you_mean

    with reporting_errors():
        if phase is None:
            show_phases()
        elif phase.lower() in list(Phase):
            show_phase(Phase(phase.lower()))
        else:
            raise InvalidInput(f"There is no phase named {phase!r}.", did_you_mean(phase, map(str, Phase)))


def register(app: typer.Typer) -> None:
    app.command("explain", rich_help_panel=Panel.HELP)(explain)
