"""Training, side by side with PyTorch; or, with --textbook, with a per-example loop."""

import argparse
import sys
import tempfile
from collections import defaultdict, deque
from dataclasses import replace
from pathlib import Path
from statistics import mean, median

import numpy as np
from timing import PEERS, in_turn, print_kernel, report, run, seconds

from digitpad.data import mnist
from digitpad.data.dataset import Dataset
from digitpad.models import weights
from digitpad.models.model import Model
from digitpad.training.digit_course import DigitCourse
from digitpad.training.recipes import RECIPES
from digitpad.training.train import run_epochs
from harness import DIGITPAD

RIVALS = {
    "PyTorch, the same network and optimiser": ("same", "float32"),
    "PyTorch, the same in bfloat16": ("same", "bfloat16"),
    "PyTorch, the published recipe": ("published", "float32"),
}


def race_to_99(place: Path, out: Path, seeds: int) -> None:
    loop, whole, accuracy = defaultdict(list), defaultdict(list), defaultdict(list)
    for seed in range(seeds):
        whole["ours"].append(
            seconds(lambda seed=seed: run(*DIGITPAD, "train", "--seed", seed, "--out", out))
        )
        model = weights.load(out)
        loop["ours"].append(sum(epoch["seconds"] for epoch in model.history))
        accuracy["ours"].append(model.scores["mnist_test"])
        for name, choices in RIVALS.items():
            command, printed = (sys.executable, PEERS / "torch_train.py", place, seed, *choices), []
            whole[name].append(seconds(lambda c=command, p=printed: p.extend(run(*c).split())))
            loop[name].append(float(printed[0]))
            accuracy[name].append(float(printed[1]))
    report("Training loop, s", loop)
    report("Training, whole process, s", whole)
    print("Mean test accuracy:", {name: f"{mean(own):.3%}" for name, own in accuracy.items()})
    print_share_of_peak(model, median(loop["ours"]))


def print_share_of_peak(model: Model, loop_seconds: float) -> None:
    # Forward, and back to the weights and to the input: three products of two operations each.
    network, shape = model.network, model.task.example_shape
    first = network.layers[0].weights.size * np.prod(network.shapes(shape)[0][1:])
    images = model.recipe["training_images"] * len(model.history)
    reached = 2 * (3 * network.count_multiply_adds(shape) - first) * images / loop_seconds
    square = np.ones((3000, 3000), np.float32)
    peak = 2 * 3000**3 / min(seconds(lambda: square @ square) for _ in range(4))
    print(f"{reached / 1e9:.0f} of a peak of {peak / 1e9:.0f} GFLOP/s: {reached / peak:.0%}")


def per_example_epoch(data: Dataset) -> None:
    """The `sigmoid` recipe as textbooks write it: backpropagation for one column at a time."""
    rng = np.random.default_rng(0)
    matrices = [rng.normal(size=(100, 784)) / 28, rng.normal(size=(10, 100)) / 10]
    biases = [rng.normal(size=(100, 1)), rng.normal(size=(10, 1))]
    columns, targets = data.pictures.reshape(-1, 784, 1) / 255, np.eye(10)[data.labels, :, None]
    for start in range(0, len(data), 10):
        sums = [np.zeros_like(parameter) for parameter in matrices + biases]
        for x, target in zip(columns[start : start + 10], targets[start : start + 10], strict=True):
            hidden = 1 / (1 + np.exp(-(matrices[0] @ x + biases[0])))
            output = 1 / (1 + np.exp(-(matrices[1] @ hidden + biases[1])))
            late = (output - target) * output * (1 - output)
            early = matrices[1].T @ late * hidden * (1 - hidden)
            gradients = np.dot(early, x.T), np.dot(late, hidden.T), early, late
            sums = [total + gradient for total, gradient in zip(sums, gradients, strict=True)]
        for parameter, total in zip(matrices + biases, sums, strict=True):
            parameter -= 0.3 * total


def race_sigmoid(data: Dataset) -> None:
    recipe, rng = replace(RECIPES["sigmoid"], epochs=1), np.random.default_rng(0)

    def ours() -> None:
        network = recipe.build(10, rng)
        deque(run_epochs(network, DigitCourse(network, recipe, data, data[:0], rng)), maxlen=0)

    contenders = {
        "ours": ours,
        "Per-example NumPy loop": lambda: per_example_epoch(data),
    }
    timed = {
        name: lambda work=work: 1e6 * seconds(work) / len(data) for name, work in contenders.items()
    }
    report("`sigmoid`, µs an image", in_turn(5, timed))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=3)
    parser.add_argument("--textbook", action="store_true")
    args = parser.parse_args()
    print_kernel()
    if args.textbook:
        race_sigmoid(mnist.load(mnist.locate(), "train")[:10_000])
    else:
        with tempfile.TemporaryDirectory() as folder:
            race_to_99(mnist.locate(), Path(folder) / "quick.npz", args.seeds)
