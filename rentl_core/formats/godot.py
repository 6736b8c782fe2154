"""Godot's translation CSV: keys, then a column for each locale. A plural's further forms take rows without a key."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from rentl_core.files.tables import Row, Table
from rentl_core.formats.locale_table import LocaleTable
from rentl_core.formats.po.plurals import PluralRule, stated_rule, usual_rule
from rentl_core.formats.script_rows import FileLines, translation_field
from rentl_schemas.lines import Skipped

_LOCALE = re.compile(r"[a-z]{2}(?:[_-][A-Za-z0-9]{2,8})*")
_RULES_KEY = "?pluralrule"


class GodotFormat(LocaleTable):
    name = "godot"
    markup = "godot"

    @classmethod
    def is_own(cls, header: Sequence[str], path: Path) -> bool:
        locales = [title for title in header[1:] if not title.startswith(("_", "?"))]
        imported = path.with_name(f"{path.name}.import").is_file()
        return (
            bool(locales)
            and all(map(_LOCALE.fullmatch, locales))
            and (imported or header[0].lower() in ("", "key", "keys"))
        )

    def locales(self, header: Sequence[str]) -> list[str]:
        """The keys can be the source text, but never a translation: their header may well be `id`."""
        keys_are_source = header[0].strip() == self.source_language and self.source_language not in header[1:]
        return [header[0] if keys_are_source else "", *header[1:]]

    def other_fields(self, header: Sequence[str], source: int) -> dict[str, int]:
        special = {title: column for column, title in enumerate(header) if title in ("?context", "?plural")}
        return {"key": 0} | special

    def new_header(self, language: str) -> str:
        return language.replace("-", "_")

    def add_lines(self, table: Table, found: FileLines) -> None:
        comments = [column for column, title in enumerate(table.header) if column and title.startswith("_")]
        rules = self._plural_rules(table) if "?plural" in table.fields else {}
        for first, *further in _entries(table.rows):
            key, context, plural = first.cells[0], first.get("?context"), first.get("?plural")
            if key.lower() == _RULES_KEY:
                continue
            if not key:
                found.skipped.append(_skipped(found, first, "The row has no key, so Godot ignores it."))
                continue
            line_id = f"{key}|{context}" if context else key
            notes = [context, *(first.cells[column] for column in comments)]
            if plural:
                self._add_plural(table, found, [first, *further], line_id, notes, rules)
            else:
                found.add(first.number, self.line(table, found, first, line_id, first.get("text") or "", notes))

    def _add_plural(
        self,
        table: Table,
        found: FileLines,
        rows: Sequence[Row],
        line_id: str,
        notes: Sequence[str | None],
        rules: dict[str, PluralRule],
    ) -> None:
        text = ""
        for form, row in enumerate(rows):
            keys_are_source = form > 0 and table.fields["text"] == 0
            text = (rows[0].get("?plural") if keys_are_source else row.get("text")) or text
            needing = {language: rule for language, rule in rules.items() if form < len(rule.numbers)}
            uses = [f"{language}: {rule.note(form)}" for language, rule in needing.items()]
            line = self.line(table, found, row, f"{line_id}[{form}]", text, [*notes, *uses])
            if needing:
                only = None if len(needing) == len(rules) else tuple(needing)
                found.add(row.number, line.model_copy(update={"only_languages": only}))
        for language, rule in rules.items():
            if len(rule.numbers) > len(rows):
                reason = (
                    f"{language} has {len(rule.numbers)} plural forms, and this entry has rows for {len(rows)}. "
                    "Add the others below it, with no key and with anything in a comment column."
                )
                found.skipped.append(_skipped(found, rows[0], reason))

    def _plural_rules(self, table: Table) -> dict[str, PluralRule]:
        stated = next((row for row in table.rows if row.cells[0].lower() == _RULES_KEY), None)
        rules = {language: usual_rule(language) for language in self.target_languages}
        for language in rules:
            with suppress(ValueError):
                if stated and (rule := stated_rule(stated.get(translation_field(language)) or "")):
                    rules[language] = rule
        return rules


def _entries(rows: Sequence[Row]) -> Iterator[list[Row]]:
    entry: list[Row] = []
    for row in rows:
        if entry and (row.cells[0] or not entry[0].get("?plural")):
            yield entry
            entry = []
        entry.append(row)
    if entry:
        yield entry


def _skipped(found: FileLines, row: Row, reason: str) -> Skipped:
    return Skipped(file=found.name, where=f"line {row.number}", text=row.get("text") or "", reason=reason)
