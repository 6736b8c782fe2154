"""The TOML file of one language's corrections.

It is cut into one piece of text per entry. Pieces that an import does not touch are written back as they were, and
only those that a person has edited need a full TOML parser, which would take many seconds for a whole game.

Git merges the file by keeping both sides, but it keeps a row that both sides have only once, which would join two
entries into one. So each row of an entry that rentl writes ends in a comment that is the entry's own.
"""

import json
import re
import tomllib
import zlib
from collections.abc import Iterator, Mapping, Sequence
from copy import copy
from dataclasses import dataclass
from typing import Any, get_args

from pydantic import ValidationError

from rentl_core.errors import InvalidInput, did_you_mean
from rentl_core.files.git import refuse_conflict_marks
from rentl_schemas.lines import Problem
from rentl_schemas.review import EntryKind, FiledCorrection

_KEYS = ("scene", "speaker", "line_id", "occurrence", "source", "text", "replaces", "comment", "by", "date", "via")
_KINDS: tuple[EntryKind, ...] = get_args(EntryKind)
_INTRODUCTION = """\
# People's translations and approvals. They win over any model's, in every later run.
# `rentl review` adds to this file. You can edit it too; your comments stay.
# An entry finds its line by scene, speaker and source, so change only `text`.
# The code that ends a row keeps entries apart when git merges. Your own entries need none.
"""

_STRING = r'"(?:[^"\\\x00-\x1f\x7f]++|\\["\\bfnrt]|\\u[0-9a-c][0-9a-f]{3})*+"'
_TAG = r"  # [0-9a-f]{8}"
_ROW_END = rf"(?:{_TAG})?\r?\n"
_HEADER = rf"\[\[({'|'.join(_KINDS)})\]\]"
_VALUES = dict.fromkeys(_KEYS, _STRING) | {"replaces": rf"\[{_STRING}(?:, {_STRING})*+\]"}
_AS_WRITTEN = re.compile(
    rf"(\s*+){_HEADER}{_ROW_END}"
    + "".join(rf"(?:{key} = ({_VALUES[key]}){_ROW_END}){'' if key in ('source', 'text') else '?'}" for key in _KEYS)
    + r"(?=\s*+(?:\[\[|\Z))"
)
# Strings are skipped whole, since one may hold a line that looks like a header or a comment.
_TOKEN = re.compile(
    r"(?P<comment>#[^\n]*)|(?P<header>^[ \t]*\[)"
    r'''|"""(?:\\.|[^\\])*?"{3,5}|\'\'\'.*?'{3,5}|"(?:\\.|[^"\\\n])*+"|'[^'\n]*'|\S''',
    re.DOTALL | re.MULTILINE,
)
_PLACE_IN_ERROR = re.compile(r" \(at (?:line (\d+), column \d+|end of document)\)")
# TOML forbids the first of these unescaped, and editors break lines at or hide the others.
_INVISIBLE = re.compile("[\x7f-\x9f\u2028\u2029\ufeff]")


@dataclass(frozen=True, slots=True)
class _Piece:
    data: bytes
    """An entry with the comments above it, or the comments that end the file. As bytes, so that a save only joins."""
    correction: FiledCorrection | None = None
    edited: bool = False


