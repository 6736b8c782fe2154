"""The system's Chromium as fixtures. Import `browser` and `page`, and mark the tests `slow`."""

import pytest

from benchmarks.browser import offline_chromium
from tests.support.programs import require_program


def chromium():
    require_program("chromium")
    return offline_chromium()


# Playwright keeps an event loop running, which would break the async tests of other modules if it lasted longer.
@pytest.fixture(scope="module")
def browser():
    with chromium() as launched:
        yield launched


@pytest.fixture
def page(browser):
    with browser.new_context(viewport={"width": 1280, "height": 900}, locale="en-GB") as context:
        yield context.new_page()
