"""What PO and XLIFF share: a file pairs source text with one language, so a folder holds versions of a catalogue."""

import os
import re
from abc import abstractmethod
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path, PurePosixPath
from typing import Generic, Protocol, TypeVar

import langcodes

from rentl_core.files.errors import BadFile
from rentl_core.files.limits import length_problem
from rentl_core.formats.base import Format, SourceFile, Written
from rentl_schemas.lines import Line, Problem, Script, Skipped

_CODE = r"[A-Za-z]{2,3}(?:[-_][A-Z][a-z]{3})?(?:[-_](?:[A-Za-z]{2}|\d{3}))?(?:@[a-z]+)?"
_CODE_IN_PATH = re.compile(rf"(?<![^/_.-])(?=({_CODE})(?![^/.]))")
_UNMISTAKABLE_CODE = re.compile(r"(?<![^/])[a-z]{2}(?:[-_](?:[A-Z]{2}|[A-Z][a-z]{3}))?(?=/|\.\w+$)")
_MODIFIERS = {"@latin": "-Latn", "@cyrillic": "-Cyrl"}


class Document(Protocol):
    @property
    def language(self) -> str | None:
        """The target language that the file declares."""
        ...

    @property
    def size(self) -> int: ...

    @property
    def has_translations(self) -> bool: ...


Parsed = TypeVar("Parsed", bound=Document)


@cache
def variety(code: str | None) -> str | None:
    """Equal for codes that mean the same, such as `zh_CN` and `zh-Hans`. None if it is no language's code."""
    name, at, modifier = (code or "").partition(".")[0].partition("@")
    language, *rest = re.split("[-_]", name, maxsplit=1)
    tag = "-".join([language + _MODIFIERS.get(at + modifier, ""), *rest]).replace("_", "-")
    if not langcodes.tag_is_valid(tag) or language == "und":
        return None
    return langcodes.Language.get(tag).maximize().to_tag()


@dataclass(frozen=True)
class Version(Generic[Parsed]):
    name: str
    document: Parsed
    variety: str | None
    """None for a template."""
    code_span: tuple[int, int] | None
    """Where the name spells the language."""

    @property
    def catalogue_name(self) -> str:
        start, end = self.code_span or (0, 0)
        bare = f"{self.name[:start]}\0{self.name[end:]}".rpartition(".")[0] or self.name
        parts = re.sub(r"[_.-]?\0(?:\.lproj|\.xcloc)?", "", bare).split("/")
        return "/".join([*(part for part in parts[:-1] if part not in ("", "LC_MESSAGES")), parts[-1]])


@dataclass(frozen=True)
class Catalogue(Generic[Parsed]):
    name: str
    versions: dict[str | None, Version[Parsed]]

    @property
    def template(self) -> Version[Parsed] | None:
        return self.versions.get(None)

    @property
    def base(self) -> Version[Parsed]:
        """What a language without a file of its own is made from."""
        return self.template or max(self.versions.values(), key=lambda version: version.document.size)

    def own(self, language: str) -> Version[Parsed] | None:
        return self.versions.get(variety(language) or language)

    def sources(self, source_language: str) -> list[Version[Parsed]]:
        """The files whose entries every target needs. Without a template or the source's file, the fullest."""
        return list(filter(None, (self.template, self.own(source_language)))) or [self.base]


