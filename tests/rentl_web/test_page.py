import re
from concurrent.futures import ThreadPoolExecutor

import pytest
from playwright.sync_api import expect

from rentl_core.corrections.reading import read_corrections
from rentl_core.review.replacing import Search, replace_text
from rentl_core.review.selecting import Selection
from tests.rentl_core.state.test_repeats import GREETING, configure, open_shop
from tests.support.browser import chromium
from tests.support.editor import editing
from tests.support.games import DRAFT_ONLY, script

pytestmark = pytest.mark.slow
expect.set_options(timeout=30_000)

HOSTILE = "<img src=x onerror=alert(1)>灯台"


@pytest.fixture
def page(game):
    game.configure(disabled=DRAFT_ONLY, languages=("en", "ar"))
    lines = script(6)
    lines[1]["text"] = "{b}灯台{/b}へ行こう。"
    lines[5] |= {"text": HOSTILE, "speaker": HOSTILE, "scene_id": HOSTILE}
    game.write(lines)
    game.run()  # Before the browser, whose event loop would be in its way.
    with chromium() as browser:
        yield browser.new_page()


def test_a_scene_is_reviewed_from_the_keyboard_and_no_typed_text_is_lost(game, page):
    faults = []
    page.on("pageerror", faults.append)
    page.on(
        "dialog", lambda dialog: dialog.accept() if dialog.type == "beforeunload" else faults.append(dialog.message)
    )
    area, rows, keys = page.get_by_label("Translation", exact=True), page.locator(".row"), page.keyboard

    def on_disk():
        expect(page.locator("#saving")).not_to_have_text("Saving…")
        return {entry.line_id: (entry.kind, entry.text) for entry in read_corrections(game.project)}

    def type_over(text):
        keys.press("ControlOrMeta+a")
        keys.insert_text(text)

    with editing(game) as editor:
        page.goto(editor.address)
        expect(area).to_be_focused()
        expect(rows.nth(5).locator(".source")).to_have_text(HOSTILE)
        assert page.locator("img").count() == 0

        for composing in ({"isComposing": True}, {"keyCode": 229}):
            area.dispatch_event("keydown", {"key": "Enter", "ctrlKey": True, "metaKey": True, **composing})
        assert on_disk() == {}
        keys.press("ControlOrMeta+Enter")
        type_over("To the {b}lighthouse")
        keys.press("ControlOrMeta+Enter")
        expect(rows.nth(1)).to_contain_text("Not saved")
        assert list(on_disk()) == ["line_1"]
        keys.press("ControlOrMeta+,")
        keys.press("ControlOrMeta+Enter")
        expect(rows.nth(1)).to_contain_text("Corrected")
        assert on_disk()["line_2"] == ("correction", "To the {b}lighthouse{/b}")

        keys.press("Escape")
        keys.press("a")
        assert on_disk()["line_3"][0] == "approval"
        keys.press("u")
        expect(page.get_by_role("alert")).to_contain_text("Undone")
        assert "line_3" not in on_disk()

        keys.press("Enter")
        type_over("Mine, on shelf 1002.")
        with ThreadPoolExecutor() as elsewhere:
            theirs = Search("en ", "Theirs "), Selection(lines=["line_3"])
            elsewhere.submit(replace_text, game.project, "en", *theirs, by="Aiko").result()
        page.reload()
        expect(area).to_have_value("Mine, on shelf 1002.")
        expect(page.locator(".conflict")).to_contain_text("by Aiko")
        page.get_by_role("button", name="Save mine").click()
        assert on_disk()["line_3"] == ("correction", "Mine, on shelf 1002.")

        page.get_by_label("Show", exact=True).select_option("unreviewed")
        page.locator("#q").fill("1004")
        expect(rows).to_have_count(1)
        page.get_by_label("Language").select_option("ar")
        expect(area).to_have_attribute("dir", "rtl")
        expect(rows).to_have_count(1)

    type_over("مرحبا 1004")
    keys.press("ControlOrMeta+Enter")
    expect(rows).to_contain_text("does not answer")
    expect(area).to_have_value("مرحبا 1004")
    assert faults == []


def test_repeats_a_suggestion_and_a_replacement_in_an_rpg(game):
    configure(game)
    for number in (1, 2, 3):
        open_shop(game, number)
    game.run()
    with editing(game) as editor, chromium() as browser:
        page = browser.new_page()
        area, rows, keys = page.get_by_label("Translation", exact=True), page.locator(".row"), page.keyboard
        page.goto(f"{editor.address}?q={GREETING}")
        machine = area.input_value()
        area.fill("Welcome, traveller. What are you looking for on this fine morning?")
        expect(page.locator(".window > *")).to_have_count(2)
        keys.press("ControlOrMeta+Shift+Enter")
        expect(page.get_by_role("button", name="Approve all 2")).to_be_visible()

        area.fill("Typed over.")
        keys.press("ControlOrMeta+k")
        keys.type("shorter")
        keys.press("Enter")
        page.get_by_role("button", name="Accept").click()
        expect(area).to_have_value(machine)
        area.fill("Welcome back.")
        keys.press("ControlOrMeta+Enter")
        expect(rows.nth(2).locator("textarea")).to_have_value("Welcome back.")

        page.get_by_role("button", name="Replace").click()
        page.get_by_label("Find", exact=True).fill("Welcome")
        page.get_by_label("Replace with").fill("Come")
        page.get_by_role("button", name="Replace in 3 lines").wait_for()
        page.locator("#preview input").last.uncheck()
        page.get_by_role("button", name="Replace in 2 lines").click()
        expect(page.get_by_role("alert")).to_contain_text("Replaced in 2 lines")
    assert [entry.text[:5] for entry in read_corrections(game.project)] == ["Come,", "Come ", "Welco"]


def test_tags_in_right_to_left_text_read_left_to_right_and_are_saved_without_marks(game, page):
    area, keys = page.get_by_label("Translation", exact=True), page.keyboard
    lefts = """token => [...token.textContent].map((_, at) => {
        const range = new Range();
        range.setStart(token.firstChild, at), range.setEnd(token.firstChild, at + 1);
        return range.getBoundingClientRect().left;
    })"""
    with editing(game) as editor:
        page.goto(f"{editor.address}?language=ar&line=line_2")
        expect(area).to_be_focused()
        keys.press("ControlOrMeta+a")
        keys.press("ControlOrMeta+,")  # Selected tags are about to be replaced, so they count as missing.
        expect(page.locator(".typing .token")).to_have_text(["{b}"])
        keys.press("ControlOrMeta+a")
        keys.insert_text("إلى ")
        keys.press("ControlOrMeta+,")
        keys.insert_text("المنارة")
        keys.type("{/b}")
        expect(area).to_have_value(re.compile("{/b}\u2063\u2069$"))
        drawn = page.locator(".typing .token").last.evaluate(lefts)
        assert drawn == sorted(drawn)

        keys.press("Backspace")
        expect(page.locator(".typing .token")).to_have_text(["{b}"])
        keys.press("ControlOrMeta+z")
        expect(page.locator(".typing .token")).to_have_count(2)
        keys.press("End")
        keys.press("ArrowRight")
        keys.insert_text(" \u2066A\u2069")
        keys.press("ControlOrMeta+Enter")
        expect(page.locator(".row").nth(1)).to_contain_text("Corrected")
    assert [entry.text for entry in read_corrections(game.project)] == ["إلى {b}المنارة \u2066A\u2069{/b}"]
