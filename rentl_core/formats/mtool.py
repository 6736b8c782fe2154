"""MTool's `ManualTransFile.json`: one object that maps each of a game's strings to its translation."""

import hashlib
import re
from pathlib import Path

from rentl_core.formats.base import Format
from rentl_core.formats.extractor_files import find_json
from rentl_core.formats.json_spans import Node
from rentl_core.formats.prose import holds_prose, uses_latin
from rentl_core.formats.walking import Document, Walk, WalkingFormat
from rentl_schemas.base import Settings
from rentl_schemas.config.project import Pattern
from rentl_schemas.primitives import Language

_NOT_TEXT = {
    "a file name or address": re.compile(
        r"\A[^\n]*\.(?:png|jpe?g|bmp|gif|webp|ogg|m4a|mp[34]|wav|midi?|webm|json|js|txt|csv|ttf|otf|woff2?|efkefc"
        r"|rpgmv[pom])\Z|\Ahttps?://\S+\Z|\A(?:img|audio|data|js|movies|Graphics|Audio)/",
        re.IGNORECASE,
    ),
    "a script fragment": re.compile(
        r"\$(?:game|data)[A-Z_]|\b(?:this|Math|console|[A-Z][a-z]+Manager)\.[a-z_]\w*[(.]|\bfunction ?\w*\(|[=!]==|&&"
        r"|\A\s*(?:(?:var|let|const) \w+ ?=|//|if ?\(.*\) ?\{)|\b[ab]\.(?:atk|def|mat|mdf|agi|luk|m?hp|m?mp)\b"
    ),
    "a plugin's note tag": re.compile(r"\A(?:\s*<[^<>:\n]+:[^<>]*>)+\s*\Z"),
    "an identifier": re.compile(r"\A(?:[A-Za-z0-9$!]*_\w*|[a-z]+[A-Z]\w*|[A-Za-z]+[0-9]+|true|false|null)\Z", re.ASCII),
}
_ROW = re.compile(r"[^\r\n]+")


class MToolOptions(Settings):
    existing_language: Language | None = None
    """The language of the translations that the file already holds. With one target language, it is that one."""
    translate: list[Pattern] = []
    """Regular expressions for strings to translate although they look like code."""
    skip: list[Pattern] = []
    """Regular expressions for further strings to leave as they are."""


class MToolFormat(WalkingFormat):
    name = "mtool"
    suffixes = (".json",)
    Options = MToolOptions

    @classmethod
    def detect(cls, game: Path) -> Path | None:
        named = game / "ManualTransFile.json"
        return named if named.is_file() else find_json(game, _maps_strings_to_themselves)

    def visit(self, walk: Walk) -> None:
        for document in walk.documents:
            if (root := document.json()) is None:
                continue
            if root.is_object:
                _Dictionary(self, document).visit(list(root.members()))
            else:
                document.complain(root.start, 'The file is not like {"source": "translation"}. Check input_format.')


class _Dictionary:
    def __init__(self, reader: Format, document: Document) -> None:
        self._document = document
        self._options = reader.options_as(MToolOptions)
        self._source_language = reader.source_language
        only_target = reader.target_languages[0] if len(reader.target_languages) == 1 else None
        self._language = self._options.existing_language or only_target
        self._targets = reader.target_languages

    def visit(self, entries: list[tuple[str, Node]]) -> None:
        for number, (_, node) in enumerate(entries, 1):
            if not isinstance(node.value, str):
                self._document.complain(node.start, f"The value of entry {number} is not text. Put it in quotes.")
        nodes = dict(entries)
        existing = {key: node.text for key, node in nodes.items() if node.text not in ("", key)}
        if existing and self._language is None:
            self._document.complain(
                nodes[next(iter(existing))].start,
                f"The file already holds {len(existing):,} translations, and there are several target languages. "
                "Name theirs in project.formats.options.existing_language.",
            )
        # A message that is also listed row by row is made from its rows: it agrees with them, and is paid for once.
        wholes = {key for key in nodes if key not in existing and _is_listed_by_row(key, nodes)}
        values = {key: self._value(key, node, existing.get(key)) for key, node in nodes.items() if key not in wholes}
        for key in wholes:
            if any(values.get(row) is not None for row in _ROW.findall(key)):
                values[key] = _ROW.sub(lambda row: self._row(row[0], values, existing), key)
        for key, node in entries:
            foreign = node.text and self._document.walk.language != self._language
            value = values.get(key)
            self._document.replace_string(node, key if value is None and foreign else value)

    def _row(self, row: str, values: dict[str, str | None], existing: dict[str, str]) -> str:
        own = existing.get(row) if self._document.walk.language == self._language else None
        return values.get(row) or own or row

    def _value(self, key: str, node: Node, existing: str | None) -> str | None:
        if not key.strip():
            return None
        if existing is None and (reason := self._reason_to_skip(key)):
            self._document.skip(f"line {self._document.row(node.start)}", key, reason)
            return None
        digest = hashlib.sha256(key.encode(errors="replace")).hexdigest()[:12]
        name = self._document.name
        return self._document.offer(
            node.start,
            f"{name}:{digest}",
            key,
            scene_id=name.removesuffix(".json"),
            existing={self._language: existing} if existing and self._language in self._targets else None,
        )

    def _reason_to_skip(self, key: str) -> str | None:
        if any(re.search(pattern, key) for pattern in self._options.skip):
            return "It matches the option `skip`."
        if any(re.search(pattern, key) for pattern in self._options.translate):
            return None
        if not any(map(str.isalpha, key)):
            return "It is a number or a symbol."
        for kind, pattern in _NOT_TEXT.items():
            if pattern.search(key):
                return f"It looks like {kind}. The option `translate` overrules this."
        if not uses_latin(self._source_language) and not holds_prose(key, self._source_language):
            return "It has no word of the source language. The option `translate` overrules this."
        return None


def _is_listed_by_row(key: str, nodes: dict[str, Node]) -> bool:
    rows = [row for row in _ROW.findall(key) if row.strip()]
    return len(rows) > 1 and all(row in nodes for row in rows)


def _maps_strings_to_themselves(root: Node) -> bool:
    entries = list(root.members())
    same = sum(node.value == key for key, node in entries)
    return same * 2 > len(entries) and all(isinstance(node.value, str) for _, node in entries)
