"""Turns the fixes in a sheet into corrections."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from pathlib import Path

from rentl_core.files.atomic import replace_file
from rentl_core.outcomes import LineOutcome
from rentl_core.project import Project
from rentl_core.review.cells import digest, gist
from rentl_core.review.corrections import corrections_path, open_corrections
from rentl_core.review.fixes import Fix, Fixes
from rentl_core.review.locating import Locator
from rentl_core.review.matching import EqualLines, Match, Matches, match_corrections
from rentl_core.review.reading import read_sheet
from rentl_core.survey import survey
from rentl_schemas.knowledge import Correction
from rentl_schemas.review import FiledCorrection, SheetImport


def import_sheet(project: Project, path: Path, language: str | None, *, dry_run: bool = False) -> SheetImport:
    """Blocking. Imports the good rows and reports the others. The sheet is only read."""
    sheet = read_sheet(project, path, language)
    language = sheet.language
    outcomes = survey(project).outcomes(language)
    lines = [outcome.line for outcome in outcomes]
    equal = EqualLines(lines, language)
    located = Locator(lines, equal).locate(sheet.rows)
    fixes = Fixes(sheet, path.name, located, outcomes, project.config.project.formats.markup_patterns)

    file = open_corrections(project, language)
    matches = _entries_in_use(outcomes, file.corrections, language)
    lines_served = Counter(id(match.correction) for at, match in matches.by_index.items() if at in equal.indexes)
    replacements: dict[int, FiledCorrection] = {}
    additions: list[FiledCorrection] = []
    needed = [index for index, fix in sorted(fixes.by_index.items()) if not _is_filed(fix, matches.by_index.get(index))]
    for index in needed:
        line, fix, match = lines[index], fixes.by_index[index], matches.by_index.get(index)
        number, equals = equal.place(index)
        entry = FiledCorrection(
            language=language,
            scene=line.scene_id,
            speaker=line.speaker,
            line_id=line.line_id,
            occurrence=f"{number} of {equals}" if equals > 1 else None,
            source=line.text,
            text=fix.text,
        )
        # An entry that also serves other lines stays for them.
        if match and lines_served[id(match.correction)] == 1:
            replacements[id(match.correction)] = entry
        else:
            additions.append(entry)
        if match and _unseen_by_the_reviewer(match, fix):
            fixes.note(fix.row, f"It replaces a correction that the row did not show: “{match.correction.text}”")

    target = corrections_path(project, language)
    if needed and not dry_run:
        replace_file(target, file.updated(replacements, additions))
    return SheetImport(
        target_language=language,
        corrections_path=str(target),
        dry_run=dry_run,
        added=len(additions),
        replaced=len(replacements),
        unchanged=len(fixes.by_index) - len(needed),
        left_out=fixes.left_out,
        notes=fixes.notes,
        orphans=matches.orphans,
    )


def _entries_in_use(outcomes: Sequence[LineOutcome], corrections: Sequence[Correction], language: str) -> Matches:
    """A line that shows a correction written for other words has had those words as its source."""
    sources: dict[tuple[str | None, str | None], list[str]] = defaultdict(list)
    lines = [outcome.line for outcome in outcomes]
    for orphan in match_corrections(lines, corrections, language, lambda _: ()).orphans:
        sources[orphan.speaker or None, orphan.text].append(orphan.source)

    def earlier_texts(index: int) -> Sequence[str]:
        outcome = outcomes[index]
        return sources.get((outcome.line.speaker or None, outcome.text), ()) if outcome.origin == "correction" else ()

    return match_corrections(lines, corrections, language, earlier_texts)


def _is_filed(fix: Fix, match: Match | None) -> bool:
    return match is not None and not match.source_changed and match.correction.text == fix.text


def _unseen_by_the_reviewer(match: Match, fix: Fix) -> bool:
    old = match.correction.text
    return old != fix.text and (fix.row.key is None or fix.row.key.translation != digest(gist(old)))
