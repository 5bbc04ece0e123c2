import pytest
from playwright.sync_api import expect, sync_playwright

from tests.page.browser import Visitor, launch_options

expect.set_options(timeout=15_000)  # only a failing test waits this long


# Playwright keeps an event loop running, which would stop later tests from starting their own.
@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        chromium = playwright.chromium.launch(**launch_options())
        yield chromium
        chromium.close()


@pytest.fixture
def visit(browser, server):
    """Opens the page with Playwright's context options. Any uncaught error fails the test."""
    visitors = []

    def open_page(url=server, **options):
        page = browser.new_page(**{"viewport": {"width": 1200, "height": 800}, **options})
        visitors.append(Visitor(page, url))
        return visitors[-1]

    yield open_page
    for visitor in visitors:
        visitor.page.close()
    errors = [error for visitor in visitors for error in visitor.errors]
    assert [error for error in errors if not error.startswith("Failed to load resource")] == []


@pytest.fixture
def visitor(visit):
    return visit()
