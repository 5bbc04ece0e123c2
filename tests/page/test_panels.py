import re

import numpy as np
import pytest
from playwright.sync_api import expect

from tests.page.browser import chromium_only
from tests.page.handwriting import image_file

PANELS = ["inside", "why", "compare"]


def model_row(visitor, name):
    return visitor.page.locator(f"#models tbody tr:has(th b:text-is('{name}'))")


def choose_model(visitor, name):
    visitor.page.locator("#inside select").select_option(name)
    expect(visitor.page.locator("#certainty")).to_contain_text(f"model {name}")


def test_closed_panels_cost_no_requests(visitor):
    assert visitor.called() == []
    visitor.write("7")
    assert set(visitor.called()) <= {"predict", "read"}
    for panel in PANELS:
        visitor.toggle(panel)
    expect(visitor.page.locator(".model-answer b").first).to_be_visible()
    for panel in PANELS:
        visitor.toggle(panel)
    visitor.click("Clear")
    visitor.requests.clear()
    visitor.write("7")
    assert set(visitor.called()) <= {"predict", "read"}
    assert not any("model=" in request.url for request in visitor.requests)


def test_inside_follows_the_drawing_through_every_layer(visitor):
    layers = visitor.page.locator("#layers li")
    visitor.toggle("inside")
    visitor.write("7")
    explained = [request for request in visitor.requests if "/explain" in request.url][-1]
    kinds = [layer["kind"] for layer in explained.response().json()["layers"]]
    expect(layers).to_have_class(["input", *kinds])
    expect(layers.locator(".lit")).to_have_text("7")
    seven = visitor.pixels(".convolution canvas")
    visitor.click("Clear")
    expect(layers.first).to_be_hidden()
    visitor.write("0")
    expect(layers.locator(".lit")).to_have_text("0")
    assert not np.array_equal(visitor.pixels(".convolution canvas"), seven)


def test_inside_a_dense_model(visitor):
    visitor.choose_file(image_file("3"))
    visitor.toggle("inside")
    choose_model(visitor, "sigmoid")
    expect(visitor.page.locator("#layers li")).to_have_class(["input", "dense", "output"])
    expect(visitor.page.locator("#layers .dense")).to_contain_text("100 units")
    expect(visitor.page.locator("#why select")).to_have_value("sigmoid")
    assert visitor.pixels(".dense canvas").max() == 255


def test_why_paints_for_and_against_for_the_answer_or_a_chosen_digit(visitor):
    first = visitor.page.locator("#evidence-first b")
    second = visitor.page.locator("#evidence-second b")
    visitor.write("3")
    with visitor.page.expect_response("**/explain?digit=8") as explained:
        visitor.page.locator("#bars .bar").nth(8).click()
    expect(first).to_have_text("8")
    expect(second).to_have_text("3")
    evidence = np.array(explained.value.json()["evidence"])
    red, green, _ = np.moveaxis(visitor.pixels("#evidence-first canvas"), 2, 0)
    strong = np.abs(evidence) > 0.5
    assert strong.any()
    assert np.array_equal((green > red)[strong], evidence[strong] > 0)

    visitor.page.keyboard.press("8")
    expect(first).to_have_text("3")
    expect(visitor.page.locator("#evidence-second")).to_contain_text("the runner-up")
    visitor.page.locator("#why-digits").get_by_text("5").click()
    expect(first).to_have_text("5")


def test_compare_lists_every_model_with_its_score_and_answer(visitor):
    visitor.write("0")
    with visitor.page.expect_response("**/models") as listing:
        visitor.toggle("compare")
    cards = [card for card in listing.value.json()["models"] if card["task"] == "digit"]
    names = [card["name"] for card in cards]
    assert "numbers" not in names
    expect(visitor.page.locator("#inside option")).to_have_text(names)
    expect(visitor.page.locator(".model-answer b")).to_have_text(["0"] * len(cards))
    for card in cards:
        score = card["scores"].get("mnist_test") or card["scores"]["validation"]
        expect(model_row(visitor, card["name"])).to_contain_text(f"{100 * score:.2f}%")
    visitor.click("Clear")
    expect(visitor.page.locator(".model-answer b")).to_have_count(0)


def test_normalising_off_posts_the_whole_pad_until_compare_closes(visitor):
    visitor.write("7", size=0.3, place=(0.1, 0.1))
    visitor.toggle("compare")
    with visitor.page.expect_request("**/predict?model=shallow&normalize=false"):
        visitor.page.get_by_role("switch").uncheck()
    pixels = visitor.last_posted()
    assert pixels[:14, :14].sum() == pixels.sum() > 0
    visitor.toggle("compare")
    expect(visitor.page.locator("#certainty")).not_to_contain_text("not normalised")
    expect(visitor.prediction).to_have_text("7")


