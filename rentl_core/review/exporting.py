"""Review sheets, on their way out."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from rentl_core.errors import ExportError, InvalidInput, did_you_mean, some_of
from rentl_core.files.atomic import replace_file
from rentl_core.files.sheets import csv_bytes, xlsx_bytes
from rentl_core.outcomes import LineOutcome
from rentl_core.project import Project
from rentl_core.review.cells import RowKey, content_digest, digest, gist
from rentl_core.review.languages import chosen_language
from rentl_core.review.matching import EqualLines
from rentl_core.store.store import Store
from rentl_core.survey import survey
from rentl_schemas.findings import Severity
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
}


@dataclass(frozen=True)
class Selection:
    """A line must pass every filter that is given."""

    min_severity: Severity | None = None
    routes: Sequence[str] = ()
    scenes: Sequence[str] = ()
    since: str | None = None


def export_sheet(
    project: Project, language: str | None, path: Path | None, selection: Selection, *, force: bool = False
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
    outcomes = survey(project).outcomes(language)
    rows = list(_rows(outcomes, _selected(outcomes, selection, later_runs), language))
    if rows and path.suffix.lower() == ".csv":
        replace_file(path, csv_bytes([list(_WIDTHS), *rows], for_spreadsheet=True))
    elif rows:
        widths = list(_WIDTHS.values())
        replace_file(path, xlsx_bytes([list(_WIDTHS), *rows], sheet="Review", widths=widths, hidden=[len(widths) - 1]))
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


def _selected(outcomes: Sequence[LineOutcome], selection: Selection, runs: Collection[str] | None) -> list[int]:
    lines = [outcome.line for outcome in outcomes]
    _require_known("route", selection.routes, {name for line in lines for name in (line.route, line.route_id)})
    _require_known("scene", selection.scenes, {line.scene_id for line in lines})

    def passes(outcome: LineOutcome) -> bool:
        line, least = outcome.line, selection.min_severity
        flagged = least is None or any(finding.severity.rank >= least.rank for finding in outcome.findings)
        return (
            (flagged or outcome.origin == "set_aside")
            and (not selection.routes or line.route in selection.routes or line.route_id in selection.routes)
            and (not selection.scenes or line.scene_id in selection.scenes)
            and (runs is None or outcome.run_id in runs)
        )

    return [index for index, outcome in enumerate(outcomes) if passes(outcome)]


def _require_known(what: str, given: Sequence[str], known: Collection[str | None]) -> None:
    for name in given:
        if name not in known:
            hint = did_you_mean(name, filter(None, known)) or f"It has no {what}s; leave out --{what}."
            raise InvalidInput(f"The script has no {what} {name!r}.", hint)


def _rows(outcomes: Sequence[LineOutcome], selected: Sequence[int], language: str) -> Iterator[list[str]]:
    equal = EqualLines([outcome.line for outcome in outcomes], language)
    for index in dict.fromkeys(equal.stand_ins[index] for index in selected if index in equal.stand_ins):
        outcome = outcomes[index]
        line, text = outcome.line, outcome.text or ""
        key = RowKey(language, content_digest(line), digest(line.line_id), digest(gist(text)), *equal.place(index))
        yield [line.scene_id or "", line.speaker or "", line.text, text, _remarks(outcome), "", line.line_id, str(key)]


def _remarks(outcome: LineOutcome) -> str:
    remarks = [f"Set aside: {outcome.reason}"] if outcome.reason else []
    for finding in sorted(outcome.findings, key=lambda finding: -finding.severity.rank):
        suggestion = f" Suggestion: {finding.suggestion}" if finding.suggestion else ""
        remarks.append(f"{finding.severity} ({finding.check}): {finding.message}{suggestion}")
    return "\n".join(remarks)
