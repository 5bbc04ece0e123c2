"""Train the network that says how alike two drawings are. model/likeness/README.md is its card.

    python scripts/train_likeness.py SOURCES --out model/likeness/weights.npz

SOURCES holds pendigits-orig.tra and quickdraw.zip.
"""

import argparse
from pathlib import Path

import numpy as np
from tqdm import trange

import shapes
from digitpad.data import mnist
from digitpad.digits import likeness
from digitpad.digits.forward import as_batch
from digitpad.nn.losses import cross_entropy
from digitpad.nn.network import Network, parameter_gradients
from digitpad.nn.optimisers import OPTIMISERS, SCHEDULES
from digitpad.vision.normalise import normalise
from digitpad.vision.strokes import from_strokes
from prepare_data import doodles, pen_digits
from samples import spread

COPIES = 6  # drawings of each shape
PAIRS = 256  # shapes in a batch
PEN_DIGITS = 1_500  # few, since two writers' 0s would count as different shapes
USUAL_DIGITS = 1_000  # from each of two sets
RATE = 0.03
TEMPERATURE = 0.08


def drawings(sources: Path, made_up: int, rng: np.random.Generator) -> np.ndarray:
    """(shapes, COPIES, 28, 28). Each real drawing is a shape of its own."""
    digits = spread(list(pen_digits(sources / "pendigits-orig.tra")), PEN_DIGITS)
    real = [*digits, *doodles(sources / "quickdraw.zip")]
    every = [shapes.copied(strokes, COPIES, rng) for _, strokes in real]
    every += [shapes.made_up(COPIES, rng) for _ in range(made_up)]
    return np.array([shapes.pictures_of(shapes.in_other_hands(each, rng), rng) for each in every])


def usual_pictures(sources: Path) -> np.ndarray:
    """What people draw when they draw no shape of their own: doodles, and ordinary digits."""
    digits = spread(list(pen_digits(sources / "pendigits-orig.tra")), USUAL_DIGITS)
    real = [*digits, *doodles(sources / "quickdraw.zip")]
    drawn = [digit.picture for _, strokes in real if (digit := normalise(from_strokes(strokes)))]
    return np.array([*drawn, *mnist.load(mnist.locate(), "train").pictures[:USUAL_DIGITS]])


def contrastive(outputs: np.ndarray) -> tuple[float, np.ndarray]:
    """Each picture must pick out its twin, half a batch away, from all the others."""
    lengths = np.linalg.norm(outputs, axis=0)
    points = outputs / lengths
    itself = np.eye(len(lengths), dtype=np.float32)
    logits = points.T @ points / TEMPERATURE - 50 * itself
    loss, d_logits = cross_entropy(logits, np.roll(itself, len(lengths) // 2, axis=0))
    d_points = points @ (d_logits + d_logits.T) / TEMPERATURE
    return loss, (d_points - points * (points * d_points).sum(axis=0)) / lengths


def train(pictures: np.ndarray, batches: int, rng: np.random.Generator) -> Network:
    network = likeness.untrained(rng)
    optimisers = [OPTIMISERS["muon"](parameter, 0.02) for parameter in network.parameters]
    for batch in (progress := trange(batches, disable=None)):
        chosen = rng.choice(len(pictures), PAIRS, replace=False)
        first = rng.integers(COPIES, size=PAIRS)
        second = (first + rng.integers(1, COPIES, PAIRS)) % COPIES
        x = np.concatenate([pictures[chosen, first], pictures[chosen, second]])
        # A shape turned or mirrored is another shape, at no cost.
        x = np.rot90(
            x if rng.random() < 0.5 else x[:, :, ::-1], rng.choice([0, 0, 1, 2, 3]), (1, 2)
        )
        steps = network.forward(as_batch(x) * rng.uniform(0.6, 1, len(x)).astype(np.float32))
        loss, dy = contrastive(steps[-1].output)
        rate = RATE * SCHEDULES["one-cycle"](batch / batches)
        for optimiser, gradient in zip(optimisers, parameter_gradients(steps, dy), strict=True):
            optimiser.step(gradient, rate if gradient.ndim > 1 else rate / 10)
        progress.set_postfix(loss=loss, refresh=False)
    return network


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sources", type=Path)
    parser.add_argument("--shapes", type=int, default=16_000, help="how many to make up")
    parser.add_argument("--batches", type=int, default=1_500)
    parser.add_argument("--out", type=Path, required=True)
    args = parser.parse_args()
    rng = np.random.default_rng(0)
    network = train(drawings(args.sources, args.shapes, rng), args.batches, rng)
    likeness.save(network, usual_pictures(args.sources), args.out)


if __name__ == "__main__":
    main()
