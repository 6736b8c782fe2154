from collections.abc import Sequence

from rentl_core.files.sheets import xlsx_bytes
from rentl_core.formats.script_table import ScriptTable
from rentl_core.formats.table_layout import STANDARD_COLUMNS, cells, columns_with_data
from rentl_schemas.lines import TranslatedLine

_READING_ORDER = ("line_id", "route_id", "scene_id", "speaker", "source_text", "text", "metadata")


class XlsxFormat(ScriptTable):
    name = "xlsx"
    suffixes = (".xlsx",)

    def claims(self, name: str) -> bool:
        # Excel keeps a lock file with this prefix beside an open workbook.
        return super().claims(name) and not name.rpartition("/")[2].startswith("~$")

    @classmethod
    def render(cls, rows: Sequence[TranslatedLine], columns: Sequence[str] = ()) -> bytes:
        """For people to read, so by default nothing is left out."""
        if not columns:
            filled = columns_with_data(rows)
            columns = [name for name in _READING_ORDER if name in filled]
            columns += [name for name in filled if name not in STANDARD_COLUMNS]
        return xlsx_bytes(cells(rows, columns), widths=[60 if name.endswith("text") else 18 for name in columns])
