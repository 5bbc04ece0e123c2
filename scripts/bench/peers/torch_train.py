"""The peers for training, in tuned PyTorch: channels-last, and fused Adam.

`published` is the fastest recipe that we know for 99% on MNIST, written from the description of
tuomaso/train_mnist_fast. `same` is our `quick`: its network, data, optimiser and schedule.

Prints the loop's seconds and the test accuracy.
Arguments: MNIST, seed, published or same, float32 or bfloat16.
"""

import sys
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
import torch
from engines import in_torch
from torch import nn

from digitpad.data import mnist
from digitpad.data.dataset import Dataset
from digitpad.nn import optimisers
from digitpad.training.recipes import RECIPES

QUICK = RECIPES["quick"]
Step = Callable[[int], None]  # changes the weights, given the number of steps done


def published(steps: int, seed: int) -> tuple[nn.Module, Step]:
    network = nn.Sequential(
        *(nn.Conv2d(1, 24, 5), nn.MaxPool2d(2), nn.ReLU()),
        *(nn.Conv2d(24, 32, 3), nn.MaxPool2d(2), nn.ReLU()),
        *(nn.Flatten(), nn.Linear(800, 256), nn.ReLU(), nn.Linear(256, 10)),
    ).to(memory_format=torch.channels_last)
    adam = torch.optim.Adam(network.parameters(), 0.01, betas=(0.7, 0.9), fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(adam, 0.01, steps, cycle_momentum=False)

    def step(done: int) -> None:
        adam.step()
        schedule.step()

    return network, step


def same(steps: int, seed: int) -> tuple[nn.Module, Step]:
    """`torch.optim.Muon` takes no convolutions and iterates for longer, so ours is written out."""
    network = in_torch(QUICK.build(10, np.random.default_rng(seed)))
    network = network.train().to(memory_format=torch.channels_last)
    velocities = {own: torch.zeros_like(own) for own in network.parameters() if own.ndim > 1}
    biases = [own for own in network.parameters() if own.ndim == 1]
    adam = torch.optim.Adam(
        biases, betas=(optimisers.Adam.beta1, optimisers.Adam.beta2), fused=True
    )
    momentum = optimisers.Muon.momentum

    @torch.no_grad()
    def step(done: int) -> None:
        rate = QUICK.rate * optimisers.SCHEDULES[QUICK.schedule](done / steps)
        adam.param_groups[0]["lr"] = rate
        adam.step()
        for weights, velocity in velocities.items():
            torch.add(weights.grad, velocity, alpha=momentum, out=velocity)
            ahead = weights.grad.add(velocity, alpha=momentum).flatten(1)
            weights.mul_(1 - rate * QUICK.l2).sub_(
                orthogonalise(ahead).view_as(weights), alpha=rate
            )

    return network, step


def orthogonalise(wide: torch.Tensor) -> torch.Tensor:
    gram = wide @ wide.T
    size = gram.norm() + 1e-20
    gram /= size

    def correction(gram: torch.Tensor) -> torch.Tensor:
        factor = torch.addmm(gram, gram, gram, beta=-4.775, alpha=2.0315)
        factor.diagonal().add_(3.4445)
        return factor

    factor = correction(gram)
    whiten = factor / size.sqrt()
    for _ in range(2):
        gram = factor @ gram @ factor
        factor = correction(gram)
        whiten = factor @ whiten
    return whiten @ wide


def main(place: str, seed: str, recipe: str, precision: str) -> None:
    is_same = recipe == "same"

    def tensors(data: Dataset) -> tuple[torch.Tensor, torch.Tensor]:
        pictures = torch.tensor(data.pictures)[:, None].float() / 255
        pictures = pictures if is_same else (pictures - 0.1307) / 0.3081
        labels = torch.tensor(data.labels).long()
        return pictures.contiguous(memory_format=torch.channels_last), labels

    torch.manual_seed(int(seed))
    training, test = mnist.load_splits(Path(place))
    pictures, labels = tensors(training.hold_back()[0] if is_same else training)
    batches = torch.randperm(len(labels)).split(QUICK.batch_size if is_same else 256)
    network, step = (same if is_same else published)(len(batches), int(seed))
    loss_of = nn.CrossEntropyLoss(label_smoothing=QUICK.smoothing if is_same else 0)

    start = time.perf_counter()
    for done, batch in enumerate(batches):
        with torch.autocast("cpu", torch.bfloat16, enabled=precision == "bfloat16"):
            loss = loss_of(network(pictures[batch]), labels[batch])
        network.zero_grad()
        loss.backward()
        step(done)
    seconds = time.perf_counter() - start

    pictures, labels = tensors(test)
    with torch.inference_mode():
        answers = torch.cat([network(part).argmax(1) for part in pictures.split(500)])
    print(seconds, (answers == labels).float().mean().item())


if __name__ == "__main__":
    main(*sys.argv[1:])
