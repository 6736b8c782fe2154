"""Messages in nested JSON, a file for each language: i18next, FormatJS, Flutter's ARB and their kin."""

import os
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import cast

from rentl_core.files.errors import BadFile
from rentl_core.files.limits import read_bytes
from rentl_core.formats.base import Format, SourceFile, Written
from rentl_core.formats.bracketed_words import with_bracketed_words
from rentl_core.formats.language_files import Family, families
from rentl_core.formats.nested_json.document import JsonFile
from rentl_core.formats.nested_json.messages import Message, Place, Rendering, Tree, at, rebuilt
from rentl_core.formats.searching import files_under
from rentl_core.formats.table import TableOptions
from rentl_core.markup.base import COUNT_OPTIONAL
from rentl_core.markup.choices import examples
from rentl_schemas.config.project import Pattern
from rentl_schemas.lines import Line, Problem, Script, Skipped

_NOT_TEXT = re.compile(
    r"(?:https?://|mailto:)\S+|[\w./-]+\.(?:png|jpe?g|gif|svg|webp|ogg|mp[34]|wav|html)|#[0-9A-Fa-f]{3,8}"
)
_LOCALE_FOLDERS = frozenset(
    (
        "locales",
        "_locales",
        "locale",
        "i18n",
        "l10n",
        "lang",
        "langs",
        "languages",
        "translations",
        "localization",
        "messages",
    )
)


class JsonOptions(TableOptions):
    skip: list[Pattern] = []
    """Regular expressions for the keys to leave as they are, such as `^meta\\.` or `\\.icon$`."""


@dataclass(frozen=True)
class _Edition:
    """A family's messages in one language."""

    family: Family
    language: str
    source: JsonFile
    source_tree: object
    own: JsonFile | None
    """The file that holds the language's translations, which may be the source's."""

    @cached_property
    def messages(self) -> list[Message]:
        found: list[Message] = []
        self.tree(lambda message: found.append(message) or "")
        return found

    @cached_property
    def existing(self) -> dict[Place, str]:
        """A file that is mostly a copy of the source was made to be typed over."""
        own = self.own.tree(self.language) if self.own else None
        held = [(each, text) for each in self.messages if isinstance(text := at(own, each.path), str) and text.strip()]
        is_copy = sum(each.text == text for each, text in held) * 2 > len(held)
        return {each.path: text for each, text in held if not (is_copy and each.text == text)}

    def tree(self, render: Rendering) -> object:
        return rebuilt(self.source_tree, self.language, render, is_described=self.source.is_described)

    def line_id(self, message: Message) -> str:
        is_form = message.numbers is not None or message.copy_of is not None
        return f"{self.family.title}:{_key(message.copy_of or message.path)}{f':{self.language}' if is_form else ''}"


