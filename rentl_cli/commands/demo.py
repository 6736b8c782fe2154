from pathlib import Path
from typing import Annotated

import typer

from rentl_cli.options import Panel

_FOLDER = Path("rentl-demo")


def demo(
    folder: Annotated[Path, typer.Argument(help="Where to put the game. Your changes there are kept.")] = _FOLDER,
) -> None:
    """Translate a short Ren'Py game into French and German, on this computer and without a key."""
    from rentl_cli.launching import failure_of, launch_run
    from rentl_cli.output import reporting_errors
    from rentl_cli.views.demo import show_start, show_translation
    from rentl_core.demo.setting_up import demo_project, sample_lines
    from rentl_core.errors import RentlError
    from rentl_schemas.options import RunOptions

    with reporting_errors():
        project = demo_project(folder)
        show_start(project)
        report = launch_run(project, RunOptions(), for_people=True)
        if failure := failure_of(report):
            raise RentlError.of(failure)
        show_translation(project, report, sample_lines(project))


def register(app: typer.Typer) -> None:
    app.command("demo", rich_help_panel=Panel.SET_UP)(demo)
