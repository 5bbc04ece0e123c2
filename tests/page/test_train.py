import re
import shlex
import shutil

import numpy as np
from playwright.sync_api import expect

from digitpad.models import weights
from digitpad.system.assets import SHIPPED
from harness import running_server
from tests.page.browser import PHONE

PATIENCE = 120_000  # ms, for a run on a busy machine
NOTE_CURVE_LENGTHS = """() => {
    const stage = document.querySelector("#stage");
    window.lengths = [];
    new MutationObserver(() => {
        const curve = stage.querySelector("#loss-chart .chosen polyline.validation");
        if (stage.dataset.state === "training") lengths.push(curve.points.length);
    }).observe(stage.querySelector("#loss-chart svg"), { childList: true });
}"""


def wait_for_state(page, state):
    expect(page.locator("#stage")).to_have_attribute("data-state", state, timeout=PATIENCE)


def test_quick_is_trained_on_the_page_and_outlasts_the_server(visit, cli, tmp_path):
    models = tmp_path / "models"
    with running_server("--models", models) as server:
        learner = visit(f"{server.url}/#train")
        page = learner.page
        page.get_by_label("Name for the model").fill("mine")
        page.get_by_label("Seed").fill("5")
        command = page.locator("#command code")
        expect(command).to_have_text("digitpad train --recipe quick --seed 5 --out mine.npz")
        words = shlex.split(command.text_content())[1:]
        page.evaluate(NOTE_CURVE_LENGTHS)
        learner.click("Train")
        wait_for_state(page, "finished")
        lengths = page.evaluate("lengths")
        assert lengths == sorted(lengths)
        assert len(set(lengths)) > 3
        expect(page.locator("#run-state")).to_contain_text(re.compile(r"9[89]\.\d\d% of 10,000"))

        learner.write("3")
        expect(page.locator("#guessed-digit")).to_have_text("3")
        learnt = learner.pixels("#first-layer canvas")
        page.get_by_label("Moment of training").press("Home")
        expect(page.locator("#replay output")).to_have_text("random weights")
        expect(page.locator("#guess .highest .share")).to_have_text(re.compile(r"^1\d%$"))
        assert not np.array_equal(learner.pixels("#first-layer canvas"), learnt)

        learner.click("Use in the Digit view")
        learner.write("7")
        expect(page.locator("#certainty")).to_contain_text("model mine")
        expect(learner.prediction).to_have_text("7")

    with running_server("--models", models, "--workers", 2) as server:
        learner = visit(f"{server.url}/#train")
        page = learner.page
        expect(page.locator("#run-title")).to_have_text("mine")
        page.get_by_role("button", name=re.compile("^4 read as 4")).press("Enter")
        expect(page.locator("#behind canvas")).to_have_count(40)
        page.keyboard.press("ArrowLeft")
        expect(page.locator("#behind h3")).to_have_text("4 read as 3")
        with page.expect_download() as download:
            page.get_by_role("link", name="Download").click()
        assert download.value.suggested_filename == "mine.npz"
        from_page = weights.load(download.value.path()).network.parameters

        page.get_by_role("link", name="Digit", exact=True).click()
        learner.toggle("inside")
        page.locator("#inside .model-choice").select_option("mine")
        learner.write("4")
        expect(page.locator("#certainty")).to_contain_text("model mine")
        expect(learner.prediction).to_have_text("4")

    cli(*words, cwd=tmp_path)
    from_command = weights.load(tmp_path / "mine.npz").network.parameters
    assert all(np.array_equal(*pair) for pair in zip(from_page, from_command, strict=True))


def test_the_shape_and_the_command_follow_the_form(visit, server):
    learner = visit(f"{server}/#train")
    page = learner.page
    size, command = page.locator("#shape figcaption"), page.locator("#command code")
    page.get_by_label("shallow").check()
    expect(size).to_contain_text(f"{785 * 25 + 26 * 10:,} weights")
    learner.click("+ Dense layer")
    page.keyboard.press("ControlOrMeta+A")
    page.keyboard.type("12")
    page.get_by_label("Optimiser").select_option("adam")
    expect(size).to_contain_text(f"{785 * 25 + 26 * 12 + 13 * 10:,} weights")
    expect(command).to_contain_text("--recipe shallow --hidden 25,12 --optimiser adam")
    expect(page.get_by_label("Learning rate")).to_have_value("0.003")

    learner.click("+ Convolution")
    page.get_by_label("size of convolution layer 1").fill("28")
    page.get_by_label("pool of convolution layer 1").check()
    expect(page.locator("#design-trouble")).to_contain_text("too few")
    learner.click("Remove convolution layer 1")
    page.get_by_label("neurons of dense layer 1").fill("8000")
    expect(page.locator("#design-trouble")).to_contain_text("limit of 5,000,000 weights")
    learner.click("Back to the recipe")
    expect(command).to_have_text("digitpad train --recipe shallow --out shallow-1.npz")
    expect(page.locator("#design-trouble")).to_be_hidden()


def test_on_a_phone_a_run_is_stopped_and_a_model_goes_only_when_asked(
    visit, start_server, tmp_path
):
    kept = shutil.copy(SHIPPED["shallow"], tmp_path / "kept.npz")
    learner = visit(f"{start_server('--models', tmp_path).url}/#train", **PHONE)
    page = learner.page
    page.get_by_label("sigmoid", exact=True).check()
    page.get_by_label("Name for the model").fill("kept")
    learner.settle()
    learner.click("Train")
    expect(page.locator("#design-trouble")).to_contain_text("already a model called “kept”")
    learner.click("Replace it")
    wait_for_state(page, "training")
    expect(page.locator("#stop")).to_be_in_viewport()
    learner.click("Stop")
    expect(page.locator("#run-state")).to_contain_text("Stopped")
    assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["viewport"]["width"]

    page.locator("#runs button").last.click()
    learner.click("Delete")
    assert kept.read_bytes() == SHIPPED["shallow"].read_bytes()
    learner.click("Delete for good?")
    expect(page.locator("#runs button")).to_have_count(1)
    assert not kept.exists()


def test_a_lesson_charts_both_of_its_runs_and_saves_neither(visit, start_server, tmp_path):
    learner = visit(f"{start_server('--models', tmp_path).url}/#train")
    learner.click("Too high a rate")
    outcomes = learner.page.locator("#lesson li")
    expect(outcomes).to_have_count(2, timeout=PATIENCE)
    too_high, right = (re.search(r"(\d+)%", text) for text in outcomes.all_text_contents())
    assert int(right[1]) > 90
    assert not too_high or int(too_high[1]) < 80  # it may also diverge
    expect(learner.page.locator("#accuracy-chart .curves")).to_have_count(2)
    assert not list(tmp_path.glob("*.npz"))


def test_where_training_is_off_the_view_says_why(visit, start_server):
    visitor = visit(start_server("--no-training").url)
    assert not [request for request in visitor.requests if "studio" in request.url]
    visitor.page.get_by_role("link", name="Train").click()
    expect(visitor.view.get_by_role("alert")).to_contain_text("DIGITPAD_TRAINING=1")
    expect(visitor.page.locator("#train")).to_be_hidden()


def test_with_the_server_away_the_view_says_so(visitor):
    visitor.page.context.set_offline(True)
    visitor.page.get_by_role("link", name="Train").click()
    expect(visitor.view.get_by_role("alert")).to_contain_text("The server isn't answering")
