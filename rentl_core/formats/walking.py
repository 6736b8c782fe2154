"""Formats that read and write by one walk over their files, so that the two can never disagree.

The walk offers each line it meets. When writing, it gets the translation back and replaces the span it came from.
"""

import re
from abc import abstractmethod
from bisect import bisect_left
from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from rentl_core.files.decoding import Decoded, can_encode, decode
from rentl_core.files.errors import BadFile
from rentl_core.files.limits import length_problem
from rentl_core.files.splicing import splice
from rentl_core.formats.base import Format, SourceFile, Written
from rentl_core.formats.json_spans import Node, literal, parse
from rentl_schemas.lines import Line, LineKind, Problem, Script, Skipped

if TYPE_CHECKING:
    from rentl_core.formats.wrapping import TextBox

_HALF_CHARACTER = re.compile("[\ud800-\udfff]")


class Walk:
    def __init__(self, language: str | None, translations: Mapping[str, str], *, keeps_speakers: bool) -> None:
        self.language = language
        """The target being written, or None when reading."""
        self.translations = translations
        self.keeps_speakers = keeps_speakers
        self.documents: list[Document] = []
        self.names: dict[str, Line] = {}
        self.lines: list[Line] = []
        self.skipped: list[Skipped] = []
        self.problems: list[Problem] = []
        self.unwritten: dict[str, Problem] = {}
        self.text_boxes: dict[str, TextBox] = {}
        """By line id. Only a walk that writes notes them."""

    def script(self) -> Script:
        return Script(lines=[*self.names.values(), *self.lines], skipped=self.skipped, problems=self.problems)

    @cached_property
    def encodings(self) -> list[str]:
        return sorted({document.encoding for document in self.documents if document.encoding})


class Source:
    """One file during a walk."""

    def __init__(self, walk: Walk, name: str, encoding: str | None = None) -> None:
        self.walk, self.name, self.encoding = walk, name, encoding

    def row(self, position: int) -> int | None:
        """None, unless the file is text."""
        return None

    def offer(self, position: int, line_id: str, text: str, **fields: object) -> str | None:
        """Adds a line with these `Line` fields, and returns its translation if there is one that the file can hold."""
        if not self._is_sound(position, text):
            return None
        if self.walk.language is None:
            place = {"line_id": line_id, "text": text, "file": self.name, "encoding": self.encoding}
            self.walk.lines.append(Line.model_validate(place | fields))
        return self._translation(position, line_id, [self.encoding] if self.encoding else [])

    def offer_name(self, position: int, name: str, markup: str = "generic") -> str | None:
        """Like `offer`, for a name: it is one line wherever it stands, and changes in all files or in none."""
        if not self._is_sound(position, name):
            return None
        if name not in self.walk.names:
            self.walk.names[name] = Line(
                line_id=f"name:{name}",
                text=name,
                scene_id="names",
                note="A character's name.",
                kind=LineKind.NAME,
                file=self.name,
                markup=markup,
                encoding=self.encoding or next(iter(self.walk.encodings), None),
            )
        translation = self._translation(position, f"name:{name}", self.walk.encodings)
        return one_row(translation) if translation and translation != name else None

    def offer_speaker(self, position: int, name: str, markup: str = "generic") -> str | None:
        return None if self.walk.keeps_speakers else self.offer_name(position, name, markup)

    def skip(self, where: str, text: str, reason: str) -> None:
        whole = _HALF_CHARACTER.sub("\ufffd", text)
        self.walk.skipped.append(Skipped(file=self.name, where=where, text=whole, reason=reason))

    def complain(self, position: int, message: str) -> None:
        self.walk.problems.append(Problem(file=self.name, row=self.row(position), message=message))

    def _is_sound(self, position: int, text: str) -> bool:
        if _HALF_CHARACTER.search(text):
            self.complain(position, "A \\u escape holds half of a character. Mend or remove it.")
        elif problem := length_problem(text, self.name):
            self.complain(position, problem.message)
        else:
            return True
        return False

    def _translation(self, position: int, line_id: str, encodings: Sequence[str]) -> str | None:
        translation = self.walk.translations.get(line_id)
        for encoding in encodings:
            if translation is not None and not can_encode(translation, encoding):
                self._refuse(position, line_id, translation, encoding)
                return None
        return translation

    def _refuse(self, position: int, key: str, text: str, encoding: str) -> None:
        character = next((character for character in text if not can_encode(character, encoding)), text)
        message = (
            f"{character!r} cannot be written in {encoding}, so {key} keeps its source text. "
            "Set project.formats.output_encoding to one that holds it and that the game reads."
        )
        self.walk.unwritten.setdefault(key, Problem(file=self.name, row=self.row(position), message=message))