class JsonFormat(Format):
    name = "json"
    suffixes = (".json", ".arb")
    Options = JsonOptions

    @classmethod
    def detect(cls, game: Path) -> Path | None:
        """Any program has JSON files, so in a folder they must be named by language, and lie where such files do."""
        if game.is_file():
            return game if game.suffix.lower() in cls.suffixes and _is_messages(game) else None
        names = [path.relative_to(game).as_posix() for path in files_under(game, cls.suffixes)]
        found: list[Path] = []
        for family in families(names, "und")[0]:
            folder = game / (family.pattern or "").partition("\0")[0].rpartition("/")[0]
            is_in_place = family.translations or folder == game or folder.name.lower() in _LOCALE_FOLDERS
            if family.pattern and is_in_place and _is_messages(game / family.source):
                found.append(folder)
        return Path(os.path.commonpath(found)) if found else None

    def read(self, files: Sequence[SourceFile]) -> Script:
        lines: dict[str, Line] = {}
        skipped: dict[str, Skipped] = {}
        problems: dict[str, Problem] = {}
        found, others = self._families(files)
        for family in found:
            try:
                for edition in self._editions(family, files, self.target_languages):
                    self._add_lines(edition, lines, skipped)
            except BadFile as error:
                problems[error.problem.file] = error.problem
        reason = f"It is no {self.source_language} file, and no translation of one."
        if not found and others:
            message = f"{reason} Check project.languages.source_language."
            problems[others[0]] = Problem(file=others[0], message=message)
        left = [Skipped(file=name, where="the whole file", text="", reason=reason) for name in others]
        script = Script(lines=[*lines.values()], skipped=[*skipped.values(), *left], problems=[*problems.values()])
        return with_bracketed_words(script, self._options.bracketed_words)

    def write(self, files: Sequence[SourceFile], language: str, translations: Mapping[str, str]) -> Written:
        if not translations:
            return Written(list(files))
        editions = (each for family in self._families(files)[0] for each in self._editions(family, files, [language]))
        return Written([self._filled(edition, translations) for edition in editions])

    @cached_property
    def _options(self) -> JsonOptions:
        return self.options_as(JsonOptions)

    def _families(self, files: Sequence[SourceFile]) -> tuple[list[Family], list[str]]:
        """Beside files that are named by language, the others hold no messages."""
        found, others = families([file.name for file in files], self.source_language)
        coded = [family for family in found if family.pattern] or ([] if others else found)
        return coded, [*others, *(family.source for family in found if family not in coded)]

    def _editions(self, family: Family, files: Sequence[SourceFile], languages: Sequence[str]) -> Iterator[_Edition]:
        def parsed(name: str, language: str) -> JsonFile:
            return JsonFile(next(file for file in files if file.name == name), self.settings.encoding, language)

        source = parsed(family.source, self.source_language)
        for language in languages:
            name = family.own(language)
            own = parsed(name, language) if name else source if source.section(language) else None
            yield _Edition(family, language, source, source.tree(self.source_language), own)

    def _add_lines(self, edition: _Edition, lines: dict[str, Line], skipped: dict[str, Skipped]) -> None:
        file, language = edition.source.name, edition.language
        for message in edition.messages:
            line_id, key = edition.line_id(message), _key(message.path)
            if message.copy_of or not message.text.strip():
                continue
            if reason := self._reason_to_skip(key, message.text):
                skipped[line_id] = Skipped(file=file, where=key, text=message.text, reason=reason)
                continue
            numbers = message.numbers
            line = lines.get(line_id) or Line(
                line_id=line_id,
                text=message.text,
                scene_id=edition.family.title,
                note=message.note if numbers is None else f"Plural form for count = {examples(numbers)}.",
                context=f"Key: {key}",
                file=file,
                markup=f"i18next+{COUNT_OPTIONAL}" if numbers and len(numbers) == 1 else "i18next",
                only_languages=None if numbers is None or len(self.target_languages) == 1 else (language,),
            )
            if held := edition.existing.get(message.path):
                line = line.model_copy(update={"existing": {**(line.existing or {}), language: held}})
            lines[line_id] = line

    def _reason_to_skip(self, key: str, text: str) -> str | None:
        if any(re.search(pattern, key) for pattern in self._options.skip):
            return "Its key matches the option `skip`."
        return "It is an address, a file name or a colour." if _NOT_TEXT.fullmatch(text) else None

    def _filled(self, edition: _Edition, translations: Mapping[str, str]) -> SourceFile:
        def text_of(message: Message) -> str:
            held = edition.existing.get(message.path)
            if message.copy_of:
                return (
                    held
                    or translations.get(edition.line_id(message))
                    or edition.existing.get(message.copy_of, message.text)
                )
            return translations.get(edition.line_id(message)) or held or message.text

        language, file = edition.language, edition.own or edition.source
        tree = edition.tree(text_of)
        if edition.own:
            new = {each.path for each in edition.messages if edition.line_id(each) in translations}
            tree = _merged(
                edition.own.tree(language), tree, {path[:n] for path in new for n in range(len(path) + 1)}, ()
            )
        if section := file.section(language if edition.own else self.source_language):
            is_shared = edition.own or not edition.family.pattern
            tree = (cast(Tree, file.root.value) if is_shared else {}) | {section if edition.own else language: tree}
        # Another language's code page is of no use to this one.
        is_narrow_and_new = not edition.own and edition.family.pattern and file.decoded.narrow_encoding(None)
        encoding = self.settings.output_encoding or ("utf-8" if is_narrow_and_new else None)
        name = file.name if edition.own else edition.family.name_in(language)
        return SourceFile(name, file.written(tree, encoding))


def _merged(own: object, new: object, changed: set[Place], path: Place) -> object:
    """The language's own tree, with what is newly translated. What is not stays out, for the game's fallback."""
    if path not in changed:
        return own
    if isinstance(new, dict) and isinstance(own, dict | None):
        held, wanted = cast(Tree, own or {}), cast(Tree, new)
        keys = [key for key in wanted if key in held or (*path, key) in changed]
        return {key: _merged(held.get(key), wanted[key], changed, (*path, key)) for key in keys} | {
            key: child for key, child in held.items() if key not in wanted
        }
    if isinstance(new, list) and isinstance(own, list):
        items, more = cast(list[object], own), cast(list[object], new)
        both = [_merged(*pair, changed, (*path, n)) for n, pair in enumerate(zip(items, more, strict=False))]
        return [*both, *items[len(both) :], *more[len(both) :]]
    return cast(object, new)


def _key(path: Place) -> str:
    return ".".join(str(step).replace("\\", "\\\\").replace(".", "\\.") for step in path)


def _is_messages(path: Path) -> bool:
    """Nearly all of its values are strings."""
    try:
        file = JsonFile(SourceFile(path.name, read_bytes(path)), None, "und")
    except BadFile:
        return False
    values = [*_leaves(file.root.value)]
    return file.root.is_object and sum(isinstance(value, str) for value in values) > 0.8 * len(values)


def _leaves(value: object) -> Iterator[object]:
    if isinstance(value, dict | list):
        children = cast(Tree, value).values() if isinstance(value, dict) else cast(list[object], value)
        for child in children:
            yield from _leaves(child)
    else:
        yield value