class CorrectionsFile:
    def __init__(self, data: bytes, name: str, language: str) -> None:
        self._language = language
        self._name = name
        self._problems: list[Problem] = []
        try:
            text = data.decode("utf-8-sig")
        except UnicodeDecodeError as error:
            self._complain(data.count(b"\n", 0, error.start) + 1, "this is not UTF-8; save the file as UTF-8")
            text = ""
        refuse_conflict_marks(text, name)
        self._newline = "\r\n" if "\r\n" in text else "\n"
        text = text if text.strip() else _INTRODUCTION
        self._pieces = list(self._cut(text if text.endswith("\n") else text + self._newline))
        if self._problems:
            raise InvalidInput(
                f"The corrections in {name} cannot be read.",
                'Mend the file. An entry is [[correction]], then source = "..." and text = "...".',
                problems=self._problems,
            )

    @property
    def corrections(self) -> list[FiledCorrection]:
        return [piece.correction for piece in self._pieces if piece.correction]

    @property
    def data(self) -> bytes:
        return b"".join([piece.data for piece in self._pieces])

    def updated(
        self, replacements: Mapping[int, FiledCorrection | None], additions: Sequence[FiledCorrection]
    ) -> "CorrectionsFile":
        """`replacements` is keyed by the `id()` of entries of `corrections`; None removes one.

        An addition follows the last entry of its scene.
        """
        last_of_scene = {piece.correction.scene: at for at, piece in enumerate(self._pieces) if piece.correction}
        following: dict[int, list[_Piece]] = {}
        for correction in additions:
            at = last_of_scene.get(correction.scene, len(self._pieces) - 1)
            following.setdefault(at, []).append(_Piece((self._newline + self._entry(correction)).encode(), correction))
        file = copy(self)
        file._pieces = self._pieces.copy()
        for at, piece in enumerate(self._pieces) if replacements else ():
            if id(piece.correction) in replacements:
                correction = replacements[id(piece.correction)]
                file._pieces[at] = _Piece(self._rewritten(piece, correction).encode(), correction, piece.edited)
        for at in sorted(following, reverse=True):
            file._pieces[at + 1 : at + 1] = following[at]
        return file

    def _entry(self, correction: FiledCorrection) -> str:
        rows = [f"[[{correction.kind}]]", *(f"{key} = {value}" for key, value in _spelt(correction).items())]
        tag = f"  # {zlib.crc32(''.join(rows).encode()):08x}" if correction.date else ""
        return "".join(row + tag + self._newline for row in rows)

    def _rewritten(self, piece: _Piece, correction: FiledCorrection | None) -> str:
        """Every row is written anew, so that a merge takes the entry whole. People's comments stay, above it."""
        text = piece.data.decode()
        found = (token["comment"] for token in _TOKEN.finditer(text)) if piece.edited else ()
        comments = [
            comment.rstrip() for comment in found if comment and not re.fullmatch(_TAG, f"  {comment.rstrip()}")
        ]
        if not comments and not correction:
            return ""
        before = text[: len(text) - len(text.lstrip())]
        before += "".join(comment + self._newline for comment in comments)
        return before + (self._entry(correction) if correction else "")

    def _cut(self, text: str) -> Iterator[_Piece]:
        start, row = 0, 1
        while start < len(text):
            if plain := _AS_WRITTEN.match(text, start):
                values = {key: _unquoted(value) for key, value in zip(_KEYS, plain.groups()[2:], strict=True) if value}
                end = plain.end()
                piece = _Piece(plain[0].encode(), self._validated(plain[2], values, row + plain[1].count("\n")))
            else:
                end, header = _next_piece(text, start)
                piece = self._parsed(text[start:end], row, row + text.count("\n", start, header))
            yield piece
            start, row = end, row + text.count("\n", start, end)

    def _parsed(self, text: str, row: int, header_row: int) -> _Piece:
        try:
            document = tomllib.loads(text)
        except (tomllib.TOMLDecodeError, RecursionError) as error:
            place = _PLACE_IN_ERROR.search(str(error))
            at = row + int(place[1]) - 1 if place and place[1] else header_row
            hint = ' Inside "...", write a backslash as \\\\ and a quote as \\".' if "\\" in text else ""
            if "overwrite" in str(error):
                hint = " If a merge has joined two entries, give each its own [[correction]] and keys."
            self._complain(at, f"{_PLACE_IN_ERROR.sub('', str(error))}.{hint}")
            return _Piece(text.encode())
        match list(document.items()):
            case [(kind, [{**values}])] if kind in _KINDS:
                return _Piece(text.encode(), self._validated(kind, values, header_row), edited=True)  # pyright: ignore[reportUnknownArgumentType]
            case []:
                pass
            case _:
                message = "only entries that start with [[correction]], [[approval]] or [[comment]] belong in this file"
                self._complain(header_row, message)
        return _Piece(text.encode())

    def _validated(self, kind: str, values: dict[str, Any], row: int) -> FiledCorrection | None:
        if unknown := [key for key in values if key not in _KEYS]:
            self._complain(row, f"this entry has the unknown key {unknown[0]!r}. {did_you_mean(unknown[0], _KEYS)}")
            return None
        try:
            return FiledCorrection.model_validate({**values, "language": self._language, "kind": kind})
        except ValidationError as error:
            faults = {
                "missing": "is missing",
                "string_pattern_mismatch": 'must read like "2 of 3"',
                "tuple_type": 'must read like ["..."]',
            }
            for fault in error.errors():
                self._complain(
                    row, f"in this entry, {fault['loc'][0]} {faults.get(fault['type'], 'must be in quotes')}"
                )
            return None

    def _complain(self, row: int, message: str) -> None:
        self._problems.append(Problem(file=self._name, row=row, message=message, code="parse_error"))


def _next_piece(text: str, start: int) -> tuple[int, int]:
    """Where the piece ends, and where its content begins. Comments above the next header go with that entry."""
    first = last = None
    for token in _TOKEN.finditer(text, start):
        if token["comment"]:
            continue
        if token["header"] and first is not None:
            break
        first, last = token.start() if first is None else first, token.end()
    if first is None or last is None:
        return len(text), start
    return text.index("\n", last) + 1, first


def _spelt(correction: FiledCorrection) -> dict[str, str]:
    return {key: _quoted(value) for key in _KEYS if (value := getattr(correction, key)) not in (None, ())}


def _quoted(text: str | tuple[str, ...]) -> str:
    return _INVISIBLE.sub(lambda found: f"\\u{ord(found[0]):04x}", json.dumps(text, ensure_ascii=False))


def _unquoted(string: str) -> str | list[str]:
    return json.loads(string) if "\\" in string or string[0] == "[" else string[1:-1]