class CatalogueFormat(Format, Generic[Parsed]):
    """A language's export holds its own version of each catalogue, and no other language's."""

    @abstractmethod
    def parse(self, file: SourceFile) -> Parsed:
        """Raises `BadFile`."""

    @abstractmethod
    def lines_for(self, catalogue: Catalogue[Parsed], language: str) -> Iterator[Line]: ...

    @abstractmethod
    def skipped_in(self, version: Version[Parsed]) -> Iterator[Skipped]: ...

    @abstractmethod
    def fill(
        self, catalogue: Catalogue[Parsed], language: str, translations: Mapping[str, str], problems: list[Problem]
    ) -> bytes: ...

    def spell(self, language: str) -> str:
        return language

    def read(self, files: Sequence[SourceFile]) -> Script:
        catalogues, problems = self._catalogues(files)
        lines = [line for catalogue in catalogues for line in self._lines(catalogue)]
        problems += filter(None, (length_problem(line.text, line.file or "") for line in lines))
        skipped = [text for catalogue in catalogues for text in self.skipped_in(catalogue.base)]
        return Script(lines=lines, skipped=skipped, problems=problems)

    def write(self, files: Sequence[SourceFile], language: str, translations: Mapping[str, str]) -> Written:
        if not translations:
            return Written(list(files))
        catalogues, problems = self._catalogues(files)
        written = [
            SourceFile(self._file_name(catalogue, language), self.fill(catalogue, language, translations, problems))
            for catalogue in catalogues
        ]
        return Written(written, problems)

    @classmethod
    def detect(cls, game: Path) -> Path | None:
        if game.is_file():
            return game if game.suffix.lower() in cls.suffixes else None
        holders: list[str] = []
        for folder, subfolders, names in os.walk(game):
            # Godot's plugins bring catalogues of their own.
            subfolders[:] = [name for name in subfolders if not name.startswith(".") and name != "addons"]
            if any(name.lower().endswith(cls.suffixes) for name in names):
                holders.append(folder)
        return Path(os.path.commonpath(holders)) if holders else None

    def _lines(self, catalogue: Catalogue[Parsed]) -> Iterator[Line]:
        by_id: defaultdict[str, dict[str, Line]] = defaultdict(dict)
        for language in self.target_languages:
            for line in self.lines_for(catalogue, language):
                by_id[line.line_id][language] = line
        for by_language in by_id.values():
            existing = {code: text for line in by_language.values() for code, text in (line.existing or {}).items()}
            only = tuple(by_language) if len(by_language) < len(self.target_languages) else None
            first = next(iter(by_language.values()))
            earlier = {code: each for line in by_language.values() for code, each in (line.earlier or {}).items()}
            is_whole = only is None and existing == (first.existing or {}) and earlier == (first.earlier or {})
            update = {"existing": existing or None, "earlier": earlier or None, "only_languages": only}
            yield first if is_whole else first.model_copy(update=update)

    def _file_name(self, catalogue: Catalogue[Parsed], language: str) -> str:
        if own := catalogue.own(language):
            return own.name
        for version in catalogue.versions.values():
            if span := version.code_span:
                return version.name[: span[0]] + self.spell(language) + version.name[span[1] :]
        return re.sub(r"(?i)(?<=\.po)t$", "", catalogue.base.name)

    def _catalogues(self, files: Sequence[SourceFile]) -> tuple[list[Catalogue[Parsed]], list[Problem]]:
        versions: list[Version[Parsed]] = []
        problems: list[Problem] = []
        for file in files:
            try:
                versions.append(_version(file.name, self.parse(file)))
            except BadFile as error:
                problems.append(error.problem)
        grouped: defaultdict[str, dict[str | None, Version[Parsed]]] = defaultdict(dict)
        for name, version in zip(_catalogue_names(versions), versions, strict=True):
            twin = grouped[name].get(version.variety)
            if twin is None or _is_pot(version):
                grouped[name][version.variety] = version
            elif not _is_pot(twin):
                message = f"It is the same catalogue in the same language as {twin.name}. Move one of them away."
                problems.append(Problem(file=version.name, message=message))
        return [Catalogue(name, found) for name, found in grouped.items()], problems


def _is_pot(version: Version[Parsed]) -> bool:
    return version.name.lower().endswith(".pot")


def _version(name: str, document: Parsed) -> Version[Parsed]:
    if name.lower().endswith(".pot"):
        return Version(name, document, None, None)
    if declared := variety(document.language):
        spans = [match.span(1) for match in _CODE_IN_PATH.finditer(name) if _same_language(match[1], declared)]
        return Version(name, document, declared, max(spans, key=lambda span: (span[1], -span[0]), default=None))
    for match in reversed(list(_UNMISTAKABLE_CODE.finditer(name))):
        if named := variety(match[0]):
            return Version(name, document, named, match.span())
    if document.has_translations:
        raise BadFile(
            name,
            "It holds translations, but does not say in which language.",
            f"State the language's code in its header, or name it like de{PurePosixPath(name).suffix}.",
            code="validation_error",
        )
    return Version(name, document, None, None)


def _same_language(code: str, declared: str) -> bool:
    return (variety(code) or "").partition("-")[0] == declared.partition("-")[0]


def _catalogue_names(versions: Sequence[Version[Parsed]]) -> list[str]:
    """A template joins the only translations that it can belong to: `game.pot` those in `de.po` or `de/game.po`."""
    names = [version.catalogue_name for version in versions]
    translated = {name for name, version in zip(names, versions, strict=True) if version.variety}
    templates = {name for name, version in zip(names, versions, strict=True) if not version.variety}
    unpaired: defaultdict[str, list[str]] = defaultdict(list)
    for name in translated - templates:
        unpaired[_stem(name) or name].append(name)
    choices = {
        name: unpaired[_stem(name)] or unpaired[name.removesuffix(_stem(name))] for name in templates - translated
    }
    claims = Counter(choice for found in choices.values() for choice in found)
    joined = {name: found[0] for name, found in choices.items() if len(found) == 1 and claims[found[0]] == 1}
    # A file such as de.po has no name but its language's.
    return [name if _stem(name) else f"{name}messages" for name in (joined.get(name, name) for name in names)]


def _stem(catalogue_name: str) -> str:
    return catalogue_name.rpartition("/")[2]
