"""String tables of Unity's Localization package, as its CSV export writes them."""

import re
from collections.abc import Sequence
from pathlib import Path

from rentl_core.files.tables import Table, by_synonyms
from rentl_core.formats.language_columns import english_name
from rentl_core.formats.locale_table import LocaleTable
from rentl_core.formats.script_rows import FileLines

# The last bracket, as in `Chinese (Simplified)(zh-CN)`.
_LOCALE = re.compile(r"[(（]([A-Za-z]{2,3}(?:[-_][A-Za-z0-9]+)*)[)）]\s*$")


class UnityFormat(LocaleTable):
    name = "unity"
    markup = "unity"

    @classmethod
    def is_own(cls, header: Sequence[str], path: Path) -> bool:
        return header[0] in ("Key", "Id") and any(map(_LOCALE.search, header))

    def locales(self, header: Sequence[str]) -> list[str]:
        return [found[1] if (found := _LOCALE.search(title)) else "" for title in header]

    def other_fields(self, header: Sequence[str], source: int) -> dict[str, int]:
        names: dict[str, list[str]] = {
            "key": [],
            "id": [],
            "shared comments": [],
            "comments": [f"{header[source]} comments"],
        }
        fields = by_synonyms(names, {})(header)
        return {"key": fields["id"]} | fields if "id" in fields else fields

    def new_header(self, language: str) -> str:
        return f"{english_name(language)}({language})"

    def add_lines(self, table: Table, found: FileLines) -> None:
        for row in table.rows:
            key = (row.get("key") or "").strip() or (row.get("id") or "").strip() or f"row_{row.number}"
            notes = [row.get("shared comments"), row.get("comments")]
            found.add(row.number, self.line(table, found, row, key, row.get("text") or "", notes))
