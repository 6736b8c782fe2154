"""The system's Chromium as fixtures. Import `browser` and `page`, and mark the tests `slow`."""

from contextlib import contextmanager

import pytest
from playwright.sync_api import sync_playwright

from tests.support.programs import require_program

_OFFLINE = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-domain-reliability",
    "--disable-sync",
    "--no-pings",
    "--no-proxy-server",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE localhost, EXCLUDE 127.0.0.1",
]


@contextmanager
def chromium():
    """It reaches files and this machine's own servers, and nothing else."""
    program = require_program("chromium")
    with sync_playwright() as playwright:
        launched = playwright.chromium.launch(executable_path=program, args=_OFFLINE)
        try:
            yield launched
        finally:
            launched.close()


# Playwright keeps an event loop running, which would break the async tests of other modules if it lasted longer.
@pytest.fixture(scope="module")
def browser():
    with chromium() as launched:
        yield launched


@pytest.fixture
def page(browser):
    with browser.new_context(viewport={"width": 1280, "height": 900}, locale="en-GB") as context:
        yield context.new_page()
