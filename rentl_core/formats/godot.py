"""Godot's translation CSV: keys, then a column for each locale. A plural's further forms take rows without a key."""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import zip_longest
from pathlib import Path

from rentl_core.files.delimited import DelimitedGrid
from rentl_core.files.tables import Row, Table
from rentl_core.formats.base import SourceFile, Written
from rentl_core.formats.locale_table import LocaleTable
from rentl_core.formats.po.plurals import PluralRule, stated_rule, usual_rule
from rentl_core.formats.script_rows import FileLines, translation_field
from rentl_schemas.lines import Line, Skipped

_LOCALE = re.compile(r"[a-z]{2}(?:[_-][A-Za-z0-9]{2,8})*")
_FORM_ID = re.compile(r"(?s).*\[[0-9]\]")
_MOST_FORMS = 10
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
        titles = {title.strip().lower(): column for column, title in enumerate(header) if column}
        return {"key": 0} | {title: titles[title] for title in ("?context", "?plural", "_character") if title in titles}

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
            is_noted = "?context" in table.header
            notes = [context if is_noted else None, *(first.cells[column] for column in comments)]
            # What is fingerprinted stays as stored lines have it: the note names the character too.
            fields = {
                "speaker": (first.get("_character") or "").strip() or None,
                "inferred": ("speaker",) if "_character" in table.fields else (),
            }
            if plural:
                lines = self._forms(table, found, [first, *further], line_id, notes, rules)
            else:
                lines = [(first.number, self.line(table, found, first, line_id, first.get("text") or "", notes))]
            for number, line in lines:
                fields["context"] = " ".join(filter(None, [None if is_noted else context, line.context])) or None
                found.add(number, line.model_copy(update=fields) if any(fields.values()) else line)

    def write_file(self, file: SourceFile, found: FileLines, language: str, translations: Mapping[str, str]) -> Written:
        written = super().write_file(file, found, language, translations)
        if written.files[0].data == file.data or not any(map(_FORM_ID.fullmatch, translations)):
            return written
        (partial,) = written.files
        return Written(
            [SourceFile(file.name, self._with_all_forms(partial, found, language, translations))], written.problems
        )

    def _with_all_forms(
        self, file: SourceFile, found: FileLines, language: str, translations: Mapping[str, str]
    ) -> bytes:
        """Adds the rows that the language needs. Godot passes over an empty cell, and later forms would shift."""
        again = found.empty_copy()
        table = self.read_file(file, again)
        column = table.fields.get(translation_field(language))
        if column is None or "?plural" not in table.fields or not isinstance(table.grid, DelimitedGrid):
            return file.data
        by_id = {
            line.line_id: line for line in again.by_row.values() if language in (line.only_languages or [language])
        }
        changes: dict[int, dict[int, str]] = {}
        added: dict[int, list[list[str]]] = {}
        for rows in _entries(table.rows):
            first = again.by_row.get(rows[0].number)
            ids = [f"{first.line_id[: -len('[0]')]}[{form}]" for form in range(_MOST_FORMS)] if first else []
            forms = [by_id[line_id] for line_id in ids if line_id in by_id] if rows[0].get("?plural") else []
            if not any(form.line_id in translations for form in forms):
                continue
            for row, form in zip_longest(rows[: len(forms)], forms):
                text = translations.get(form.line_id, form.text)
                text = form.text if table.grid.refusal(0, column, text, None) else text
                if row is None:
                    added.setdefault(rows[-1].number, []).append(
                        [text * (n == column) for n in range(len(table.header))]
                    )
                elif not row.cells[column]:
                    changes[row.number] = {column: text}
        return table.grid.changed(changes, None, added=added)

    def _forms(
        self,
        table: Table,
        found: FileLines,
        rows: Sequence[Row],
        line_id: str,
        notes: Sequence[str | None],
        rules: dict[str, PluralRule],
    ) -> Iterator[tuple[int, Line]]:
        """Each with its row's number. A form that has no row yet gets a negative one."""
        text = ""
        for form in range(max((len(rule.numbers) for rule in rules.values()), default=0)):
            row = rows[min(form, len(rows) - 1)]
            keys_are_source = form > 0 and table.fields["text"] == 0
            text = (rows[0].get("?plural") if keys_are_source else row.get("text")) or text
            needing = {language: rule for language, rule in rules.items() if form < len(rule.numbers)}
            uses = [f"{language}: {rule.note(form)}" for language, rule in needing.items()]
            # Stores hold the first row under a header in capitals as a plain line, whose fingerprint must stay.
            is_noted = form > 0 or "?plural" in table.header
            line = self.line(table, found, row, f"{line_id}[{form}]", text, [*notes, *uses] if is_noted else notes)
            if not is_noted:
                line = line.model_copy(update={"context": " ".join(uses)})
            only = None if len(needing) == len(rules) else tuple(needing)
            if form < len(rows):
                yield row.number, line.model_copy(update={"only_languages": only})
            else:
                yield (
                    -row.number * _MOST_FORMS - form,
                    line.model_copy(update={"only_languages": only, "existing": None}),
                )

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
