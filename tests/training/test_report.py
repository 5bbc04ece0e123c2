import re
from dataclasses import replace

import numpy as np
import pytest

from digitpad.models import weights
from digitpad.models.model import Model
from digitpad.system.assets import SHIPPED
from digitpad.training.report import write_report
from digitpad.training.scores import Evaluation, evaluate


@pytest.fixture
def report(tmp_path):
    def write(model, evaluation, name="mine"):
        write_report(tmp_path / "report.html", name, model, evaluation)
        return (tmp_path / "report.html").read_text(encoding="utf-8")

    return write


def section(page, name):
    return re.search(rf'<section id="{name}">(.*?)</section>', page, re.DOTALL)[1]


@pytest.mark.parametrize("name", ["best", "quick", "sigmoid", "shallow"])
def test_a_report_is_whole_and_loads_nothing(report, few, name):
    model = weights.load(SHIPPED[name])
    evaluation = evaluate(model, few[:300])
    page = report(model, evaluation)
    assert f"{evaluation.accuracy:.2%}" in page
    assert section(page, "curves").count("<img") == 2
    assert section(page, "samples").count("<img") == 120
    assert section(page, "weights").count("<img") == min(48, len(model.network.parameters[0]))
    cells = re.findall(r">(\d+)</td>", section(page, "confusion"))
    assert list(map(int, cells)) == evaluation.confusion.ravel().tolist()
    assert set(re.findall(r'(?:src|href)="(.{11})', page)) == {"data:image/"}
    assert "<script" not in page


def test_an_early_stopped_report_says_what_ran_and_what_was_kept(report, few):
    accuracies = [0.5, 0.6, 0.7, 0.8, 0.9, 0.9, 0.8, 0.7]
    history = [{"epoch": n, "validation_accuracy": a} for n, a in enumerate(accuracies, 1)]
    recipe = {"epochs": 30, "early_stopping": 3}
    model = replace(weights.load(SHIPPED["shallow"]), recipe=recipe, history=history)
    assert "<dd>8 run, epoch 5 kept</dd>" in report(model, evaluate(model, few[:9]))


def test_mistakes_come_most_confident_first_and_may_be_non_digits(report, few):
    data = replace(few[:4], labels=np.uint8([1, 2, 10, 4]))
    evaluation = Evaluation(data, np.array([7, 2, 3, 10]), np.array([0.6, 1, 0.9, 0.7]))
    page = report(weights.load(SHIPPED["quick"]), evaluation)
    assert re.findall("<b>(.*?)</b>", page) == ["none as 3", "4 as none", "1 as 7"]
    assert "none" in section(page, "scores")


@pytest.mark.parametrize(
    ("history", "curves"), [([], 0), ([{"epoch": 1, "training_loss": 1}], 2), ([{}], 2)]
)
def test_a_report_needs_no_history_validation_or_mistakes(report, few, history, curves):
    model = Model(weights.load(SHIPPED["shallow"]).network, history=history)
    page = report(model, Evaluation(few[:2], few.labels[:2], np.ones(2)), name="<i>mine")
    assert section(page, "curves").count("<img") == curves
    assert "no mistakes" in section(page, "mistakes")
    assert "<i>" not in page
