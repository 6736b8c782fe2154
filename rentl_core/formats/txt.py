"""Plain text: each line of the file is a line of the script, blank ones too."""

import re
from collections.abc import Iterable, Mapping, Sequence

from rentl_core.files.decoding import Decoded, decode, encoding_refusal
from rentl_core.files.splicing import splice
from rentl_core.formats.base import SourceFile, Written
from rentl_core.formats.script_rows import FileLines, read_each, write_each
from rentl_core.formats.table import TableFormat
from rentl_schemas.lines import Line, Problem, Script, TranslatedLine

_LINE = re.compile(r"(?!\Z)([^\r\n]*)(?:\r\n?|\n|\Z)")
_BREAKS = re.compile(r"[\r\n]+")


class TxtFormat(TableFormat):
    name = "txt"
    suffixes = (".txt",)

    def read(self, files: Sequence[SourceFile]) -> Script:
        return self.finished(read_each(files, self._read))

    def write(self, files: Sequence[SourceFile], language: str, translations: Mapping[str, str]) -> Written:
        return write_each(files, lambda file, found: self._write(file, found, translations))

    def _write(self, file: SourceFile, found: FileLines, translations: Mapping[str, str]) -> Written:
        decoded = self._read(file, found)
        replacements: list[tuple[int, int, str]] = []
        problems: list[Problem] = []
        for row, place in enumerate(_LINE.finditer(decoded.text), 1):
            if row not in found.by_row or (text := translations.get(found.by_row[row].line_id)) is None:
                continue
            if refusal := encoding_refusal(text, self.settings.output_encoding or decoded.encoding):
                message = f"The translation was not written. {refusal}"
                problems.append(Problem(file=file.name, row=row, message=message))
            else:
                # A break would shift every later line.
                replacements.append((*place.span(1), _BREAKS.sub(" ", text)))
        data = decoded.encode(splice(decoded.text, replacements), self.settings.output_encoding)
        return Written([SourceFile(file.name, data)], problems)

    @classmethod
    def render(cls, rows: Iterable[TranslatedLine]) -> bytes:
        return "".join(f"{row.text}\n" for row in rows).encode()

    def _read(self, file: SourceFile, found: FileLines) -> Decoded:
        decoded = decode(file.data, file.name, encoding=self.settings.encoding, language=self.source_language)
        encoding = decoded.narrow_encoding(self.output_encoding)
        for row, text in enumerate(_LINE.findall(decoded.text), 1):
            line_id = f"{found.id_prefix}line_{row}"
            line = Line(
                line_id=line_id, text=text, file=file.name, encoding=encoding, metadata={"source_line_index": row}
            )
            found.add(row, line)
        return decoded
