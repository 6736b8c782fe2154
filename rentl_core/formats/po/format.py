"""gettext catalogues and their templates."""

from collections.abc import Iterator, Mapping

from rentl_core.formats.base import SourceFile
from rentl_core.formats.catalogues import Catalogue, CatalogueFormat, Version
from rentl_core.formats.earlier import with_earlier
from rentl_core.formats.po.document import PoFile, read_po
from rentl_core.formats.po.easyrpg import dialect_of, is_easyrpg
from rentl_core.formats.po.messages import Edition
from rentl_core.formats.po.writing import Writer
from rentl_core.markup.base import COUNT_OPTIONAL
from rentl_core.markup.gettext import dialect_for
from rentl_schemas.knowledge import Correction
from rentl_schemas.lines import EarlierTranslation, Line, LineKind, Problem, Skipped

# gettext looks for a region's code, never a script's.
_LOCALES = {"zh-Hans": "zh_CN", "zh-Hant": "zh_TW", "sr-Latn": "sr@latin"}


class PoFormat(CatalogueFormat[PoFile]):
    name = "po"
    suffixes = (".po", ".pot")

    def parse(self, file: SourceFile) -> PoFile:
        return read_po(file, self.settings.encoding, self.source_language)

    def spell(self, language: str) -> str:
        return _LOCALES.get(language, language.replace("-", "_"))

    def lines_for(self, catalogue: Catalogue[PoFile], language: str) -> Iterator[Line]:
        edition = Edition(catalogue, language, self.source_language)
        left_behind = [
            Correction(language=language, scene=catalogue.name, source=form.text, text=form.existing or "")
            for form in edition.left_behind()
        ]
        return iter(with_earlier(list(self._lines_of(edition, catalogue, language)), left_behind))

    def _lines_of(self, edition: Edition, catalogue: Catalogue[PoFile], language: str) -> Iterator[Line]:
        output_encoding = self.settings.output_encoding or (None if edition.is_own else "utf-8")
        encoding = edition.file.decoded.narrow_encoding(output_encoding)
        for message in edition.messages():
            entry, file = message.entry, message.file
            dialect = dialect_of(entry, file) if is_easyrpg(file) else dialect_for(entry.flags)
            for form in message.forms:
                yield Line(
                    line_id=form.line_id,
                    text=form.text,
                    scene_id=catalogue.name,
                    note=form.note,
                    kind=LineKind.INTERFACE,
                    file=message.file.name,
                    markup=f"{dialect}+{COUNT_OPTIONAL}" if edition.may_spell_out(message, form) else dialect,
                    encoding=encoding,
                    existing={language: form.existing} if form.existing else None,
                    earlier={language: EarlierTranslation(text=form.fuzzy)} if form.fuzzy else None,
                )

    def skipped_in(self, version: Version[PoFile]) -> Iterator[Skipped]:
        text, row, position = version.document.decoded.text, 1, 0
        for start, end in version.document.obsolete:
            row, position = row + text.count("\n", position, end - 1), end - 1
            _, is_msgid, msgid = text[start:end].partition("#~ msgid ")
            if is_msgid:
                yield Skipped(file=version.name, where=f"line {row}", text=msgid.strip()[1:-1], reason="obsolete entry")

    def fill(
        self, catalogue: Catalogue[PoFile], language: str, translations: Mapping[str, str], problems: list[Problem]
    ) -> bytes:
        edition = Edition(catalogue, language, self.source_language)
        return Writer(edition, self.spell(language), self.settings.output_encoding, problems).write(translations)
