"""Takes an export's translations into the store, so that nobody pays for them again."""

import asyncio
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from rentl_core.agents.drafts import Draft, Made, Unit
from rentl_core.agents.replies import storable
from rentl_core.agents.setup import Setup
from rentl_core.errors import InvalidInput, RunError
from rentl_core.files.limits import length_problem, read_bytes
from rentl_core.importing.matching import match_rows, with_edges
from rentl_core.importing.reading import Exported, read_export
from rentl_core.memory import collect_garbage_less_often
from rentl_core.phases.ingest import require_most_lines
from rentl_core.project import Project
from rentl_core.review.languages import chosen_language
from rentl_core.script import format_of, read_script
from rentl_core.state.script import ScriptState
from rentl_core.store.lock import holding
from rentl_core.store.store import Store
from rentl_core.survey import Survey, survey_of
from rentl_schemas.importing import ExportImport, LeftRow
from rentl_schemas.lines import TranslatedLine
from rentl_schemas.options import RunOptions
from rentl_schemas.phases import Phase
from rentl_schemas.primitives import new_id

_AGENT = "imported"
_RECIPE = 0
"""No translator has it, so the lines are outdated: kept, until `--redo outdated` pays for new ones."""


def import_export(project: Project, path: Path, language: str | None) -> ExportImport:
    """Blocks. A line that has a translation keeps it."""
    language = _language_of(project, path, language)
    if Phase.TRANSLATE not in project.config.pipeline.enabled:
        raise RunError("The translate phase is off.", "Enable it under [[pipeline.phases]].", code="phase_disabled")
    collect_garbage_less_often()
    if not path.is_dir():
        read_bytes(path)  # A wrong path is refused before a store is made.
    setup = Setup.read(project)
    with Store.open(project) as store, holding(store):
        format_of(project).refresh(project.input_path, project.workspace)
        ingested = asyncio.run(read_script(project))
        exported = read_export(project, ingested, path, language)
        survey = survey_of(project, setup, ingested.script, store, RunOptions(), new_id())
        require_most_lines(survey)
        texts, result = _sort(exported, survey, language, path)
        if texts:
            survey.save(project, store)
            _store_texts(store, survey.state, language, texts)
        return result


def _language_of(project: Project, path: Path, given: str | None) -> str:
    named = path.stem if path.stem in project.config.target_languages else None
    language = chosen_language(project, given or named)
    if named not in (None, language):
        raise InvalidInput(f"{path} is named for {named}, not {language}.", f"Use -t {named}, or rename the file.")
    return language


def _sort(exported: Exported, survey: Survey, language: str, path: Path) -> tuple[dict[int, str], ExportImport]:
    rows = exported.rows
    matched = match_rows(rows, survey.occurrences)
    if not matched:
        raise InvalidInput(f"No row of {path} fits a line of the script.", "Check that it is an export of this game.")
    drafts = survey.state.finished(language)
    ids, sources = {line.line_id for line in survey.lines}, {line.text.strip() for line in survey.lines}
    texts: dict[int, str] = {}
    left_out = [*exported.left_out]
    kept = untranslated = unverified = 0
    for index, row in enumerate(rows):
        unit = matched.get(index)
        source = unit.line.text if unit else row.source_text or ""
        if row.text.strip() in ("", source.strip()) and (unit is None or unit.has_words):
            untranslated += 1
        elif unit is None:
            left_out.append(_unmatched(row, has_id=row.line_id in ids, has_source=source.strip() in sources))
        elif unit.index in texts or not _lacks_text(drafts[unit.index]):
            kept += 1
        elif isinstance(text := _checked(row, unit), LeftRow):
            left_out.append(text)
        else:
            texts[unit.index] = text
            unverified += row.source_text is None
    return texts, ExportImport(
        target_language=language,
        imported=len(texts),
        unverified=unverified,
        already_translated=kept,
        untranslated=untranslated,
        left_out=left_out,
        fixes=exported.fixes,
        to_do=sum(_lacks_text(draft) and draft.unit.index not in texts for draft in drafts),
    )


def _lacks_text(draft: Draft) -> bool:
    return draft.text is None and draft.origin != "copied"


def _unmatched(row: TranslatedLine, *, has_id: bool, has_source: bool) -> LeftRow:
    if has_source and row.source_text is not None:
        return LeftRow(line_id=row.line_id, code="ambiguous", reason="Its source fits several lines or rows.")
    if has_id:
        return LeftRow(line_id=row.line_id, code="source_changed", reason="The line's source has changed since.")
    return LeftRow(line_id=row.line_id, code="not_in_script", reason="The script no longer has the line.")


def _checked(row: TranslatedLine, unit: Unit) -> str | LeftRow:
    source = unit.line.text
    text = with_edges(row, source)
    if length_problem(text, row.line_id) or storable(text) != text:
        reason = "It is far too long, or holds a NUL or half a character."
        return LeftRow(line_id=row.line_id, code="bad_text", reason=reason)
    text = unit.markup.repair(source, text)
    faults = unit.markup.faults(source, text)
    return LeftRow(line_id=row.line_id, code="broken_markup", reason=" ".join(faults)) if faults else text


def _store_texts(store: Store, state: ScriptState, language: str, texts: Mapping[int, str]) -> None:
    """By index. Once for each translator of the team, or the later ones would be paid to revise it."""
    lines = state.window(language, texts)
    keys = {state.units.keys[index] for index in texts}
    for turn in state.teams.turns(Phase.TRANSLATE):
        if turn.agent.costs:
            work = replace(lines.open(turn, keys), recipe=_RECIPE)
            state.expire(work)
            results = [work.result_of(item, Made(texts[item.unit.index])) for item in work.items]
            store.results.add(turn.agent.result_kind, language, _AGENT, results)
            work.take(work.items, results)
    state.line_states(language)  # Stored now, they spare the next plan the work.
