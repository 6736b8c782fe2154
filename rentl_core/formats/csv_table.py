from collections.abc import Iterable, Iterator, Sequence

from rentl_core.batching import batches
from rentl_core.files.sheets import csv_bytes
from rentl_core.formats.script_table import ScriptTable
from rentl_core.formats.table import ROWS_AT_ONCE
from rentl_core.formats.table_layout import cells, csv_columns, one_of_each_shape
from rentl_schemas.lines import TranslatedLine


class CsvFormat(ScriptTable):
    name = "csv"
    suffixes = (".csv", ".tsv")

    @classmethod
    def render(cls, rows: Iterable[TranslatedLine]) -> bytes:
        return b"".join(cls.render_in_parts(list(rows)))

    @classmethod
    def render_in_parts(cls, rows: Sequence[TranslatedLine]) -> Iterator[bytes]:
        return map(csv_bytes, batches(cells(rows, csv_columns(one_of_each_shape(rows))), ROWS_AT_ONCE))
