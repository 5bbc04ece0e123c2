"""Serving and bulk prediction, side by side with ONNX Runtime and PyTorch. Needs `wrk`."""

import argparse
import json
import re
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import AbstractContextManager, ExitStack
from functools import partial
from pathlib import Path

import httpx
import psutil
from peers import engines
from PIL import Image
from timing import PEERS, in_turn, print_kernel, report, run, seconds, write_kaggle

import digitpad
from digitpad.data import mnist
from digitpad.models.export import export_onnx
from digitpad.models.model import Model
from digitpad.system.threads import usable_cpus
from harness import DIGITPAD, Server, free_port, running, running_server
from samples import photo_of

Starter = Callable[[], AbstractContextManager[Server]]
JSON = {"content-type": "application/json"}


def peer(engine: object, threads: int = 1) -> AbstractContextManager[Server]:
    port = free_port()
    return running([sys.executable, PEERS / "service.py", engine, threads, "serve", port], port)


def race(
    work: str,
    rounds: int,
    starters: dict[str, Starter],
    measure: Callable[[str, Server], float],
    **options: bool,
) -> None:
    with ExitStack() as stack:
        servers = {name: stack.enter_context(start()) for name, start in starters.items()}
        contenders = {name: partial(measure, name, server) for name, server in servers.items()}
        in_turn(1, contenders)  # to warm up
        report(work, in_turn(rounds, contenders), **options)


def race_pixels(starters: dict[str, Starter], body: str, folder: Path, rounds: int) -> None:
    """Also by the server's CPU time, which other work on the machine disturbs far less."""
    (script := folder / "post.lua").write_text(
        f"wrk.method = 'POST'\nwrk.body = '{body}'\n"
        "wrk.headers['Content-Type'] = 'application/json'"
    )
    costs = {name: [] for name in starters}

    def requests_a_second(name: str, server: Server) -> float:
        process = psutil.Process(server.process.pid)
        before = sum(process.cpu_times()[:2])
        printed = run("wrk", "-t1", "-c16", "-d2s", "-s", script, f"{server.url}/predict")
        if "Non-2xx" in printed:
            raise RuntimeError(printed)
        requests = int(re.findall(r"(\d+) requests in", printed)[0])
        costs[name].append(1e6 * (sum(process.cpu_times()[:2]) - before) / requests)
        return float(re.findall(r"Requests/sec:\s*(\S+)", printed)[0])

    race("`/predict`, requests a second", rounds, starters, requests_a_second, more_is_better=True)
    report("`/predict`, µs of CPU a request", {name: each[1:] for name, each in costs.items()})


def start_up(starters: dict[str, Starter], body: str, client: httpx.Client, rounds: int) -> None:
    memory = {name: [] for name in starters}

    def first_answer(name: str) -> float:
        start = time.perf_counter()
        with starters[name]() as server:
            client.post(f"{server.url}/predict", content=body, headers=JSON).raise_for_status()
            elapsed = time.perf_counter() - start
            memory[name].append(psutil.Process(server.process.pid).memory_info().rss / 2**20)
        return elapsed

    report(
        "Start to first answer, s", in_turn(rounds, {n: partial(first_answer, n) for n in starters})
    )
    report("Memory of a worker, MiB", memory)


def main(folder: Path, client: httpx.Client, args: argparse.Namespace) -> None:
    parts, rounds = ["pixels"] if args.quick else args.parts, args.rounds
    pictures = mnist.load(mnist.locate(), "test").pictures
    items = [{"pixels": picture.ravel().tolist()} for picture in pictures]
    body, cpus = json.dumps(items[0]), usable_cpus()
    export_onnx(digitpad.load().model, same := folder / "same.onnx")
    export_onnx(Model(engines.tiny_network()), tiny := folder / "tiny.onnx")
    checkouts = {str(path): str(path.resolve() / "app") for path in args.against}
    ours = {"ours": running_server} | {
        name: partial(running_server, env={"PYTHONPATH": app}) for name, app in checkouts.items()
    }
    onnx, torch = {"ONNX Runtime": partial(peer, same)}, {"PyTorch": partial(peer, "torch")}

    if "pixels" in parts:
        tiny_peer = {"ONNX Runtime, tiny network": partial(peer, tiny)}
        race_pixels(ours | onnx | ({} if args.quick else torch | tiny_peer), body, folder, rounds)
    if "photo" in parts:
        files = {"file": photo_of(pictures[:1])}

        def photo(name: str, server: Server) -> float:
            route = "predict" if name in ours else "photo"
            return 1000 * seconds(
                lambda: client.post(f"{server.url}/{route}", files=files).raise_for_status()
            )

        race(
            "12-megapixel JPEG, ms", 4 * rounds, ours | {"Full decode": onnx["ONNX Runtime"]}, photo
        )
    if "batch" in parts:
        batches = [json.dumps({"items": items[i : i + 1000]}) for i in range(0, len(items), 1000)]

        def batch(_: str, server: Server) -> float:
            post = partial(client.post, f"{server.url}/predict/batch", headers=JSON)
            return seconds(lambda: [post(content=each).raise_for_status() for each in batches])

        threaded = {
            "PyTorch": partial(peer, "torch", cpus),
            "ONNX Runtime": partial(peer, same, cpus),
        }
        race("`/predict/batch`, 10,000 images, s", rounds, ours | threaded, batch)
    if "command" in parts:
        (images := folder / "images").mkdir()
        for index, picture in enumerate(pictures):
            Image.fromarray(picture).save(images / f"{index}.png")
        service = sys.executable, PEERS / "service.py"
        commands = {
            "ours": DIGITPAD,
            **{name: ("env", f"PYTHONPATH={app}", *DIGITPAD) for name, app in checkouts.items()},
            "PyTorch": (*service, "torch", cpus),
            "ONNX Runtime": (*service, same, cpus),
        }
        for kind, path in [
            ("CSV rows", write_kaggle(folder / "test.csv", pictures)),
            ("PNG files", images),
        ]:
            timed = {
                n: partial(seconds, partial(run, *c, "predict", path)) for n, c in commands.items()
            }
            report(f"`digitpad predict`, 10,000 {kind}, s", in_turn(rounds, timed))
    if "start" in parts:
        start_up(ours | torch, body, client, rounds)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "parts", nargs="*", default=["pixels", "photo", "batch", "command", "start"]
    )
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--quick", action="store_true", help="only /predict, beside ONNX Runtime")
    parser.add_argument(
        "--against",
        action="append",
        type=Path,
        default=[],
        metavar="DIR",
        help="another checkout of digitpad, to measure as one more peer",
    )
    args = parser.parse_args()
    if absent := [path for path in args.against if not (path / "app" / "digitpad").is_dir()]:
        parser.error(f"{absent[0]} is not a checkout of digitpad")
    print_kernel()
    with tempfile.TemporaryDirectory() as scratch, httpx.Client(timeout=120) as session:
        main(Path(scratch), session, args)