class Document(Source):
    """A file of text, which is changed span by span."""

    def __init__(self, walk: Walk, decoded: Decoded, output_encoding: str | None) -> None:
        super().__init__(walk, decoded.name, decoded.narrow_encoding(output_encoding))
        self.decoded, self.text = decoded, decoded.text
        self.replacements: list[tuple[int, int, str]] = []

    @staticmethod
    def of_text(walk: Walk, name: str, text: str) -> "Document":
        """For a file that is only looked at."""
        return Document(walk, Decoded(text, "utf-8", b"", name, b""), None)

    def row(self, position: int) -> int:
        return bisect_left(self._newlines, position) + 1

    def json(self) -> Node | None:
        try:
            return parse(self.text, self.name)
        except BadFile as error:
            self.walk.problems.append(error.problem)
            return None

    def replace(self, start: int, end: int, text: str) -> None:
        # Escaping can bring in characters that the translation did not have.
        if self.encoding and not can_encode(text, self.encoding):
            self._refuse(start, f"{self.name}:{start}", text, self.encoding)
        else:
            self.replacements.append((start, end, text))

    def replace_string(self, node: Node, text: str | None) -> None:
        if text is not None and text != node.text:
            self.replacements.append((node.start, node.end, self.literal(text)))

    def literal(self, text: str) -> str:
        """As a JSON string, with `\\u` for what the encoding lacks: the source may have been spelt that way."""
        spelt = literal(text)
        return spelt if can_encode(spelt, self.encoding or "utf-8") else literal(text, ascii_only=True)

    @cached_property
    def _newlines(self) -> list[int]:
        return [match.start() for match in re.finditer(r"\r\n?|\n", self.text)]


class WalkingFormat(Format):
    @abstractmethod
    def visit(self, walk: Walk) -> None:
        """Offers every line of `walk.documents`, and puts in each translation that comes back."""

    def read(self, files: Sequence[SourceFile]) -> Script:
        return self._walk(files, None, {}).script()

    def write(self, files: Sequence[SourceFile], language: str, translations: Mapping[str, str]) -> Written:
        walk = self._walk(files, language, translations)
        written = {document.name: self.encoded(document) for document in walk.documents}
        return Written(
            [SourceFile(file.name, written.get(file.name, file.data)) for file in files], list(walk.unwritten.values())
        )

    def decoded(self, file: SourceFile) -> Decoded:
        return decode(file.data, file.name, encoding=self.settings.encoding, language=self.source_language)

    def encoded(self, document: Document) -> bytes:
        return document.decoded.encode(splice(document.text, document.replacements), self.settings.output_encoding)

    def _walk(self, files: Sequence[SourceFile], language: str | None, translations: Mapping[str, str]) -> Walk:
        walk = Walk(language, translations, keeps_speakers=self.settings.speaker_names == "keep")
        for file in files:
            try:
                decoded = self.decoded(file)
            except BadFile as error:
                walk.problems.append(error.problem)
            else:
                walk.documents.append(Document(walk, decoded, self.settings.output_encoding))
        self.visit(walk)
        return walk


def one_row(text: str) -> str:
    return re.sub(r"[\r\n]+", " ", text)
