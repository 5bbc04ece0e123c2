import json
import re
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import httpx
import pytest

from digitpad.digits.forward import logits_of
from digitpad.models import weights
from digitpad.models.cards import describe
from digitpad.models.model import DIGIT
from digitpad.system.assets import ROOT, SHIPPED
from harness import DIGITPAD

OUT = Path("mine.npz")
EARLIER = SHIPPED["shallow"].read_bytes()


@pytest.fixture
def train(cli, small_mnist):
    return lambda words, **options: cli(
        "train", "--mnist", small_mnist, "--out", OUT, *words.split(), **options
    )


def test_a_fresh_quick_model_scores_the_same_served_as_evaluated(cli, mnist_test, start_server):
    trained = cli("train", "--out", OUT)
    figures = json.loads(cli("evaluate", "--weights", OUT, "--json").stdout)
    assert figures["count"] == 10_000
    assert figures["accuracy"] > 0.987
    assert f"MNIST test accuracy: {figures['accuracy']:.2%}" in trained.stdout
    assert trained.stderr.startswith("Source: MNIST train, 60,000 images")
    assert "training accuracy" in trained.stderr and "validation accuracy" in trained.stderr

    url, digits = start_server("--weights", OUT).url, []
    for block in mnist_test.pictures.reshape(10, 1000, 784):
        items = [{"pixels": pixels} for pixels in block.tolist()]
        response = httpx.post(f"{url}/predict/batch", json={"items": items}, timeout=120)
        digits += [result["digit"] for result in response.json()["results"]]
    assert (mnist_test.labels == digits).mean() == pytest.approx(figures["accuracy"], abs=0.0015)


def test_best_trains_on_mnist_alone(train):
    train("--recipe best --limit 600 --epochs 1 --batch-size 32")
    model = weights.load(OUT)
    assert (len(model.network.layers[-1].bias), model.recipe["training_images"]) == (11, 600)


def test_every_override_reaches_the_saved_model(train):
    changes = {
        **{"activation": "sigmoid", "loss": "quadratic", "optimiser": "adam", "rate": 0.005},
        **{"batch_size": 10, "epochs": 15, "l2": 0.001, "dropout": 0.1, "early_stopping": 15},
        **{"limit": 800, "schedule": "cosine", "seed": 5},
    }
    flags = " ".join(f"--{name.replace('_', '-')} {value}" for name, value in changes.items())
    train(f"--hidden 64,32 --dense-only --augment {flags} --report report.html")
    model = weights.load(OUT)
    assert model.recipe.items() >= (changes | {"augment": True, "training_images": 800}).items()
    assert describe(model.network, DIGIT) == "28x28, dense 64, dense 32, dense 10"
    assert model.history[-1]["epoch"] == 15
    assert "dense 64, dense 32" in Path("report.html").read_text(encoding="utf-8")


def test_another_optimiser_brings_its_own_rate(train):
    train("--recipe sigmoid --optimiser adam --epochs 3 --hidden none")
    assert weights.load(OUT).scores["test"] > 0.7


def test_the_default_recipe_still_learns_from_tiny_batches(train):
    train("--batch-size 1")
    assert weights.load(OUT).scores["test"] > 0.7


def test_a_score_is_called_mnist_only_on_mnist(train):
    result = train("--convolutions 8@5/2,pool --activation tanh --epochs 5")
    assert "MNIST" not in result.stdout + result.stderr
    model = weights.load(OUT)
    assert model.scores.keys() == {"validation", "test"}
    assert describe(model.network, DIGIT) == "28x28, conv 8@5x5, pool, dense 96, dense 10"


def test_data_folders_train_alone_and_none_adds_a_class(cli, labelled):
    result = cli("train", "--data", labelled, "--out", OUT, "--dense-only")
    assert "MNIST" not in result.stderr
    assert len(weights.load(OUT).network.layers[-1].bias) == 11
    figures = json.loads(cli("evaluate", "--weights", OUT, "--data", labelled, "--json").stdout)
    assert figures["count"] == 230
    assert figures["accuracy"] > 0.85
    assert figures["per_digit"]["none"]["recall"] > 0.8


def test_fine_tuning_starts_from_the_given_weights(cli, labelled, mnist_test):
    result = cli("train", "--from", "quick", "--data", labelled, "--out", OUT)
    assert len((result.stderr + result.stdout).splitlines()) < 16
    own = re.search(
        r"Your images, all trained on \(230\): (.*)% before, (.*)% after", result.stdout
    )
    assert float(own[1]) < 88 < 97 < float(own[2])  # 30 are frames, a class that it lacked
    assert re.search(r"MNIST test \(10,000\): .*% before, .*% after", result.stdout)
    before, after = weights.load(SHIPPED["quick"]).network, weights.load(OUT).network
    assert 0 < abs(after.parameters[0] - before.parameters[0]).max() < 0.05
    assert (
        logits_of(after, mnist_test.pictures[:500]).argmax(0) == mnist_test.labels[:500]
    ).mean() > 0.97


