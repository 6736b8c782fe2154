"""The TOML file of one language's corrections.

It is cut into one piece of text per entry. Pieces that an import does not touch are written back as they were, and
only those that a person has edited need a full TOML parser, which would take many seconds for a whole game.
"""

import json
import re
import tomllib
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import tomlkit
from pydantic import ValidationError

from rentl_core.errors import InvalidInput, did_you_mean
from rentl_schemas.lines import Problem
from rentl_schemas.review import FiledCorrection

_KEYS = ("scene", "speaker", "line_id", "occurrence", "source", "text")
_INTRODUCTION = """\
# People's translations. They win over any model's, in every later run.
# `rentl review import` adds to this file. You can edit it too; your comments stay.
# An entry finds its line by scene, speaker and source, so change only `text`.
"""

_STRING = r'"(?:[^"\\\x00-\x1f\x7f]++|\\["\\bfnrt]|\\u[0-9a-c][0-9a-f]{3})*+"'
_AS_WRITTEN = re.compile(
    r"(\s*+)\[\[correction\]\]\r?\n"
    + "".join(rf"(?:{key} = ({_STRING})\r?\n){'' if key in ('source', 'text') else '?'}" for key in _KEYS)
    + r"(?=\s*+(?:\[\[correction\]\]|\Z))"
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
    text: str
    """An entry with the comments above it, or the comments that end the file."""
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

    def updated(self, replacements: Mapping[int, FiledCorrection], additions: Sequence[FiledCorrection]) -> bytes:
        """`replacements` is keyed by the `id()` of entries of `corrections`.

        An addition follows the last entry of its scene, so that work on different scenes merges cleanly in git.
        """
        last_of_scene = {piece.correction.scene: at for at, piece in enumerate(self._pieces) if piece.correction}
        following: dict[int, list[str]] = {}
        for correction in additions:
            at = last_of_scene.get(correction.scene, len(self._pieces) - 1)
            following.setdefault(at, []).append(self._newline + self._entry(correction))
        parts: list[str] = []
        for at, piece in enumerate(self._pieces):
            replacement = replacements.get(id(piece.correction))
            parts.append(self._rewritten(piece, replacement) if replacement else piece.text)
            parts.extend(following.get(at, ()))
        return "".join(parts).encode()

    def _entry(self, correction: FiledCorrection) -> str:
        pairs = (f"{key} = {_quoted(value)}" for key in _KEYS if (value := getattr(correction, key)) is not None)
        return self._newline.join(("[[correction]]", *pairs, ""))

    def _rewritten(self, piece: _Piece, correction: FiledCorrection) -> str:
        if not piece.edited:
            return piece.text[: piece.text.index("[[")] + self._entry(correction)
        document = tomlkit.parse(piece.text)
        tables: Any = document["correction"]
        for key in _KEYS:
            if (value := getattr(correction, key)) is None:
                tables[0].pop(key, None)
            elif value != getattr(piece.correction, key):
                tables[0][key] = tomlkit.value(_quoted(value))
        return document.as_string()

    def _cut(self, text: str) -> Iterator[_Piece]:
        start, row = 0, 1
        while start < len(text):
            if plain := _AS_WRITTEN.match(text, start):
                values = {key: _unquoted(value) for key, value in zip(_KEYS, plain.groups()[1:], strict=True) if value}
                piece = _Piece(plain[0], self._validated(values, row + plain[1].count("\n")))
            else:
                end, header = _next_piece(text, start)
                piece = self._parsed(text[start:end], row, row + text.count("\n", start, header))
            yield piece
            start += len(piece.text)
            row += piece.text.count("\n")

    def _parsed(self, text: str, row: int, header_row: int) -> _Piece:
        try:
            document = tomllib.loads(text)
        except (tomllib.TOMLDecodeError, RecursionError) as error:
            place = _PLACE_IN_ERROR.search(str(error))
            at = row + int(place[1]) - 1 if place and place[1] else header_row
            hint = ' Inside "...", write a backslash as \\\\ and a quote as \\".' if "\\" in text else ""
            self._complain(at, f"{_PLACE_IN_ERROR.sub('', str(error))}.{hint}")
            return _Piece(text)
        match document:
            case {"correction": [{**values}], **rest} if not rest:
                return _Piece(text, self._validated(values, header_row), edited=True)  # pyright: ignore[reportUnknownArgumentType]
            case _ if document:
                self._complain(header_row, "only entries that start with [[correction]] belong in this file")
            case _:
                pass
        return _Piece(text)

    def _validated(self, values: dict[str, Any], row: int) -> FiledCorrection | None:
        if unknown := [key for key in values if key not in _KEYS]:
            self._complain(row, f"this entry has the unknown key {unknown[0]!r}. {did_you_mean(unknown[0], _KEYS)}")
            return None
        try:
            return FiledCorrection(language=self._language, **values)
        except ValidationError as error:
            faults = {"missing": "is missing", "string_pattern_mismatch": 'must read like "2 of 3"'}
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


def _quoted(text: str) -> str:
    return _INVISIBLE.sub(lambda found: f"\\u{ord(found[0]):04x}", json.dumps(text, ensure_ascii=False))


def _unquoted(string: str) -> str:
    return json.loads(string) if "\\" in string else string[1:-1]
