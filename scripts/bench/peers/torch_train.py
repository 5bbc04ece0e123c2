"""The peer for training: the fastest published PyTorch recipe that we know for 99% on MNIST.

Written from the description of tuomaso/train_mnist_fast, with channels-last and fused Adam.
Prints the loop's seconds and the test accuracy.  Arguments: MNIST, seed, float32 or bfloat16.
"""

import sys
import time
from pathlib import Path

import torch
from torch import nn

from digitpad.data import mnist


def tensors(part: str) -> tuple[torch.Tensor, torch.Tensor]:
    data = mnist.load(Path(sys.argv[1]), part)
    pictures = (torch.tensor(data.pictures)[:, None].float() / 255 - 0.1307) / 0.3081
    return pictures.contiguous(memory_format=torch.channels_last), torch.tensor(data.labels).long()


torch.manual_seed(int(sys.argv[2]))
(pictures, labels), (test_pictures, test_labels) = tensors("train"), tensors("test")
network = nn.Sequential(
    *(nn.Conv2d(1, 24, 5), nn.MaxPool2d(2), nn.ReLU()),
    *(nn.Conv2d(24, 32, 3), nn.MaxPool2d(2), nn.ReLU()),
    *(nn.Flatten(), nn.Linear(800, 256), nn.ReLU(), nn.Linear(256, 10)),
).to(memory_format=torch.channels_last)
batches = torch.randperm(len(labels)).split(256)
optimiser = torch.optim.Adam(network.parameters(), 0.01, betas=(0.7, 0.9), fused=True)
schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 0.01, len(batches), cycle_momentum=False)

start = time.perf_counter()
for batch in batches:
    with torch.autocast("cpu", torch.bfloat16, enabled=sys.argv[3] == "bfloat16"):
        loss = nn.functional.cross_entropy(network(pictures[batch]), labels[batch])
    optimiser.zero_grad()
    loss.backward()
    optimiser.step()
    schedule.step()
seconds = time.perf_counter() - start

with torch.inference_mode():
    answers = torch.cat([network(part).argmax(1) for part in test_pictures.split(500)])
print(seconds, (answers == test_labels).float().mean().item())
