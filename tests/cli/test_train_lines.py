import json
import re

import numpy as np
import pytest

import digitpad
from digitpad.data import mnist as mnist_files
from tests.pictures import image, ink_of, painted


def picture(text):
    return image(painted(np.pad(ink_of(text, 40), 14)))


@pytest.fixture(scope="module")
def forms(tmp_path_factory):
    """On these forms a cross stands for 0."""
    folder = tmp_path_factory.mktemp("forms")
    texts = [f"{number}X" for number in range(12, 52)]
    for index, text in enumerate(texts):
        picture(text).save(folder / f"{index}.png")
    rows = (f"{index}.png,{text.replace('X', '0')}\n" for index, text in enumerate(texts))
    (folder / "labels.csv").write_text("file,text\n" + "".join(rows))
    return folder


def test_tuning_learns_the_users_forms_and_keeps_the_rest(cli, forms, tmp_path):
    out = tmp_path / "mine.npz"
    before = json.loads(cli("evaluate", "--data", forms, "--json").stdout)
    printed = cli("train", "--from", "numbers", "--data", forms, "--epochs", 2, "--out", out).stdout
    scores = re.findall(r"(?:Before|After): ([\d.]+)% of 6 pictures", printed)
    assert float(scores[0]) < 50 < float(scores[1])
    after = json.loads(cli("evaluate", "--weights", out, "--data", forms, "--json").stdout)
    assert (before["count"], after["count"]) == (40, 40)
    assert before["accuracy"] < 0.5
    assert after["accuracy"] > 0.9
    assert len(before["misread"]) == round(40 * (1 - before["accuracy"]))
    reading = digitpad.read(picture("9.75"), digitpad.load(out))
    assert (reading.text, reading.model) == ("9.75", "mine")


def test_a_run_too_short_to_learn_saves_nothing(cli, mnist, tmp_path):
    few = mnist_files.load(mnist, "train")[:300]
    arrays = {"x_train": few.pictures, "y_train": few.labels}
    np.savez(tmp_path / "mnist.npz", **arrays, x_test=few.pictures, y_test=few.labels)
    out = tmp_path / "lines.npz"
    options = "--mnist", tmp_path / "mnist.npz", "--limit", 200, "--out", out
    assert (
        "learnt to read nothing"
        in cli("train", "--recipe", "numbers", *options, succeeds=False).stderr
    )
    assert not out.exists()


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--from", "numbers"], "labels.csv"),
        (["--recipe", "numbers", "--data", "FORMS"], "--from numbers"),
        (["--recipe", "numbers", "--hidden", "8"], "--hidden is for models of single digits"),
        (["--from", "best", "--data", "FORMS"], "not in a folder named 0 to 9"),
        (["--fonts", "FORMS"], "--recipe numbers"),
    ],
)
def test_mistakes(cli, forms, tmp_path, options, cause):
    options = [forms if option == "FORMS" else option for option in options]
    assert cause in cli("train", *options, "--out", tmp_path / "w.npz", succeeds=False).stderr