def test_a_model_of_ones_own_appears_in_every_panel(visit, start_server, custom_weights):
    visitor = visit(start_server("--weights", str(custom_weights)).url)
    visitor.write("0")
    for panel in PANELS:
        visitor.toggle(panel)
    expect(visitor.page.locator("#inside select")).to_have_value("mine")
    expect(visitor.page.locator("#layers .dense .aside")).to_have_text(["64 units", "32 units"])
    expect(visitor.page.locator("#evidence")).to_be_visible()
    expect(model_row(visitor, "mine").locator(".model-answer b")).to_be_visible()
    expect(model_row(visitor, "mine").locator("th")).to_contain_text(re.compile("64.*32"))
    choose_model(visitor, "quick")
    expect(visitor.page.locator("#layers .convolution").first).to_be_visible()


@chromium_only("a request cannot be passed on with its body")
def test_an_open_tab_follows_a_restart_with_other_weights(
    visit, server, start_server, custom_weights
):
    visitor = visit()
    menu = visitor.page.locator("#inside select")
    visitor.toggle("inside")
    expect(menu).to_have_value("best")
    restarted = start_server("--weights", str(custom_weights)).url

    def reach_restarted(route):
        route.fulfill(response=route.fetch(url=route.request.url.replace(server, restarted)))

    visitor.page.route("**/*", reach_restarted)
    visitor.write("1")
    expect(menu).to_have_value("mine")

    choose_model(visitor, "best")
    menu.select_option("mine")
    visitor.settle()
    visitor.page.unroute_all(behavior="wait")
    visitor.write("7")
    expect(menu).to_have_value("best")


def test_one_failed_request_leaves_the_rest_of_compare_and_says_so(visitor):
    visitor.write("0")
    visitor.page.route("**/predict?model=shallow", lambda route: route.abort())
    visitor.toggle("compare")
    expect(model_row(visitor, "shallow")).to_contain_text("no answer")
    expect(model_row(visitor, "quick").locator(".model-answer b")).to_have_text("0")
    expect(visitor.page.locator("#compare").get_by_role("alert")).to_contain_text("isn't answering")
    visitor.page.unroute_all()
    visitor.click("Try again")
    expect(model_row(visitor, "shallow").locator(".model-answer b")).to_have_text("0")


def test_clear_leaves_an_open_panel_where_it_is(visitor):
    visitor.write("7")
    visitor.toggle("inside")
    visitor.toggle("why")
    expect(visitor.page.locator("#evidence")).to_be_visible()
    visitor.page.locator("#evidence").scroll_into_view_if_needed()
    before = visitor.page.locator("#why").bounding_box()
    visitor.page.keyboard.press("c")
    expect(visitor.page.locator("#evidence")).to_be_hidden()
    assert visitor.page.locator("#why").bounding_box() == pytest.approx(before, abs=1)


def test_keys_work_after_the_model_menu(visitor):
    visitor.write("7")
    visitor.toggle("inside")
    visitor.page.locator("#inside select").focus()
    choose_model(visitor, "quick")
    visitor.page.keyboard.press("c")
    expect(visitor.ink).to_have_count(0)


def test_the_bars_inside_and_the_words_give_one_figure(visitor):
    page, bars = visitor.page, visitor.page.locator("#bars .bar:visible")
    visitor.toggle("inside")
    visitor.write("X")
    expect(page.locator("#bars .highest .label")).to_have_text("none")
    expect(page.locator("#layers .lit")).to_have_text("none")
    shares = "cells => cells.map(cell => Number(cell.style.getPropertyValue('--share')))"
    assert bars.evaluate_all(shares) == page.locator(".outputs button").evaluate_all(shares)
    assert sum(bars.evaluate_all(shares)) == pytest.approx(1, abs=1e-3)
    visitor.click("Clear")
    visitor.write("1")
    share = page.locator("#bars .highest .share").text_content()
    expect(page.locator("#certainty")).to_have_text(f"{share} sure")
    choose_model(visitor, "quick")
    expect(bars).to_have_count(10)


def test_a_chosen_neuron_shows_arithmetic_that_adds_up(visitor):
    page, card = visitor.page, visitor.page.locator(".neuron")

    def figures(rows):
        texts = card.locator(f"{rows} td").all_text_contents()
        return [float(text.replace("\N{MINUS SIGN}", "-")) for text in texts]

    visitor.toggle("inside")
    visitor.write("7")
    sheet = page.locator("#layers .picker").first
    sheet.press("Enter")
    expect(card).to_contain_text("25 inputs")
    assert sum(figures(".term")) == pytest.approx(figures(".sum")[0], abs=0.005)
    assert figures(".stage")[-1] == figures(".sum")[0] > 0

    strongest, marker = card.locator("h4").text_content(), sheet.locator(".marker").bounding_box()
    sheet.press("ArrowRight")
    expect(card.locator("h4")).not_to_have_text(strongest)
    page.mouse.click(marker["x"] + marker["width"] / 2, marker["y"] + marker["height"] / 2)
    expect(card.locator("h4")).to_have_text(strongest)

    page.locator(".outputs button").nth(7).click()
    expect(card.locator("td").last).to_have_text(page.locator(".highest .share").text_content())
    visitor.click("Clear")
    visitor.write("0")
    expect(card.locator("td").last).to_have_text("0%")
    choose_model(visitor, "sigmoid")
    expect(card).to_have_count(0)
