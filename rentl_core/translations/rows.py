"""The format of a file in `translations/`. It is released: add fields, but never change what one means.

A line of the script is one row of JSON, since git merges by rows and must never take half of one. Empty rows lie
between, since git sees a conflict where two branches change rows that touch.
"""

import zlib
from collections.abc import Iterable
from functools import lru_cache
from typing import Annotated, Self

from pydantic import BeforeValidator, Field, PlainSerializer, ValidationError, model_validator
from pydantic_core import from_json

from rentl_core.errors import InvalidInput
from rentl_core.files.git import refuse_conflict_marks
from rentl_core.state.existing import Place
from rentl_core.store.rows import Outcome, Result
from rentl_schemas.base import Record
from rentl_schemas.lines import Problem
from rentl_schemas.phases import Phase

_VERSION = 1
_HEADER_START = '{"rentl":'
_HEADER = (
    f'{_HEADER_START}{_VERSION},"about":"Each run writes this file. Change only `text`: that makes a correction."}}'
)


def _from_hex(spelt: object) -> object:
    return int.from_bytes(bytes.fromhex(spelt), signed=True) if isinstance(spelt, str) else spelt


Fingerprint = Annotated[
    int,
    Field(ge=-(2**63), lt=2**63),
    BeforeValidator(_from_hex),
    PlainSerializer(lambda number: f"{number % 2**64:016x}", return_type=str),
]
"""In hex, since other programs round so long a number."""
Storable = Annotated[str, Field(pattern="^[^\x00]*$")]


class _Header(Record):
    rentl: int


class Made(Record):
    """A stored result. It has no time and no run, so that equal work gives equal files."""

    by: Storable
    """Its kind, as in the store."""
    input: Fingerprint | None = None
    """None where it is the line's own fingerprint."""
    terms: Fingerprint = 0
    recipe: Fingerprint = 0
    outcome: Outcome = Outcome.DONE
    final: bool = False
    """Its text is the row's, and is not repeated."""
    said: Storable | None = None
    data: Storable | None = None

    @model_validator(mode="after")
    def _is_whole(self) -> Self:
        """The store keeps what it is given for good."""
        if self.data is not None:
            from_json(self.data)
        if self.by == Phase.TRANSLATE and self.outcome is Outcome.DONE and not self.final and self.said is None:
            raise ValueError("a translation has no text")
        return self

    @staticmethod
    def of(kind: str, result: Result, line: int, text: str | None) -> "Made":
        is_final = text is not None and result.text == text
        return _shared(
            by=kind,
            input=None if result.input_fingerprint == line else result.input_fingerprint,
            terms=result.terms_fingerprint,
            recipe=result.recipe_fingerprint,
            outcome=Outcome(result.outcome),
            final=is_final,
            said=None if is_final else result.text,
            data=result.data,
        )

    def result(self, row: "Row", key: int, run_id: str) -> Result:
        input_fingerprint, text = row.line if self.input is None else self.input, row.text if self.final else self.said
        return Result(key, input_fingerprint, self.terms, self.recipe, self.outcome.value, text, self.data, run_id)


_shared = lru_cache(Made)
"""Neighbouring lines mostly have equal ones, which need validating only once."""


class FromGame(Record):
    """A person's translation from the game's own files."""

    said: Storable | None = None
    """None where it is the row's text."""
    made_for: Storable | None = None
    place: Place = "file"


class Row(Record):
    """It has no line id: many formats count positions, and one new line would change every row after it."""

    scene: Storable | None = None
    speaker: Storable | None = None
    source: Storable = ""
    text: Storable | None = None
    """What the export holds."""
    check: str | None = None
    """`check_of` the text as rentl wrote it."""
    line: Fingerprint
    """The line's fingerprint. For a term, its key."""
    n: int = 1
    """Which of the file's lines with this scene and fingerprint it is."""
    corrections: tuple[str, ...] = ()
    """The names of the entries of the corrections file that are for this line."""
    from_game: FromGame | None = None
    results: tuple[Made, ...] = ()

    @property
    def is_changed_by_hand(self) -> bool:
        return self.check != check_of(self.text)


def check_of(text: str | None) -> str | None:
    return None if text is None else f"{zlib.crc32(text.encode()):08x}"


def file_of(rows: Iterable[Row]) -> bytes:
    return "\n\n".join([_HEADER, *(row.model_dump_json(exclude_defaults=True) for row in rows)]).encode() + b"\n"


def rows_in(data: bytes, name: str) -> list[Row]:
    """Raises `InvalidInput` with every bad row."""
    try:
        text = data.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        row = data.count(b"\n", 0, error.start) + 1
        raise _refusal([Problem(file=name, row=row, message="this is not UTF-8", code="parse_error")]) from None
    refuse_conflict_marks(text, name)
    rows: list[Row] = []
    problems: list[Problem] = []
    for number, spelt in enumerate(map(str.strip, text.split("\n")), 1):
        try:
            if spelt and not spelt.startswith(_HEADER_START):
                rows.append(Row.model_validate_json(spelt))
            elif spelt and _Header.model_validate_json(spelt).rentl > _VERSION:
                raise InvalidInput(f"{name} was written by a newer rentl.", "Upgrade rentl.", code="unsupported_format")
        except ValidationError as error:
            fault = error.errors()[0]
            where = "".join(f"{part}: " for part in fault["loc"][:1])
            message = where + fault["msg"].replace(" at line 1 column ", " at column ")
            problems.append(Problem(file=name, row=number, message=message, code="parse_error"))
    if problems:
        raise _refusal(problems)
    return rows


def _refusal(problems: list[Problem]) -> InvalidInput:
    advice = r'Mend the row, or restore the file with git. Inside "...", write a quote as \" and a line break as \n.'
    return InvalidInput(f"The translations cannot be read. {problems[0]}.", advice, problems=problems)
