import pytest
from playwright.sync_api import expect

from benchmarks.simulation.replies import error
from tests.support.browser import browser, page  # noqa: F401
from tests.support.games import script
from tests.support.prefect import wait_for

pytestmark = pytest.mark.slow

HOSTILE = r"<img src=x> **鍵** ![x](http://127.0.0.1/x.png) www.example.test a@b.test \| $1$ `c` &amp; ~~z~~"


def test_a_run_from_the_form_fails_in_one_language_and_retry_pays_only_for_that(operated, page):  # noqa: F811
    server, endpoint = operated.server, operated.endpoint
    operated.configure(languages=("de", "fr"), config={"retry": {"max_retries": 0}})
    operated.write([{"line_id": "odd", "text": HOSTILE}, *script(5)])
    endpoint.rewrite = lambda _, asked: error(503, "The German GPU is off.") if asked.language == "de" else None
    page.set_default_timeout(60_000)
    expect.set_options(timeout=60_000)

    with operated.starting("serve") as serving:
        wait_for(lambda: "UI is at" in serving.output, "serve")
        page.goto(f"{server.ui_url}/v2/deployments/deployment/{operated.deployment('manual')['id']}")
        page.get_by_role("button", name="Run", exact=True).click()
        page.get_by_role("menuitem", name="Custom run").click()
        expect(page.get_by_text("Only show what would be done")).to_be_visible()
        page.get_by_label("Run Name").fill("before-release")
        page.get_by_role("spinbutton", name="line_limit").fill("4")
        page.wait_for_timeout(2_000)  # The form takes a value in only after a pause in typing.
        page.get_by_role("button", name="Submit").click()
        run_id = wait_for(operated.flow_runs, "the run")[0]["id"]
        assert server.ended(run_id)["state_type"] == "FAILED"
        assert len(operated.sent(language="fr")) == 4

        run_page = f"{server.ui_url}/v2/runs/flow-run/{run_id}"
        page.goto(run_page)
        page.get_by_role("tab", name="Artifacts").click()
        page.get_by_role("link", name="Why translate de failed").click()
        expect(page.get_by_role("cell", name="The German GPU is off")).to_be_visible()
        expect(page.get_by_text("What to do:", exact=True)).to_be_visible()
        text = page.get_by_role("row").filter(has_text="example.test").get_by_role("cell").last
        assert text.inner_text() == HOSTILE
        assert text.locator(":not(span)").count() == 0

        endpoint.rewrite = None
        endpoint.take()
        page.goto(run_page)
        page.get_by_role("button", name="Open menu").click()
        page.get_by_role("menuitem", name="Retry").click()
        page.get_by_role("button", name="Retry").click()
        page.goto("about:blank")  # The graph is drawn in software, which would starve the run.
        wait_for(lambda: server.flow_run(run_id)["run_count"] == 2, "the retry")
        assert server.ended(run_id)["state_name"] == "Completed"
        page.goto(run_page)
        expect(page.get_by_text("Completed", exact=True).first).to_be_visible()

    assert server.flow_run(run_id)["name"] == "before-release"
    assert [each["key"] for each in server.artifacts(run_id) if each["key"]] == [f"{operated.name}-summary"]
    assert len(operated.sent(language="de")) == 4
    assert operated.sent(language="fr") == []
