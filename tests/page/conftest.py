import pytest
from playwright.sync_api import expect

from tests.page.browser import FIREFOX, Visitor

expect.set_options(timeout=15_000)  # only a failing test waits this long

USUAL = {
    "viewport": {"width": 1200, "height": 800},
    "permissions": [] if FIREFOX else ["clipboard-read", "clipboard-write"],
}
FAILED_REQUESTS = ("Failed to load resource", "The Same Origin Policy")  # as the console says them


@pytest.fixture
def visit(browser, server):
    """Opens the page with Playwright's context options. Any uncaught error fails the test."""
    visitors = []

    def open_page(url=server, **options):
        if FIREFOX and options.get("has_touch"):
            pytest.skip("when Firefox is driven, it cannot stand in for a phone")
        context = browser.new_context(**USUAL | options)
        visitors.append(Visitor(context.new_page(), url))
        return visitors[-1]

    yield open_page
    for visitor in visitors:
        visitor.page.context.close()
    errors = [error for visitor in visitors for error in visitor.errors]
    assert [error for error in errors if not error.startswith(FAILED_REQUESTS)] == []


@pytest.fixture
def visitor(visit):
    return visit()


@pytest.fixture
def writer(visit, server):
    return visit(f"{server}/#number")


@pytest.fixture
def clerk(visit, server):
    return visit(f"{server}/#table")
