"""What the page asks for, and what it does when answers are late or never come."""

from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from tests.page.handwriting import image_file, written


def test_only_the_newest_drawing_waits_behind_a_slow_answer(visitor):
    held = visitor.hold("predict")
    visitor.trace(visitor.on_screen(written("3")))
    assert len(held) == 1
    visitor.page.route("**/predict", lambda route: route.continue_())
    held[0].continue_()
    visitor.settle()
    expect(visitor.prediction).to_have_text("3")
    assert visitor.called() == ["predict", "predict"]


def test_a_slow_answer_is_dropped_by_clear(visitor):
    visitor.hold("predict")
    visitor.trace(visitor.on_screen(written("7")))
    with visitor.page.expect_event("requestfailed"):
        visitor.click("Clear")
    visitor.settle()
    expect(visitor.prediction).to_be_empty()
    expect(visitor.page.get_by_role("alert")).to_have_count(0)
    assert visitor.called() == ["predict"]


def test_a_slow_answer_about_an_image_is_dropped_for_a_newer_drawing(visitor):
    visitor.hold("explain")
    with visitor.page.expect_request("**/explain*"):
        visitor.choose_file(image_file("3"))
    with visitor.page.expect_event("requestfailed") as dropped:
        visitor.write("7")
    assert urlsplit(dropped.value.url).path == "/explain"
    expect(visitor.prediction).to_have_text("7")


@pytest.mark.parametrize("how", ["draw over an image", "undo", "add a stroke"])
def test_an_answer_that_is_not_for_the_pad_does_not_look_current(visitor, how):
    if how == "draw over an image":
        visitor.choose_file(image_file("4"))
    else:
        visitor.write("4")
    expect(visitor.page.locator("#words")).to_have_text("that's a 4")
    visitor.hold("predict")
    if how == "undo":
        visitor.click("Undo")
    else:
        visitor.trace(visitor.on_screen(written("7")))
    expect(visitor.page.locator("#words")).to_have_text("looking…")
    expect(visitor.page.locator("#certainty")).to_be_empty()
    expect(visitor.page.locator(".numeral")).to_have_css("opacity", "0.3")


def test_a_stopped_server_gives_a_plain_message_and_no_old_answer(visit, start_server):
    server = start_server()
    visitor = visit(server.url)
    visitor.write("7")
    expect(visitor.prediction).to_have_text("7")
    server.process.terminate()
    server.process.wait()
    visitor.write("1", place=(0.1, 0.5))
    expect(visitor.page.get_by_role("alert")).to_contain_text("The server isn't answering")
    expect(visitor.prediction).to_be_empty()


def test_try_again_once_the_server_is_back(visitor):
    visitor.page.context.set_offline(True)
    visitor.write("7")
    expect(visitor.page.get_by_role("alert")).to_be_visible()
    visitor.page.context.set_offline(False)
    visitor.click("Try again")
    expect(visitor.prediction).to_have_text("7")
    expect(visitor.page.get_by_role("alert")).to_have_count(0)


def test_a_full_tour_stays_under_the_pages_own_path_and_logs_no_error(visit, server):
    visitor = visit("about:blank", color_scheme="dark")
    page, prefix = visitor.page, f"{server}/class/digits/"

    def strip_prefix(route):
        route.fulfill(response=route.fetch(url=route.request.url.replace(prefix, f"{server}/")))

    page.route(f"{prefix}**", strip_prefix)
    assert "default-src 'none'" in page.goto(prefix).headers["content-security-policy"]
    visitor.write("7")
    for panel in ["inside", "why", "compare"]:
        visitor.toggle(panel)
    expect(page.locator(".model-answer b").first).to_have_text("7")
    visitor.settle()
    page.get_by_role("link", name="Number").click()
    expect(page.locator("#number-view")).to_be_visible()
    visitor.choose_file(image_file("30"))
    expect(page.locator("#number-text")).to_have_text("30")

    urls = [request.url for request in visitor.requests if urlsplit(request.url).scheme != "blob"]
    assert [url for url in urls if not url.startswith(prefix)] == []
    assert page.get_by_role("link", name="API").evaluate("link => link.href") == f"{prefix}docs"
    assert visitor.errors == []
