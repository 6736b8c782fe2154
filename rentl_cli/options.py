"""Options that several commands share."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer


class Panel(StrEnum):
    """The groups of `rentl --help`."""

    SET_UP = "Set up"
    RUN = "Translate"
    LOOK = "See what happened"
    REVIEW = "Review and exchange"
    OPERATE = "Run on Prefect"
    HELP = "Help"


DEFAULT_CONFIG = Path("rentl.toml")

ConfigOption = Annotated[Path, typer.Option("--config", "-c", help="The project's config file.")]
JsonOption = Annotated[bool, typer.Option("--json", help="Print one line of JSON.")]
