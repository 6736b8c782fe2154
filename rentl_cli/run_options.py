"""The options that say what a run, or a plan for one, is about."""

import uuid
from enum import StrEnum
from typing import TYPE_CHECKING, Annotated

import typer

from rentl_schemas.phases import Phase

if TYPE_CHECKING:
    from rentl_schemas.options import RunOptions

_PART = "Work on a part"
_PAYING = "What to pay for"


class RedoChoice(StrEnum):
    OUTDATED = "outdated"
    FAILED = "failed"
    ALL = "all"


Languages = Annotated[
    list[str] | None,
    typer.Option(
        "--target-language", "-t", metavar="CODE", help="Only this language. Repeatable.", rich_help_panel=_PART
    ),
]
Routes = Annotated[
    list[str] | None,
    typer.Option("--route", metavar="NAME", help="Only this route. Repeatable.", rich_help_panel=_PART),
]
Scenes = Annotated[
    list[str] | None, typer.Option("--scene", metavar="ID", help="Only this scene. Repeatable.", rich_help_panel=_PART)
]
Lines = Annotated[
    list[str] | None, typer.Option("--line", metavar="ID", help="Only this line id. Repeatable.", rich_help_panel=_PART)
]
Limit = Annotated[
    int | None,
    typer.Option(
        min=1, metavar="N", help="Only the first so many lines that have anything left to do.", rich_help_panel=_PART
    ),
]
Redo = Annotated[
    RedoChoice | None,
    typer.Option(
        help="Pay again for results of another model or prompt (outdated), for lines set aside (failed), or for all.",
        rich_help_panel=_PAYING,
    ),
]
RedoPhases = Annotated[
    list[Phase] | None,
    typer.Option("--redo-phase", metavar="PHASE", help="Redo only in this phase. Repeatable.", rich_help_panel=_PAYING),
]
Instruction = Annotated[
    str | None,
    typer.Option(
        metavar="TEXT",
        help='Translate the lines of --line, --scene or --route again, saying this to the model: "more formal".',
        rich_help_panel=_PAYING,
    ),
]
MaxCost = Annotated[
    float | None,
    typer.Option(
        "--max-cost", min=0.000001, metavar="USD", help="Stop before spending more US dollars.", rich_help_panel=_PAYING
    ),
]
MaxTokens = Annotated[
    int | None, typer.Option(min=1, metavar="N", help="Stop before using more tokens.", rich_help_panel=_PAYING)
]
AcceptShrink = Annotated[
    bool, typer.Option("--accept-shrink", help="Go on although the script has lost most of its lines.")
]
StartOver = Annotated[
    bool,
    typer.Option("--start-over", help="Pay again for earlier exports that the store lacks.", rich_help_panel=_PAYING),
]
RunId = Annotated[str | None, typer.Option(metavar="ID", help="A UUID of version 7 that names the run's files.")]
Strict = Annotated[bool, typer.Option("--strict", help="Exit with 20 if the run needs attention.")]


def options_from(*, run_id: str | None = None, **given: object) -> "RunOptions":
    from rentl_core.errors import InvalidInput
    from rentl_schemas.options import RunOptions

    if given.get("redo_phases") and not given.get("redo"):
        raise InvalidInput("--redo-phase only narrows --redo.", "Add --redo outdated, --redo failed or --redo all.")
    if run_id is not None and not _is_uuid7(run_id):
        raise InvalidInput(f"--run-id {run_id!r} is not a UUID of version 7.", "Leave it out: work is kept anyway.")
    values = {name: str(value) if isinstance(value, RedoChoice) else value for name, value in given.items() if value}
    return RunOptions.model_validate({**values, "run_id": run_id and str(uuid.UUID(run_id))})


def _is_uuid7(text: str) -> bool:
    try:
        return uuid.UUID(text).version == 7
    except ValueError:
        return False
