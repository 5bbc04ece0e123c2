"""What the benchmarks share: taking turns, and reporting medians with their spread."""

import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path
from statistics import median

import numpy as np
from threadpoolctl import threadpool_info

sys.path.append(str(Path(__file__).parents[1]))  # benchmarks use the helpers in scripts/

PEERS = Path(__file__).parent / "peers"


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def run(*command: object) -> str:
    return subprocess.run(
        [str(word) for word in command], check=True, capture_output=True, text=True
    ).stdout


def in_turn(rounds: int, contenders: dict[str, Callable[[], float]]) -> dict[str, list[float]]:
    results = [[measure() for measure in contenders.values()] for _ in range(rounds)]
    return dict(zip(contenders, map(list, zip(*results, strict=True)), strict=True))


def spread(values: list[float]) -> str:
    def short(value: float) -> str:
        return f"{value:,.0f}" if value >= 100 else f"{value:.3g}"

    return f"{short(median(values))} ({short(min(values))} to {short(max(values))})"


def report(work: str, results: dict[str, list[float]], more_is_better: bool = False) -> None:
    """A table row for each peer. Ours comes first in `results`."""
    (_, ours), *peers = results.items()
    for name, theirs in peers:
        lead = median(ours) / median(theirs) if more_is_better else median(theirs) / median(ours)
        print(f"| {work} | {spread(ours)} | {name} | {spread(theirs)} | {lead:.2f}x |", flush=True)


def print_kernel() -> None:
    print(
        "OpenBLAS kernel:",
        *(blas["architecture"] for blas in threadpool_info() if "numpy" in blas["filepath"]),
    )


def write_kaggle(path: Path, pictures: np.ndarray, labels: np.ndarray | None = None) -> Path:
    rows, names = pictures.reshape(-1, 784), [f"pixel{index}" for index in range(784)]
    if labels is not None:
        rows, names = np.column_stack([labels, rows]), ["label", *names]
    text = np.array([str(value) for value in range(256)], object)
    path.write_text("".join(",".join(row) + "\n" for row in [names, *text[rows]]))
    return path
