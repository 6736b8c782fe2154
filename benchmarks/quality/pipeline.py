"""rentl as a new user runs it: `init`, then `run-pipeline`."""

import tomllib
from collections.abc import Sequence
from pathlib import Path

import tomlkit

from benchmarks.embedded_quality import rentl, write_rows
from benchmarks.quality.corpus import Pair
from rentl_core.config.loading import load_project
from rentl_core.config.phase_guide import GUIDES
from rentl_core.survey import survey
from rentl_schemas.base import Record
from rentl_schemas.findings import Severity
from rentl_schemas.phases import Phase
from rentl_schemas.reports import RunReport


class PipelineRun(Record):
    """A line with no translation stands as its source, as it does in an export."""

    report: RunReport
    drafts: list[str]
    exported: list[str]
    flagged: set[int]
    """The lines that were set aside, or have a finding of `minor` or worse."""


def run_rentl(
    folder: Path, pairs: Sequence[Pair], source: str, target: str, url: str, model: str, agents: Sequence[str] | None
) -> PipelineRun:
    folder.mkdir(parents=True)
    write_rows(folder / "script.jsonl", (pair.line for pair in pairs))
    endpoint = ("--endpoint", "custom", "--base-url", url, "--model", model)
    rentl(folder, "init", "script.jsonl", "--source-language", source, "-t", target, *endpoint, "--yes")
    if agents is not None:
        _set_team(folder / "rentl.toml", agents)
    rentl(folder, "run-pipeline")

    project = load_project(folder / "rentl.toml")
    surveyed = survey(project)
    outcomes, state = surveyed.outcomes(target), surveyed.state
    results = state.results(target, set(state.units.keys)).of(Phase.TRANSLATE.value)
    drafts = [(results.latest_done(unit.key, unit.fingerprint), line) for line, unit in surveyed.occurrences]
    [report] = (project.logs_dir / "reports").glob("*.json")
    return PipelineRun(
        report=RunReport.model_validate_json(report.read_bytes()),
        drafts=[(result and result.text) or line.text for result, line in drafts],
        exported=[outcome.text or outcome.line.text for outcome in outcomes],
        flagged={
            at
            for at, outcome in enumerate(outcomes)
            if outcome.text is None or any(found.severity is not Severity.INFO for found in outcome.findings)
        },
    )


def _set_team(path: Path, agents: Sequence[str]) -> None:
    config = tomllib.loads(path.read_text(encoding="utf-8"))
    for entry in config["pipeline"]["phases"]:
        if (phase := Phase(entry["phase"])).has_agents and phase is not Phase.TRANSLATE:
            entry["agents"] = [name for name in GUIDES[phase].model_agents if name in agents]
    path.write_text(tomlkit.dumps(config), encoding="utf-8")  # pyright: ignore[reportUnknownMemberType]
