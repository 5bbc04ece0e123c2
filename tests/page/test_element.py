"""<digit-pad> in the manual's own example, served from another origin."""

import re
import sys
from pathlib import Path

import pytest
from playwright.sync_api import expect

from harness import free_port, running, running_server
from tests.page.handwriting import written

MANUAL = Path(__file__).parents[2] / "docs" / "element.md"
HOSTILE = "<style>:root { --ink: white; --pen: 0 } div, svg, .pad { display: none }</style>"


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder, port = tmp_path_factory.mktemp("site"), free_port()
    example = re.search(r"```html\n(.*?)```", MANUAL.read_text(), re.DOTALL)[1]
    assert len(example.splitlines()) <= 10
    files = [sys.executable, "-m", "http.server", "-b", "127.0.0.1", "-d", folder, port]
    with (
        running(files, port) as other,
        running_server("--cors-origin", other.url) as ours,
    ):
        page = example.replace("http://127.0.0.1:8000", ours.url)
        (folder / "index.html").write_text(page + HOSTILE)
        yield other.url


def test_the_example_reads_a_digit_and_clears(visit, site):
    visitor = visit(site)
    output = visitor.page.locator("output")
    visitor.write("7")
    expect(output).to_have_text("7 (ok)")
    expect(visitor.ink).to_have_css("stroke", "rgb(29, 47, 134)")
    assert visitor.pad.bounding_box() == visitor.page.locator("digit-pad").bounding_box()
    visitor.click("Clear")
    expect(output).to_have_text("blank")
    element = visitor.page.locator("digit-pad")
    element.evaluate("pad => { pad.undo(); pad.setAttribute('model', 'quick') }")
    visitor.page.wait_for_function("document.querySelector('digit-pad').answer?.model == 'quick'")
    assert element.evaluate("pad => pad.strokes.length") == 1

    visitor.page.context.set_offline(True)
    visitor.trace(visitor.on_screen(written("1"), place=(0.1, 0.5)))
    expect(visitor.page.get_by_role("alert")).to_contain_text("isn't answering")
    expect(output).to_contain_text("isn't answering")
    assert element.evaluate("pad => pad.answer") is None
