import pytest
from playwright.sync_api import expect

from rentl_core.corrections.progress import progress_of
from rentl_core.errors import RunError
from rentl_core.outcomes import LineOutcome
from rentl_core.report.page import render_report
from rentl_schemas.findings import Finding
from rentl_schemas.lines import Line
from rentl_schemas.plan import ScriptChanges
from rentl_schemas.primitives import now
from rentl_schemas.reports import LanguageReport, LeftLine, PhaseUsage, RunReport, StepReport
from rentl_schemas.usage import Usage
from tests.support.browser import browser, page  # noqa: F401

# ruff: noqa: F811
pytestmark = pytest.mark.slow

MARKUP = "</script><b>bold</b> <img src=face.png> {{ name }} &amp;  two spaces\nnext"
FINDING = Finding(check="glossary", category="terminology", severity="major", message=MARKUP)
SECOND = FINDING.model_copy(update={"message": "Too formal.", "suggestion": "Howdy"})


def outcome(number, text, origin="model", source=None, **more):
    line = Line(
        line_id=f"line_{number}",
        text=source or f"台詞{number}",
        scene_id=f"scene {number // 100}",
        route_id=f"route_{number // 300}",
        speaker="葵",
    )
    return LineOutcome(line, text, origin, **{"run_id": "earlier"} | more)


def english():
    rows = [outcome(number, f"Line {number}.") for number in range(450)]
    rows[1] = outcome(1, MARKUP, source=MARKUP, findings=(FINDING, SECOND))
    rows[2] = outcome(2, None, "set_aside", reason="The model refused.")
    rows[3] = outcome(3, "By hand.", "existing")
    rows[420] = outcome(420, "I am home now.", run_id="tonight", earlier_text="I am back now.")
    return rows


def report(**changes):
    language = LanguageReport(
        target_language="en",
        lines=450,
        translated=449,
        human=1,
        review=progress_of(english(), "en").whole,
        scene_review=progress_of(english(), "en").scene_review(),
        set_aside=1,
        to_do=0,
        changed_this_run=1,
        findings_by_check={"glossary": 2},
        findings_by_severity={"major": 2},
        usage=Usage(total_tokens=1200, cost_usd=0.25),
    )
    left = LeftLine(line_id="line_2", target_language="en", text=MARKUP, reason=MARKUP)
    fields = {"status": "completed", "languages": [language], "set_aside": [left], "warnings": [MARKUP]}
    return RunReport(run_id="tonight", project_name=MARKUP, started_at=now(), **fields | changes)


@pytest.fixture
def shown(page, tmp_path):
    """The usual report, open. Any error in its console, and any request beyond the file itself, fails the test."""
    path = tmp_path / "report.html"
    path.write_bytes(render_report(report(), {"en": english(), "ar": [outcome(0, "مرحبا")]}, "ja"))
    faults = []
    page.on("pageerror", lambda error: faults.append(error))
    page.on("console", lambda message: faults.append(message.text))
    page.on("request", lambda request: request.url.startswith(path.as_uri()) or faults.append(request.url))
    page.goto(path.as_uri())
    expect(page.locator("#count")).to_have_text("1–200 of 450")
    yield page
    assert faults == []


def test_game_text_is_shown_as_text(shown):
    assert shown.locator("tr.line").nth(1).locator(".text").all_inner_texts() == [MARKUP, MARKUP]
    assert shown.locator("b, img").count() == 0
    expect(shown.locator(".card")).to_contain_text("449 of 450 lines translated. This run: $0.25, 1,200 tokens.")


def test_the_keyboard_turns_pages_and_searches_the_whole_script(shown):
    assert shown.locator("tr.line").count() == 200
    shown.keyboard.press("n")
    expect(shown.locator("#count")).to_have_text("201–400 of 450")
    shown.keyboard.press("/")
    shown.keyboard.type("LINE 44.")
    expect(shown.locator("tr.line mark")).to_have_text(["Line 44."])


def test_the_summary_leads_to_what_changed_and_from_there_to_its_neighbours(shown):
    shown.locator("dt:text('Changed') + dd a").click()
    expect(shown.locator("#count")).to_have_text("1 line")
    assert shown.locator("ins, del").all_inner_texts() == ["home", "back"]
    shown.get_by_role("link", name="line_420").click()
    expect(shown.locator("#count")).to_have_text("401–450 of 450")
    expect(shown.locator(".chosen")).to_be_in_viewport()
    shown.go_back()
    expect(shown.locator("#count")).to_have_text("1 line")


