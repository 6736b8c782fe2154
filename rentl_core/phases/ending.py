"""The end of a run, however it came: the verdict, the reports, and pruning."""

import asyncio
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress

from rentl_core.checks.answers import rules_out
from rentl_core.errors import RentlError, RunError, some_of
from rentl_core.files.atomic import write_atomically
from rentl_core.findings import OUTDATED, UNUSABLE
from rentl_core.knowledge.proposals import add_waiting_proposals
from rentl_core.phases.translations import write_translations
from rentl_core.report.page import MOST_LINES, render_report
from rentl_core.runs.accounts import with_accounts
from rentl_core.runs.pruning import prune
from rentl_core.runs.run import Run
from rentl_core.state.outcomes import Outcomes, excerpt
from rentl_core.state.window import REDO_FAILED
from rentl_schemas.errors import ErrorInfo
from rentl_schemas.phases import Phase
from rentl_schemas.primitives import now
from rentl_schemas.reports import LanguageReport, LeftLine, RunReport

_LINES_LISTED = 1_000


class Interrupted(RunError):
    code = "cancelled"

    def __init__(self) -> None:
        super().__init__("The run was interrupted.", "Run again; only the requests in flight were lost.")


async def end_run(run: Run) -> RunReport:
    languages, set_aside = await _count_lines(run)
    await write_translations(run)
    with suppress(RentlError, OSError):  # The next ingest says what is wrong with the file.
        if warning := await asyncio.to_thread(add_waiting_proposals, run.project):
            run.journal.warn(warning)
    report = run.journal.report
    error = _failure(report) or _quality_failure(run, languages)
    concerns = await asyncio.to_thread(_concerns, run, languages, set_aside)
    run.journal.amend(
        status="failed" if error else "completed",
        error=error,
        needs_attention=bool(concerns),
        message=" ".join([error.message] if error else concerns or [_all_well(report, languages)]),
        languages=languages,
        set_aside=set_aside[:_LINES_LISTED],
    )
    report = await _write_reports(run)
    if report.status == "completed":  # A streak of failures must not push out the last good export.
        await asyncio.to_thread(prune, run.project, run.store)
    return report


async def end_interrupted_run(run: Run, cause: RentlError) -> RunReport:
    """For a run that was cut short. What it paid for is counted and shown all the same."""
    error = cause.info.model_copy(update={"message": run.journal.redact(cause.info.message)})
    for step in run.steps:
        if run.journal.step(step).status == "running":
            run.journal.amend_step(step, status="stopped", message="Interrupted.", completed_at=now())
    status = "cancelled" if isinstance(cause, Interrupted) else "failed"
    run.journal.amend(status=status, error=error, message=error.message)
    await run.journal.flush()  # Counting a large script takes seconds, and whoever interrupted may not wait.
    languages, set_aside = await _count_lines(run)
    run.journal.amend(languages=languages, set_aside=set_aside[:_LINES_LISTED])
    return await _write_reports(run)


async def _count_lines(run: Run) -> tuple[list[LanguageReport], list[LeftLine]]:
    languages: list[LanguageReport] = []
    set_aside: list[LeftLine] = []
    for language in [step.language for step in run.steps if step.phase is Phase.TRANSLATE] if run.script else ():
        state = run.survey.state
        try:
            if language not in run.outcomes:
                run.outcomes[language] = await state.in_thread(run.survey.outcomes_on_demand, language)
            counted = await state.in_thread(run.outcomes[language].tally)
        except RentlError as error:
            run.journal.warn(f"The lines of {language} cannot be counted. {error.info.message}")
            continue
        languages.append(counted.model_copy(update={"output_path": run.output_paths.get(language)}))
        set_aside += await asyncio.to_thread(_set_aside, run.outcomes[language], language) if counted.set_aside else ()
    return languages, set_aside


def _set_aside(outcomes: Outcomes, language: str) -> list[LeftLine]:
    return [
        LeftLine(
            line_id=each.line.line_id,
            target_language=language,
            scene_id=each.line.scene_id,
            text=each.line.text,
            reason=each.reason or "",
        )
        for each in outcomes.flagged()
        if each.origin == "set_aside"
    ]


