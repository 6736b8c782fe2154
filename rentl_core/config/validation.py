"""From a file's data to a `Config`, or to all that is wrong with it."""

from collections.abc import Iterator

from pydantic import ValidationError

from rentl_core.config.document import Document
from rentl_core.config.faults import Fault, faults_in, nearest
from rentl_core.errors import InvalidInput
from rentl_core.formats.base import FORMATS
from rentl_schemas.config import Config

TABLE_FORMATS = ("jsonl", "csv", "txt", "xlsx")

_FORMATS = ("project", "formats")


def validate(document: Document) -> Config:
    faults = list(_format_faults(document))
    try:
        config = Config.model_validate(document.data)
    except ValidationError as error:
        raise document.refusal([*faults_in(error, Config), *faults], InvalidInput) from None
    if faults:
        raise document.refusal(faults, InvalidInput)
    return config


def _format_faults(document: Document) -> Iterator[Fault]:
    """Works on the raw data, so that these are reported along with the schema's faults."""
    reads, writes = (_name(document.at(*_FORMATS, key)) for key in ("input_format", "output_format"))
    if reads and reads not in FORMATS.names():
        guess = nearest(reads, FORMATS.names())
        advice = f"Did you mean {guess!r}?" if guess else f"The formats are: {', '.join(FORMATS.names())}."
        yield Fault((*_FORMATS, "input_format"), f"is not a format. {advice}")
    elif reads and isinstance(options := document.at(*_FORMATS, "options"), dict):
        shape = FORMATS.load(reads).Options
        try:
            shape.model_validate(options)
        except ValidationError as error:
            yield from faults_in(error, shape, under=(*_FORMATS, "options"))
    if reads and writes and writes not in (reads, *TABLE_FORMATS):
        yield Fault((*_FORMATS, "output_format"), f"must be the input format again, or {', '.join(TABLE_FORMATS)}")


def _name(value: object) -> str:
    return value.strip() if isinstance(value, str) else ""