@pytest.mark.parametrize(
    "words", ["--optimiser sgd --rate 1000", "--recipe shallow --rate 1 --epochs 50", "--rate 1e30"]
)
def test_a_run_that_diverges_says_so_and_overwrites_nothing(train, words):
    OUT.write_bytes(EARLIER)
    result = train(words, succeeds=False)
    assert "diverged" in result.stderr.splitlines()[-1]
    assert "Warning" not in result.stderr
    assert OUT.read_bytes() == EARLIER


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("--optimiser sgd --rate 3 --epochs 20", "(--rate)"),
        ("--l2 5 --epochs 20", "weight decay of 5 wipes out what each step learns (--l2)"),
        ("--rate 1e-9 --epochs 6", "1e-09 is too low: try 0.12 (--rate)"),
    ],
)
def test_a_run_that_learnt_nothing_names_the_cause_and_saves_nothing(train, words, cause):
    OUT.write_bytes(EARLIER)
    result = train(f"{words} --report report.html", succeeds=False)
    assert (result.returncode, result.stdout) == (1, "")
    assert cause in result.stderr.splitlines()[-1]
    assert [path.read_bytes() for path in Path().iterdir()] == [EARLIER]


def test_a_report_changes_no_printed_figure_and_names_the_data_it_scored(cli, labelled):
    def epoch_lines(*more):
        words = "--dense-only", "--epochs", 2, "--batch-size", 16, "--out", OUT
        result = cli("train", "--data", labelled, *words, *more)
        return re.findall(r"Epoch.*%", result.stderr)

    plain = epoch_lines()
    assert len(plain) == 2
    assert epoch_lines("--report", "report.html") == plain
    assert "46 images from the validation split of" in Path("report.html").read_text("utf-8")


def test_a_digit_with_no_examples_is_named(cli, labelled):
    Path("data").mkdir()
    for digit in "0123456":
        Path("data", digit).symlink_to(labelled / digit)
    trained = cli("train", "--data", "data", "--dense-only", "--out", OUT)
    assert "no examples of 7, 8, 9" in trained.stderr
    assert "no examples of 7, 8, 9" in cli("evaluate", "--weights", OUT, "--data", "data").stderr


def test_a_file_of_another_kind_is_kept_before_any_training(refused):
    OUT.write_text("my notes")
    assert "not a digitpad weights file" in refused("train", "--out", OUT)
    assert OUT.read_text() == "my notes"


def test_ctrl_c_leaves_the_earlier_file(small_mnist):
    OUT.write_bytes(EARLIER)
    with subprocess.Popen(
        [*DIGITPAD, "train", "--mnist", small_mnist, "--epochs", "200", "--out", OUT],
        stderr=subprocess.PIPE,
        text=True,
        preexec_fn=lambda: signal.signal(
            signal.SIGINT, signal.SIG_DFL
        ),  # background jobs ignore it
    ) as process:
        next(line for line in process.stderr if "Epoch 1/" in line)
        process.send_signal(signal.SIGINT)
        rest = process.stderr.read()
    assert process.returncode == 130
    assert "digitpad: interrupted" in rest and "Traceback" not in rest
    assert [path.read_bytes() for path in Path().iterdir()] == [EARLIER]


def test_the_script_is_the_same_command(train, small_mnist):
    train("--epochs 1")
    script = [sys.executable, ROOT / "scripts" / "train.py", "--epochs", "1"]
    subprocess.run([*script, "--mnist", small_mnist, "--out", "b.npz"], check=True)
    first, second = (weights.load(path).network.parameters for path in (OUT, Path("b.npz")))
    assert all((one == other).all() for one, other in zip(first, second, strict=True))


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("--hidden 64,x", "'x' is not a whole number"),
        ("--convolutions 8@5,pool,8@13", "only 12x12 pixels are left"),
        ("--rate nan", "'nan' is not a number"),
        ("--recipe huge", "invalid choice"),
        ("--mnist absent", "MNIST is not at absent"),
        ("--data absent", "cannot read absent"),
        ("--data .", "no images in"),
        ("--from quick --hidden 9", "--from keeps its network"),
        ("--report mine.npz", "would replace another output"),
        ("--report a.csv", "end its name in .html"),
    ],
)
def test_a_mistake_gets_one_line(refused, words, cause):
    assert cause in refused("train", "--out", OUT, *words.split())
    assert not OUT.exists()


def test_an_image_outside_the_labelled_folders_is_named(refused, labelled):
    shutil.copytree(labelled / "7", "data/seven")
    assert "not in a folder named 0 to 9" in refused("train", "--data", "data", "--out", OUT)