def _failure(report: RunReport) -> ErrorInfo | None:
    failed = [step for step in report.steps if step.error]
    if not failed or failed[0].error is None:
        return None
    names = ", ".join(str(step.step) for step in failed)
    return failed[0].error.model_copy(update={"message": f"{names} failed. {failed[0].error.message}"})


def _quality_failure(run: Run, languages: Sequence[LanguageReport]) -> ErrorInfo | None:
    least = run.project.config.quality.fail_on
    if least is None:
        return None
    counts = {
        language.target_language: sum(
            n for level, n in language.findings_by_severity.items() if level.rank >= least.rank
        )
        for language in languages
    }
    if found := ", ".join(f"{count:,} in {language}" for language, count in counts.items() if count):
        message = f"Findings of severity {least} or worse are left: {found}."
        return RunError(message, "Go through them with `rentl review export --findings`.", code="quality_gate").info
    return None


def _concerns(run: Run, languages: Sequence[LanguageReport], set_aside: Sequence[LeftLine]) -> list[str]:
    concerns = [*run.attention]
    if stopped := [step for step in run.journal.report.steps if step.status == "stopped"]:
        left = ", ".join(f"{step.lines_total - step.lines_done:,} in {step.step}" for step in stopped)
        concerns.append(f"{run.resources.why_stopped()} Lines still to do: {left}. Run again to go on.")
    if set_aside:
        names = some_of(list(dict.fromkeys(line.line_id for line in set_aside)))
        concerns.append(f"Set aside and left untranslated: {names}. Correct them, or run with --redo failed.")
    findings = sum((Counter(language.findings_by_check) for language in languages), Counter[str]())
    if stale := findings[OUTDATED] + findings[UNUSABLE]:
        concerns.append(
            f"People's translations to review, since their source changed or their markup is broken: {stale:,}. "
            "`rentl review export --findings` lists them."
        )
    no_translations, not_redone = list[str](), list[str]()
    for each in (each for lines in run.outcomes.values() for each in lines.flagged()):
        if each.origin in ("model", "edited") and any(map(rules_out, each.findings)):
            no_translations.append(each.line.line_id)
        if any(found.check == REDO_FAILED for found in each.findings):
            not_redone.append(each.line.line_id)
    if ids := list(dict.fromkeys(no_translations)):
        concerns.append(
            f"Exported with a model's answer that is no translation: {some_of(ids)}. "
            "Correct them, or run with --redo failed."
        )
    if ids := not_redone:
        concerns.append(f"Not redone, and left with their earlier translation: {some_of(ids)}. See --redo failed.")
    return concerns


def _all_well(report: RunReport, languages: Sequence[LanguageReport]) -> str:
    if all(step.status == "up_to_date" for step in report.steps):
        return "Everything is up to date."
    done = ", ".join(f"{each.target_language} {each.translated:,} of {each.lines:,}" for each in languages)
    return f"Translated: {done}." if done else "Done."


def _page(run: Run) -> bytes:
    return render_report(run.journal.report, excerpt(run.outcomes, MOST_LINES), run.project.config.source_language)


async def _write_reports(run: Run) -> RunReport:
    journal = run.journal
    ended = now()
    journal.amend(completed_at=ended, total_runtime_s=(ended - journal.report.started_at).total_seconds())
    try:
        spending = await asyncio.to_thread(run.store.requests.spending, run.run_id)
        journal.amend(**with_accounts(journal.report, spending))
        if run.outcomes:
            page = await asyncio.to_thread(_page, run)
            await write_atomically(run.paths.page, page)
            journal.amend(html_report=str(run.paths.page))
    except (OSError, RentlError) as error:
        journal.warn(f"The run's report is incomplete: {error}")
    try:
        await write_atomically(run.paths.report, journal.report.model_dump_json(indent=2).encode())
    except OSError as error:
        journal.warn(f"The run's report cannot be written: {error}")
    report = journal.report
    if report.error:
        details = {
            "error_code": report.error.code,
            "why": report.error.message,
            "next_action": report.error.next_action,
        }
        journal.log("error", "run_failed", str(report.error), None, **details)
    else:
        journal.log("warn" if report.needs_attention else "info", "run_completed", report.message, status=report.status)
    journal.announce("run_failed" if report.error else "run_completed", message=report.message)
    return report
