"""Decides what each row of a sheet asks for, and whether the game can take it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from rentl_core.files.decoding import can_encode
from rentl_core.files.limits import length_problem
from rentl_core.knowledge.entries import NO, YES
from rentl_core.markup.base import markup_for
from rentl_core.outcomes import LineOutcome
from rentl_core.review.cells import as_translation_of, digest, gist, is_date_or_error, is_value, lost_characters
from rentl_core.review.locating import Located
from rentl_core.review.reading import Sheet, SheetRow
from rentl_schemas.lines import Line, Problem

_LOST_LETTER = re.compile(r"\?[?\w]")
_APPROVING = YES | {"ok", "approve", "approved"}


@dataclass(frozen=True, slots=True)
class Fix:
    row: SheetRow
    text: str
    comment: str | None = None


class Fixes:
    """`by_index` holds the good ones. Every other fix is in `left_out`, with its text."""

    def __init__(
        self, sheet: Sheet, name: str, located: Sequence[Located], outcomes: Sequence[LineOutcome], tags: Sequence[str]
    ) -> None:
        self._sheet, self._name, self._tags = sheet, name, tuple(tags)
        self.by_index: dict[int, Fix] = {}
        self.comments: list[tuple[int, str]] = []
        """Those of rows with no good fix, each with its line."""
        self.left_out: list[Problem] = list(sheet.unreadable)
        self.notes: list[Problem] = []
        self._untranslated = 0
        self._narrow_encoding = any(
            "?" in (each.row.source or "") and lost_characters(outcomes[each.index].line.text, each.row.source or "")
            for each in located
            if each.index is not None
        )
        for each in located:
            self._take(each, None if each.index is None else outcomes[each.index])
        if self._narrow_encoding:
            self.note(None, "It was saved in an encoding that lacks some characters. Prefer xlsx or CSV UTF-8.")
        if sheet.is_for_review and sheet.rows and sheet.rows[0].fix is None:
            self.note(None, "It has no column named fix. If you renamed that column, name it fix again.")
        if self._untranslated:
            self.note(None, f"Rows that only repeat their source were passed over: {self._untranslated:,}.")

    def note(self, row: SheetRow | None, message: str) -> None:
        self.notes.append(Problem(file=self._name, row=row.number if row else None, message=message, code="note"))

    def leave_out(self, row: SheetRow, text: str, code: str, why: str) -> None:
        self.left_out.append(Problem(file=self._name, row=row.number, message=f"{why} Left out: “{text}”", code=code))

    def _take(self, located: Located, outcome: LineOutcome | None) -> None:
        row = located.row
        cell = self._from_review(row, outcome) if self._sheet.is_for_review else self._from_translation(row, outcome)
        comment = _new_comment(row)
        is_approval = cell is None and self._approves(row)
        cell = row.translation if is_approval else cell
        if outcome is None or located.index is None:
            if lost := " / ".join(filter(None, (cell, comment))):
                self.leave_out(row, lost, *_why_not_found(located))
            return
        present = outcome.text or ""
        if is_approval and (row.key.translation if row.key else digest(gist(cell or ""))) == digest(gist(present)):
            text = present  # Whatever the spreadsheet has made of the cell.
        elif is_approval and row.key and row.key.translation != digest(gist(cell or "")):
            self.leave_out(row, cell or "", "mangled", "The row no longer shows the translation that it approves.")
            text = None
        else:
            text = cell and self._checked(row, outcome.line, cell)
        if text and (first := self.by_index.setdefault(located.index, Fix(row, text, comment))).text != text:
            self.leave_out(row, cell or "", "conflict", f"Row {first.row.number} has another fix for this line.")
        if comment and (not text or self.by_index[located.index].row is not row):
            self.comments.append((located.index, comment))

    def _checked(self, row: SheetRow, line: Line, cell: str) -> str | None:
        typed = cell if self._sheet.is_exact else as_translation_of(line.text, cell)
        text = markup_for(line.markup, self._tags).repair(line.text, typed)
        if fault := self._fault(line, text):
            self.leave_out(row, cell, *fault)
            return None
        if text != typed:
            self.note(row, f"Its markup was mended: “{text}”")
        return text

    def _approves(self, row: SheetRow) -> bool:
        word = (row.approve or "").strip().lower()
        if word not in _APPROVING | NO:
            self.note(row, f"“{word}” under approve is neither yes nor no, so the line is not approved.")
        elif word in _APPROVING and not (row.translation or "").strip():
            self.note(row, "It has no translation to approve.")
            return False
        return word in _APPROVING

    def _from_translation(self, row: SheetRow, outcome: LineOutcome | None) -> str | None:
        text = gist(row.translation or "")
        if text and text == gist(outcome.line.text if outcome else row.source or ""):
            self._untranslated += 1
            return None
        return row.translation if text else None

    def _from_review(self, row: SheetRow, outcome: LineOutcome | None) -> str | None:
        fix = row.fix if row.fix and row.fix.strip() else None
        shown, present = gist(row.translation or ""), (outcome.text if outcome else None) or ""
        untouched = digest(shown) == row.key.translation if row.key else outcome is None or shown == gist(present)
        if not shown or untouched or shown == gist(fix or ""):
            return fix
        narrowed = lost_characters(present, shown)
        if narrowed and self._narrow_encoding:
            return fix
        if fix:
            self.note(row, f"The fix wins over the edit in the translation column: “{shown}”")
        elif narrowed or is_value(shown):
            self.note(row, f"“{shown}” looks like the spreadsheet's doing. If you meant it, put it in the fix column.")
        elif row.key is None:
            why = "The translation is not the project's, and without its key the row does not tell who changed it."
            self.leave_out(row, shown, "ambiguous", f"{why} If you did, put it in the fix column.")
        else:
            self.note(row, "The translation column was edited, so that counts as the fix.")
            return row.translation
        return fix

    def _fault(self, line: Line, text: str) -> tuple[str, str] | None:
        if too_long := length_problem(text, self._name):
            return "validation_error", too_long.message
        if not self._sheet.is_exact and is_date_or_error(text) and gist(text) != gist(line.text):
            return "mangled", "The spreadsheet seems to have made a date or formula of this. Type it in a text cell."
        if "\ufffd" in text or (self._narrow_encoding and _LOST_LETTER.search(text)):
            return "mangled", "Characters were lost in saving. Type them again, and save as xlsx or CSV UTF-8."
        return fault_in(line, text, self._tags)


def fault_in(line: Line, text: str, tags: Sequence[str]) -> tuple[str, str] | None:
    """Why the game cannot take this translation: a code and a sentence."""
    if faults := markup_for(line.markup, tuple(tags)).faults(line.text, text):
        return "markup", " ".join(faults)
    if line.encoding and not can_encode(text, line.encoding):
        lacking = " ".join(dict.fromkeys(each for each in text if not can_encode(each, line.encoding)))
        return "encoding", f"The game's encoding, {line.encoding}, has no {lacking}."
    return None


def _new_comment(row: SheetRow) -> str | None:
    comment = gist(row.comment or "")
    return comment if comment and (row.key is None or row.key.comment != digest(comment)) else None


def _why_not_found(located: Located) -> tuple[str, str]:
    if located.changed_to is not None:
        return "source_changed", f"The source has changed to “{located.changed_to}”. Review it in a new sheet."
    if located.candidates:
        return "ambiguous", "The script repeats this source, and it is not clear which is meant. Use a new sheet."
    return "line_gone", "The script has no such line, or no longer."
