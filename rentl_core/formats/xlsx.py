from collections.abc import Iterable, Iterator, Sequence

from rentl_core.files.sheets import xlsx_bytes
from rentl_core.formats.script_table import ScriptTable
from rentl_core.formats.table_layout import cells, columns_with_data
from rentl_schemas.lines import TranslatedLine

_READING_ORDER = ("line_id", "route_id", "scene_id", "speaker", "source_text", "text", "metadata")


class XlsxFormat(ScriptTable):
    name = "xlsx"
    suffixes = (".xlsx",)

    def claims(self, name: str) -> bool:
        # Excel keeps a lock file with this prefix beside an open workbook.
        return super().claims(name) and not name.rpartition("/")[2].startswith("~$")

    @classmethod
    def render(cls, rows: Iterable[TranslatedLine]) -> bytes:
        rows = list(rows)
        return workbook_of(rows, sheet_columns(rows))

    @classmethod
    def render_in_parts(cls, rows: Sequence[TranslatedLine]) -> Iterator[bytes]:
        yield cls.render(rows)


def sheet_columns(rows: Sequence[TranslatedLine]) -> list[str]:
    """A workbook is for people to read, so nothing is left out."""
    filled = columns_with_data(rows)
    return [name for name in _READING_ORDER if name in filled] + [name for name in filled if name not in _READING_ORDER]


def workbook_of(rows: Sequence[TranslatedLine], columns: Sequence[str]) -> bytes:
    return xlsx_bytes(cells(rows, columns), widths=[60 if name.endswith("text") else 18 for name in columns])