def test_filters_combine(shown):
    shown.get_by_label("Lines", exact=True).select_option("set_aside")
    expect(shown.locator("tr.line")).to_contain_text(["The model refused."])
    shown.get_by_label("Route").select_option("route_1")
    shown.get_by_role("link", name="Show all lines").click()
    expect(shown.locator("#count")).to_have_text("1–200 of 450")
    shown.get_by_label("Scene").select_option("scene 4")
    expect(shown.locator("#count")).to_have_text("50 lines")
    shown.get_by_role("link", name="glossary").click()
    expect(shown.locator("tr.line .who a")).to_have_text(["line_1"])


def test_a_count_of_findings_leads_to_as_many(shown):
    shown.get_by_role("link", name="2 major").click()
    expect(shown.locator("#count")).to_have_text("1 line, with 2 findings")


def test_the_share_reviewed_is_shown_by_language_and_scene_and_leads_to_its_lines(shown):
    expect(shown.locator(".card")).to_contain_text("Reviewed by people: 0%, 1 of 450. Flagged for review: 2.")
    expect(shown.locator("tr.scene")).to_contain_text(["1 of 100 reviewed", "0 of 100 reviewed"])
    shown.locator("a[href*='needs_review']").click()
    expect(shown.locator("tr.line .who a")).to_have_text(["line_1", "line_2"])
    shown.get_by_text("English: 0 of 5 scenes fully reviewed").click()
    shown.get_by_role("row", name="scene 4 50 0%").get_by_role("link").click()
    expect(shown.locator("#count")).to_have_text("50 lines")


def test_search_finds_all_that_a_row_shows(shown):
    for words, line in {"too formal": 1, "howdy": 1, "model refused": 2, "am back": 420}.items():
        shown.get_by_label("Search").fill(words)
        expect(shown.locator("tr.line mark")).to_have_text([words], ignore_case=True)
        expect(shown.locator("tr.line .who a")).to_have_text([f"line_{line}"])


def test_showing_all_lines_keeps_the_language(shown):
    shown.get_by_label("Language", exact=True).select_option("ar")
    shown.get_by_label("Search").fill("no such words")
    shown.get_by_role("link", name="Show all lines").click()
    expect(shown.locator("tr.line .text")).to_have_text(["台詞0", "مرحبا"])


def test_the_heading_tells_translations_from_the_script_and_accounts_for_all_cost(page):
    context = PhaseUsage(phase="context", target_language=None, request_count=1, cost_usd=0.5)
    own = PhaseUsage(phase="translate", target_language="en", request_count=1, cost_usd=0.25)
    run = report(script=ScriptChanges(total=450), token_usage=context + own, token_usage_by_phase=[context, own])
    page.set_content(render_report(run, {}, "ja").decode())
    expect(page.locator(".facts")).to_contain_text("Cost $0.75, of which $0.50 for context")
    expect(page.locator(".facts span")).to_contain_text(["Translations changed: 1", "Script: 450 lines, as before"])


def test_each_text_has_its_language_and_direction(shown):
    shown.get_by_label("Language", exact=True).select_option("ar")
    texts = shown.locator("tr.line .text")
    assert texts.evaluate_all("all => all.map(each => [each.lang, each.dir])") == [["ja", "ltr"], ["ar", "rtl"]]


def test_it_follows_the_dark_theme(shown):
    shown.emulate_media(color_scheme="dark")
    expect(shown.locator("body")).to_have_css("background-color", "rgb(21, 23, 27)")


def test_a_run_that_failed_before_it_read_the_script_still_says_why(page):
    error = RunError("The script is empty.", "Check input_path.").info
    steps = [StepReport(phase="ingest", status="failed", error=error)]
    page.set_content(render_report(report(status="failed", error=error, steps=steps, languages=[]), {}, "ja").decode())
    expect(page.get_by_label("Error")).to_contain_text("Next: Check input_path.")
    expect(page.get_by_role("row", name="ingest failed")).to_be_visible()
