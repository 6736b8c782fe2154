"""XLIFF 1.2 and 2."""

import re
from collections.abc import Iterator, Mapping, Sequence

from rentl_core.formats.base import SourceFile
from rentl_core.formats.catalogues import Catalogue, CatalogueFormat, Version
from rentl_core.formats.xliff.document import Segment, XliffFile
from rentl_core.formats.xliff.updating import Updated, updated
from rentl_core.formats.xliff.writing import Writer
from rentl_schemas.lines import EarlierTranslation, Line, LineKind, Problem, Script, Skipped

_KEY = re.compile(r"[A-Za-z0-9]+(?:[._][\w-]+)+", re.ASCII)


class XliffFormat(CatalogueFormat[XliffFile]):
    name = "xliff"
    suffixes = (".xliff", ".xlf")

    def parse(self, file: SourceFile) -> XliffFile:
        return XliffFile(file, self.settings.encoding, self.source_language)

    def read(self, files: Sequence[SourceFile]) -> Script:
        self._behind: list[str] = []
        return super().read(files).model_copy(update={"attention": self._behind})

    def lines_for(self, catalogue: Catalogue[XliffFile], language: str) -> Iterator[Line]:
        edition = self._edition(catalogue, language)
        if edition.left_out:
            self._behind.append(
                f"{edition.file.name} is behind the game's text by {edition.left_out:,} segments, which cannot be "
                "copied into it because the two files are different kinds of XLIFF. Export it again from the game."
            )
        keyed = _texts_by_key(catalogue.own(self.source_language))
        is_own = catalogue.own(language) is not None
        is_human_work = is_own and edition.file.has_translations
        for line_id, segment in _segments(catalogue, edition.file, language):
            held = segment.translation if is_human_work else None
            made_for = edition.old_sources.get(segment.key)
            earlier = None
            if held and made_for is not None:
                earlier, held = EarlierTranslation(source=made_for, text=held), None
            elif is_own and segment.draft:
                earlier = EarlierTranslation(text=segment.draft)
            yield Line(
                line_id=line_id,
                text=keyed.get(segment.text, segment.text),
                scene_id=segment.scene or catalogue.name,
                note=segment.note,
                max_length=segment.max_length,
                inferred=("max_length",) if segment.max_length and not segment.has_own_limit else (),
                kind=LineKind.INTERFACE,
                file=edition.file.name,
                markup="xliff",
                existing={language: held} if held else None,
                earlier={language: earlier} if earlier else None,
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
        file = self._edition(catalogue, language).file
        by_key = {
            segment.key: translations.get(line_id, "") for line_id, segment in _segments(catalogue, file, language)
        }
        writer = Writer(file, language, problems, is_own=catalogue.own(language) is not None)
        return writer.write(by_key, self.settings.output_encoding)

    def _edition(self, catalogue: Catalogue[XliffFile], language: str) -> Updated:
        """The language's own file as it would be if it were up to date, or else the one to make it from."""
        game, own = catalogue.sources(self.source_language)[0], catalogue.own(language)
        if own is None or own is game:
            return Updated((own or game).document, {}, 0)
        return updated(
            own.document, game.document, rewords=game in (catalogue.template, catalogue.own(self.source_language))
        )


def _texts_by_key(original: Version[XliffFile] | None) -> dict[str, str]:
    """Where each source is a key such as `menu.start`, the text is the target of the source language's file."""
    return {
        segment.text: segment.translation
        for segment in (original.document.segments.values() if original else ())
        if segment.translation and segment.target and _KEY.fullmatch(segment.text)
        if all(isinstance(part, str) for part in segment.target.content)
    }


def _segments(catalogue: Catalogue[XliffFile], file: XliffFile, language: str) -> Iterator[tuple[str, Segment]]:
    """Languages share a line where their files agree on its source text."""
    for key, segment in file.segments.items():
        if segment.text and not segment.is_locked:
            twin = catalogue.base.document.segments.get(key)
            is_shared = twin is not None and twin.text == segment.text
            yield f"{catalogue.name}:{key}{'' if is_shared else f':{language}'}", segment
