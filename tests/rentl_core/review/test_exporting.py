import csv
from datetime import timedelta
from types import SimpleNamespace

import pytest

from rentl_core.config.loading import load_project
from rentl_core.errors import InvalidInput
from rentl_core.outcomes import LineOutcome
from rentl_core.review import exporting
from rentl_core.review.exporting import export_sheet
from rentl_core.review.selecting import Selection
from rentl_core.store.store import Store
from rentl_schemas.findings import Finding, Severity
from rentl_schemas.lines import Line
from rentl_schemas.primitives import now
from rentl_schemas.reports import RunReport
from tests.support.projects import make_project

RUNS = ["0199-cc-monday", "0199-bb-tuesday", "0199-aa-friday"]


def outcome(line_id, run, severity=None, origin="model", **line):
    findings = (Finding(check="numbers", category="other", severity=severity, message="m"),) if severity else ()
    return LineOutcome(Line(line_id=line_id, **{"text": line_id} | line), "text", origin, findings, run_id=RUNS[run])


OUTCOMES = [
    outcome("minor", 0, "minor", route_id="route_1", route_label="Aoi"),
    outcome("major", 1, "major"),
    outcome("refused", 0, origin="set_aside"),
    outcome("save", 2, text="保存", kind="interface", scene_id="menu"),
    outcome("save again", 2, text="保存", kind="interface", scene_id="shop"),
]


@pytest.fixture
def listed(tmp_path, monkeypatch):
    surveyed = SimpleNamespace(outcomes=lambda language: OUTCOMES, state=SimpleNamespace(shares_repeats=False))
    monkeypatch.setattr(exporting, "survey", lambda project: surveyed)
    project = load_project(make_project(tmp_path))
    with Store.open(project) as store:
        for day, run_id in enumerate(RUNS):
            store.save_run(
                RunReport(run_id=run_id, project_name="test", status="completed", started_at=now() + timedelta(day))
            )

    def export(**selection):
        if export_sheet(project, None, tmp_path / "sheet.csv", Selection(**selection)).path is None:
            return []
        with (tmp_path / "sheet.csv").open(encoding="utf-8-sig", newline="") as file:
            return [row["line_id"] for row in csv.DictReader(file)]

    return export


@pytest.mark.parametrize(
    ("selection", "expected"),
    [
        ({}, ["minor", "major", "refused", "save"]),
        ({"min_severity": Severity.MAJOR}, ["major", "refused"]),
        ({"routes": ["Aoi"]}, ["minor"]),
        ({"scenes": ["shop"]}, ["save"]),
        ({"since": "monday"}, ["major", "save"]),
        ({"since": "0199-b"}, ["save"]),
        ({"since": "friday"}, []),
        ({"since": "monday", "min_severity": Severity.INFO}, ["major"]),
    ],
)
def test_the_sheet_holds_the_lines_that_pass_every_filter(listed, selection, expected):
    assert listed(**selection) == expected


@pytest.mark.parametrize(("run", "words"), [("0199", "several runs"), ("sunday", "no run")])
def test_a_run_must_be_named_clearly(listed, run, words):
    with pytest.raises(InvalidInput, match=words):
        listed(since=run)
