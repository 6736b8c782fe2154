"""Review sheets, on their way out."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from rentl_core.corrections.matching import EqualLines
from rentl_core.errors import ExportError, InvalidInput, some_of
from rentl_core.files.atomic import replace_file
from rentl_core.files.sheets import csv_bytes, xlsx_bytes
from rentl_core.findings import signature
from rentl_core.outcomes import LineOutcome
from rentl_core.project import Project
from rentl_core.review.cells import RowKey, content_digest, digest, gist
from rentl_core.review.languages import chosen_language
from rentl_core.review.repeats import Repeats
from rentl_core.review.selecting import Selection, selected
from rentl_core.store.store import Store
from rentl_core.survey import survey
from rentl_schemas.review import SheetExport

_WIDTHS = {
    "scene": 16,
    "speaker": 14,
    "source": 46,
    "translation": 52,
    "findings": 38,
    "fix": 52,
    "line_id": 24,
    "rentl_key": 44,
    "approve": 10,
    "comment": 38,
    "state": 30,
}


def export_sheet(
    project: Project,
    language: str | None,
    path: Path | None,
    selection: Selection,
    *,
    force: bool = False,
    each_repeat: bool = False,
) -> SheetExport:
    """Blocking. Writes nothing if no line is selected."""
    language = chosen_language(project, language)
    path = path or project.workspace / "review" / f"{language}.xlsx"
    if path.suffix.lower() not in (".xlsx", ".csv"):
        raise InvalidInput(f"{path.name} is not the name of a sheet.", "End it with .xlsx or .csv.")
    if path.exists() and not force:
        raise ExportError(
            f"{path} exists, and may hold fixes.",
            "Import them with `rentl review import`, then pass --force; or name another file with --output.",
            code="conflict",
        )
    later_runs = None if selection.since is None else _runs_after(project, selection.since)
    surveyed = survey(project)
    outcomes, joins_repeats = surveyed.outcomes(language), surveyed.state.shares_repeats and not each_repeat
    rows = list(_rows(outcomes, selected(outcomes, selection, later_runs), language, joins_repeats=joins_repeats))
    if rows and path.suffix.lower() == ".csv":
        replace_file(path, csv_bytes([list(_WIDTHS), *rows], for_spreadsheet=True))
    elif rows:
        widths, hidden = list(_WIDTHS.values()), [list(_WIDTHS).index("rentl_key")]
        replace_file(path, xlsx_bytes([list(_WIDTHS), *rows], sheet="Review", widths=widths, hidden=hidden))
    return SheetExport(path=str(path) if rows else None, target_language=language, rows=len(rows))


def _runs_after(project: Project, given: str) -> set[str]:
    with Store.open(project, create=False) as store:
        newest_first = store.run_ids()
    fitting = [run_id for run_id in newest_first if run_id.startswith(given) or run_id.endswith(given)]
    fitting = [given] if given in fitting else fitting
    if not fitting:
        raise InvalidInput(f"There is no run {given!r}.", "`rentl runs` lists them.")
    if len(fitting) > 1:
        raise InvalidInput(f"{given!r} fits several runs: {some_of(fitting, 5)}.", "Give more of the id, or its end.")
    return set(newest_first[: newest_first.index(fitting[0])])


def _rows(
    outcomes: Sequence[LineOutcome], chosen: Sequence[int], language: str, *, joins_repeats: bool
) -> Iterator[list[str]]:
    equal = EqualLines([outcome.line for outcome in outcomes], language)
    indexes = dict.fromkeys(equal.stand_ins[index] for index in chosen if index in equal.stand_ins)
    for index, repeats in Repeats(outcomes, equal.indexes if joins_repeats else ()).once_each(indexes):
        outcome = outcomes[index]
        line, text = outcome.line, outcome.text or ""
        comment = "\n".join(entry.comment for entry in outcome.entries if entry.comment)
        key = RowKey(language, content_digest(line), digest(line.line_id), digest(gist(text)), *equal.place(index))
        key = key._replace(comment=digest(gist(comment)) if comment else None, has_repeats=bool(repeats))
        state = _state(outcome) + (f" (the row stands for {repeats + 1:,} equal lines)" if repeats else "")
        about = [line.scene_id or "", line.speaker or "", line.text, text, _remarks(outcome)]
        yield [*about, "", line.line_id, str(key), "", comment, state.strip()]


def _state(outcome: LineOutcome) -> str:
    state = (outcome.state or "").replace("_", " ")
    if state == "corrected" and outcome.decision is None:
        return "translated in the game's files"
    return f"{state}{signature(outcome.decision)}" if outcome.decision and state != "needs review" else state


def _remarks(outcome: LineOutcome) -> str:
    remarks = [f"Set aside: {outcome.reason}"] if outcome.reason else []
    for finding in sorted(outcome.findings, key=lambda finding: -finding.severity.rank):
        suggestion = f" Suggestion: {finding.suggestion}" if finding.suggestion else ""
        remarks.append(f"{finding.severity} ({finding.check}): {finding.message}{suggestion}")
    return "\n".join(remarks)
