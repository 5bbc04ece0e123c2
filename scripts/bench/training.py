"""Training, side by side with PyTorch."""

import argparse
import sys
import tempfile
from collections import defaultdict
from pathlib import Path
from statistics import mean, median

import numpy as np
from timing import PEERS, print_kernel, report, run, seconds

from digitpad.data import mnist
from digitpad.models import weights
from digitpad.models.model import Model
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


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=3)
    args = parser.parse_args()
    print_kernel()
    with tempfile.TemporaryDirectory() as folder:
        race_to_99(mnist.locate(), Path(folder) / "quick.npz", args.seeds)
