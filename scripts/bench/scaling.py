"""Time and peak memory of everything else, at the usual size and at ten times that."""

import os
import subprocess
import tempfile
from functools import partial
from pathlib import Path
from statistics import median

import httpx
import numpy as np
from PIL import Image
from timing import seconds, write_kaggle

from digitpad.data import mnist
from harness import DIGITPAD, running_server
from samples import encode, photo_of


def command(*arguments: object) -> str:
    """Through GNU time, since a child's own peak memory would include this process's."""
    with tempfile.NamedTemporaryFile("r") as log:
        words = ["/usr/bin/time", "-f", "%e %M", "-o", log.name, *DIGITPAD, *map(str, arguments)]
        subprocess.run(words, check=True, capture_output=True)
        elapsed, kilobytes = log.read().split()
    return f"{float(elapsed):.2f} s, {int(kilobytes) // 1024} MiB"


def request(client: httpx.Client, route: str, body: bytes) -> str:
    post = partial(client.post, route, content=body)
    return f"{1000 * median(seconds(lambda: post().raise_for_status()) for _ in range(5)):.0f} ms"


def row(work: str, *figures: str) -> None:
    print(f"| {work} | {' | '.join(figures)} |", flush=True)


def main() -> None:
    train, test = (mnist.load(mnist.locate(), part) for part in ("train", "test"))
    row("`digitpad --help`", command("--help"), "")
    with running_server() as server, httpx.Client(base_url=server.url, timeout=60) as client:
        pages = photo_of(train.pictures[:100], 10), photo_of(train.pictures[:1000], 25)
        row(
            "`/read`, 12 megapixels with 100 and 1,000 digits",
            *(request(client, "/read", p) for p in pages),
        )
        sized = [
            encode(Image.fromarray(train.pictures[0]).resize((side, side))) for side in (280, 885)
        ]
        row("`/explain`, 0.08 and 0.8 megapixels", *(request(client, "/explain", p) for p in sized))

    tables = [
        write_kaggle(Path(f"{n}.csv"), train.pictures[:n], train.labels[:n]) for n in (6000, 60_000)
    ]
    row(
        "`evaluate`, CSV of 6,000 and 60,000 rows",
        *(command("evaluate", "--data", t) for t in tables),
    )
    row(
        "The same with `--report`",
        *(command("evaluate", "--data", t, "--report", "r.html") for t in tables),
    )
    for count in (1000, 10_000):
        for index in range(count):
            (folder := Path(str(count), str(train.labels[index]))).mkdir(
                parents=True, exist_ok=True
            )
            Image.fromarray(255 - train.pictures[index]).resize((100, 100)).save(
                folder / f"{index}.png", compress_level=1
            )
    row(
        "`evaluate`, folders of 1,000 and 10,000 100x100 PNGs",
        *(command("evaluate", "--data", n) for n in (1000, 10_000)),
    )

    write_kaggle(Path("train.csv"), train.pictures[:42_000], train.labels[:42_000])
    write_kaggle(Path("test.csv"), np.concatenate([train.pictures[42_000:], test.pictures]))
    row(
        "Kaggle: `train` on 42,000 rows",
        command("train", "--data", "train.csv", "--out", "k.npz"),
        "",
    )
    row(
        "Kaggle: `predict` 28,000 rows",
        command("predict", "test.csv", "--weights", "k.npz", "--out", "s.csv"),
        "",
    )
    answers = np.loadtxt("s.csv", int, delimiter=",", skiprows=1)[:, 1]
    truth = np.concatenate([train.labels[42_000:], test.labels])
    print(f"Kaggle accuracy: {np.mean(answers == truth):.2%}")


if __name__ == "__main__":
    os.environ["DIGITPAD_MNIST"] = str(mnist.locate().resolve())
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        main()
