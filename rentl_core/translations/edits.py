"""A text that a person has changed in `translations/` becomes a correction."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from rentl_core.corrections.filing import Author, Change, entry_for
from rentl_core.corrections.matching import EqualLines
from rentl_core.state.corrected import Placed, name_of
from rentl_core.translations.reading import HandEdit
from rentl_core.translations.rows import check_of
from rentl_schemas.lines import Line


def place_edits(
    edits: Sequence[HandEdit], script: Mapping[int, Line], placed: Placed, author: Author
) -> dict[str, list[Change]]:
    """Adds them to `placed`, and returns what the corrections files lack, by language."""
    changes: dict[str, list[Change]] = {}
    places, lines = {key: place for place, key in enumerate(script)}, list(script.values())
    equals = {language: EqualLines(lines, language) for language in {edit.language for edit in edits}}
    for edit in edits:
        signed, equal = replace(author, via=edit.file), equals[edit.language]
        if edit.key is not None and places[edit.key] in equal.indexes:
            change = _on_its_line(edit, edit.key, script[edit.key], equal.place(places[edit.key]), placed, signed)
        else:
            change = _without_a_line(edit, placed, signed)
        if change:
            changes.setdefault(edit.language, []).append(change)
    return changes


def _on_its_line(
    edit: HandEdit, key: int, line: Line, place: tuple[int, int], placed: Placed, author: Author
) -> Change | None:
    row, text = edit.row, edit.row.text or ""
    entries = placed.by_language.setdefault(edit.language, {}).setdefault(key, [])
    # Only what the row showed was decided against. Any other correction is in conflict with this one.
    seen = [entry for entry in entries if check_of(entry.text) == row.check]
    if not seen and any(entry.kind != "comment" and text in (entry.text, *entry.replaces) for entry in entries):
        return None  # It has been filed already, and perhaps overruled.
    replaces = [each for entry in seen for each in (*entry.replaces, entry.text) if each != text]
    replaces += [each for each in (line.existing or {}).values() if check_of(each) == row.check]
    as_shown = line if edit.is_exact else line.model_copy(update={"text": row.source})
    entry = entry_for(as_shown, place, edit.language, "correction", text, author, replaces)
    removed = [each for each in seen if placed.pins.get(name_of(each)) == [key]]
    entries[:] = [*(each for each in entries if each not in removed), entry]
    placed.pins[name_of(entry)] = [key]
    return Change(removed=tuple(removed), added=(entry,))


def _without_a_line(edit: HandEdit, placed: Placed, author: Author) -> Change | None:
    row = edit.row
    if any((each.language, each.source, each.text) == (edit.language, row.source, row.text) for each in placed.orphans):
        return None
    line = Line(line_id="", scene_id=row.scene, speaker=row.speaker, text=row.source)
    entry = entry_for(line, (1, 1), edit.language, "correction", row.text or "", author)
    placed.orphans.append(entry)
    placed.newly_orphaned.append(entry)
    return Change(added=(entry,))
