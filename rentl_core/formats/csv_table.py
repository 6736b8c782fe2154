from collections.abc import Iterable

from rentl_core.files.sheets import csv_bytes
from rentl_core.formats.script_table import ScriptTable
from rentl_core.formats.table_layout import cells, csv_columns
from rentl_schemas.lines import TranslatedLine


class CsvFormat(ScriptTable):
    name = "csv"
    suffixes = (".csv", ".tsv")

    @classmethod
    def render(cls, rows: Iterable[TranslatedLine]) -> bytes:
        rows = list(rows)
        return csv_bytes(cells(rows, csv_columns(rows)))
