"""Our networks in other engines: functions from (batch, 28, 28) pictures to (classes, batch)."""

from collections.abc import Callable
from pathlib import Path

import numpy as np

from digitpad.nn import initialise
from digitpad.nn.convolution import Convolution, MaxPool
from digitpad.nn.layers import Dense, ReLU
from digitpad.nn.network import Network

Engine = Callable[[np.ndarray], np.ndarray]


def tiny_network() -> Network:
    """The size of the ONNX model zoo's: two convolutions, 6,000 weights. Untrained; only timed."""
    rng = np.random.default_rng(0)
    first = initialise.convolution(1, 8, 5, rng, padding=2)
    second = initialise.convolution(8, 16, 5, rng, padding=2)
    last = initialise.dense(144, 10, rng)
    return Network([first, ReLU(), MaxPool(), second, ReLU(), MaxPool(), MaxPool(), last])


def in_torch(network: Network):
    import torch
    from torch import nn

    modules = []
    for layer in network.layers:
        if isinstance(layer, Convolution):
            filters, channels, size, _ = layer.weights.shape
            modules.append(nn.Conv2d(channels, filters, size, layer.stride, layer.padding))
        elif isinstance(layer, Dense):
            modules += [nn.Flatten(), nn.Linear(*layer.weights.shape[::-1])]
        else:
            modules.append(nn.MaxPool2d(2) if isinstance(layer, MaxPool) else nn.ReLU())
        for theirs, ours in zip(modules[-1].parameters(), layer.parameters, strict=True):
            theirs.data = torch.tensor(ours)
    return nn.Sequential(*modules).eval()


def torch_engine(network: Network, threads: int) -> Engine:
    import torch

    torch.set_num_threads(threads)
    module = in_torch(network)

    @torch.inference_mode()
    def logits(pictures: np.ndarray) -> np.ndarray:
        parts = (torch.from_numpy(pictures)[:, None].float() / 255).split(256)
        return torch.cat([module(part) for part in parts]).numpy().T

    return logits


def onnx_engine(path: Path, threads: int) -> Engine:
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    session = onnxruntime.InferenceSession(path, options)

    def logits(pictures: np.ndarray) -> np.ndarray:
        x = pictures[:, None].astype(np.float32) / 255
        return np.concatenate(
            [session.run(None, {"input": x[i : i + 256]})[0] for i in range(0, len(x), 256)]
        ).T

    return logits
