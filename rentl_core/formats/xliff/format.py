"""XLIFF 1.2 and 2."""

from collections.abc import Iterator, Mapping

from rentl_core.formats.base import SourceFile
from rentl_core.formats.catalogues import Catalogue, CatalogueFormat, Version
from rentl_core.formats.xliff.document import Segment, XliffFile
from rentl_core.formats.xliff.writing import Writer
from rentl_schemas.lines import Line, LineKind, Problem, Skipped


class XliffFormat(CatalogueFormat[XliffFile]):
    name = "xliff"
    suffixes = (".xliff", ".xlf")

    def parse(self, file: SourceFile) -> XliffFile:
        return XliffFile(file, self.settings.encoding, self.source_language)

    def lines_for(self, catalogue: Catalogue[XliffFile], language: str) -> Iterator[Line]:
        own = catalogue.own(language)
        is_human_work = own is not None and own.document.has_translations
        for line_id, segment in _segments(catalogue, language):
            yield Line(
                line_id=line_id,
                text=segment.text,
                scene_id=segment.scene or catalogue.name,
                note=segment.note,
                max_length=segment.max_length,
                kind=LineKind.INTERFACE,
                file=(own or catalogue.base).name,
                markup="xliff",
                existing={language: segment.translation} if is_human_work and segment.translation else None,
            )

    def skipped_in(self, version: Version[XliffFile]) -> Iterator[Skipped]:
        for segment in version.document.segments.values():
            left = [(segment.text, 'marked translate="no"')] if segment.is_locked else []
            for piece in segment.pieces:
                if piece.element:
                    left += [(sub.text, "text inside an inline code") for sub in piece.element.children("sub")]
            for text, reason in left:
                yield Skipped(file=version.name, where=f"line {segment.holder.row}", text=text, reason=reason)

    def fill(
        self, catalogue: Catalogue[XliffFile], language: str, translations: Mapping[str, str], problems: list[Problem]
    ) -> bytes:
        own = catalogue.own(language)
        by_key = {segment.key: translations.get(line_id, "") for line_id, segment in _segments(catalogue, language)}
        writer = Writer((own or catalogue.base).document, language, problems, is_own=own is not None)
        return writer.write(by_key, self.settings.output_encoding)


def _segments(catalogue: Catalogue[XliffFile], language: str) -> Iterator[tuple[str, Segment]]:
    """Languages share a line where their files agree on its source text."""
    base = catalogue.base
    for key, segment in (catalogue.own(language) or base).document.segments.items():
        if segment.text and not segment.is_locked:
            twin = base.document.segments.get(key)
            is_shared = twin is not None and twin.text == segment.text
            yield f"{catalogue.name}:{key}{'' if is_shared else f':{language}'}", segment
