import pytest
from playwright.sync_api import expect

from tests.page.browser import Visitor

expect.set_options(timeout=15_000)  # only a failing test waits this long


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
