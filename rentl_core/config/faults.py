"""Pydantic's errors, said in the words of a config file. None repeats a value, since it may be a key."""

from collections.abc import Iterator, Sequence
from difflib import get_close_matches
from typing import NamedTuple

from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

from rentl_core.config.layout import Table, tables_of
from rentl_core.errors import some_of
from rentl_schemas.config.rules import KeyPath, Misfit

_TABLE = "must be a table"
_CAUSES = {
    "missing": "is missing",
    "string_type": "must be text in quotes",
    "string_too_short": "must not be empty",
    "int_type": "must be a whole number, without quotes",
    "float_type": "must be a number, without quotes",
    "finite_number": "must be a finite number",
    "bool_type": "must be true or false, without quotes",
    "list_type": "must be a list in square brackets",
    "too_short": "needs at least {min_length} entry",
    "dict_type": _TABLE,
    "model_type": _TABLE,
    "greater_than": "must be more than {gt:g}",
    "greater_than_equal": "must be at least {ge:g}",
    "less_than": "must be less than {lt:g}",
    "less_than_equal": "must be at most {le:g}",
    "literal_error": "must be {expected}",
    "enum": "must be {expected}",
    "invalid-json-value": "cannot be a date or a time; put it in quotes",
}
_KEY_HOLDERS = ("api_key", "apikey", "key", "token", "secret", "password")


class Fault(NamedTuple):
    path: KeyPath
    cause: str


def faults_in(error: ValidationError, model: type[BaseModel], under: KeyPath = ()) -> list[Fault]:
    """`under` is where the model's table stands in the file."""
    return [Fault((*under, *fault.path), fault.cause) for fault in _faults(error.errors(), list(tables_of(model)))]


def nearest(given: str, known: Sequence[str]) -> str | None:
    return next(iter(get_close_matches(given.lower().replace("-", "_"), known, n=1)), None)


def _faults(errors: Sequence[ErrorDetails], tables: Sequence[Table]) -> Iterator[Fault]:
    meant: set[KeyPath] = set()
    for path in (error["loc"] for error in errors if error["type"] == "extra_forbidden"):
        suggestion, advice = _advice(path, tables)
        meant.add((*path[:-1], suggestion))
        yield Fault(path, f"is not a setting. {advice}")
    for error in errors:
        is_misspelt = error["type"] == "missing" and error["loc"] in meant
        if error["type"] != "extra_forbidden" and not is_misspelt:
            yield _fault(error)


def _fault(error: ErrorDetails) -> Fault:
    context = error.get("ctx", {})
    if raised := context.get("error"):
        return Fault((*error["loc"], *(raised.at if isinstance(raised, Misfit) else ())), str(raised))
    cause = _CAUSES.get(error["type"])
    return Fault(error["loc"], cause.format(**context) if cause else error["msg"])


def _advice(path: KeyPath, tables: Sequence[Table]) -> tuple[str, str]:
    """The key that was probably meant, if any, and what to tell the user."""
    given = str(path[-1])
    known = [key for table in tables if table.is_at(path[:-1]) for key in table.model.model_fields]
    if given.lower() in _KEY_HOLDERS:
        return "", "Keep the key in .env, and name its variable in the endpoint's api_key_env."
    if home := next((table for table in tables if given in table.model.model_fields), None):
        return "", f"It belongs {f'in {home.header}' if home.path else 'at the top level'}."
    if suggestion := nearest(given, known):
        return suggestion, f"Did you mean {suggestion!r}?"
    return "", f"The settings here are: {some_of(known, 20)}." if known else "Remove it."
