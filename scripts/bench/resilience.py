"""Load real servers on loopback, report what happened, and fail if a promise is broken.

uploads   eight clients send 12-megapixel photos to one worker while another draws
mix       good and bad requests, beside training: no 500, no wrong answer, flat memory (Linux)
replicas  two replicas behind nginx, one stopped with SIGTERM half way
"""

import argparse
import random
import re
import sys
import threading
import time
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

import httpx
import numpy as np

sys.path.append(str(Path(__file__).parents[1]))
from harness import running_server
from nginx import NGINX, PREFIX, running_proxy
from traffic import Call, bad_calls, drawing_call, good_calls, photo
from training_stream import trained, training, until

DRAWING_P95_MS = 50
MEMORY_GROWTH = 0.05  # allowed between the second quarter of a run and the last


@contextmanager
def load(url: str, calls: list[Call], clients: int) -> Iterator[Counter[str]]:
    """Send `calls` at random until the block ends. The outcomes are complete after it."""
    stop, outcomes = threading.Event(), Counter[str]()

    def keep_sending(seed: int) -> Counter[str]:
        rng, own = random.Random(seed), Counter[str]()
        with httpx.Client(base_url=url, timeout=120, trust_env=False) as client:
            while not stop.is_set():
                own[rng.choice(calls).outcome(client)] += 1
        return own

    with ThreadPoolExecutor(clients) as pool:
        tallies = pool.map(keep_sending, range(clients))
        try:
            yield outcomes
        finally:
            stop.set()
        outcomes.update(sum(tallies, Counter()))


def report(what: str, outcomes: Counter[str]) -> bool:
    counts = ", ".join(f"{count:,} {outcome}" for outcome, count in outcomes.most_common())
    print(f"{outcomes.total():,} {what}: {counts}")
    return set(outcomes) == {"right"}


def quick_drawings(client: httpx.Client, seconds: float) -> bool:
    """Draw for a while, as a pen does, and report the waits."""
    stroke, times, drawn = drawing_call(7), [], Counter[str]()
    end = time.perf_counter() + seconds
    while (start := time.perf_counter()) < end:
        drawn[stroke.outcome(client)] += 1
        times.append(1000 * (time.perf_counter() - start))
        time.sleep(0.02)
    median, p95, worst = np.percentile(times, [50, 95, 100])
    print(f"a drawing: median {median:.1f} ms, p95 {p95:.1f} ms, slowest {worst:.1f} ms")
    return report("drawings", drawn) and p95 < DRAWING_P95_MS


def uploads(seconds: float = 30) -> bool:
    upload = Call("/predict", photo(3), text="3")
    with (
        running_server() as server,
        httpx.Client(base_url=server.url, trust_env=False) as client,
        load(server.url, [upload], clients=8) as uploaded,
    ):
        is_quick = quick_drawings(client, seconds)
    return report(f"photos of {len(upload.body) / 1e6:.1f} MB", uploaded) and is_quick


@contextmanager
def training_meanwhile(url: str) -> Iterator[Counter[str]]:
    """One client trains a model, asks it, deletes it, and leaves a second run half way."""
    stop, outcomes = threading.Event(), Counter[str]()
    small = {"dense_only": True, "limit": 5000}
    ask = replace(drawing_call(7), path="/predict?model=trial")

    def keep_training() -> None:
        with httpx.Client(base_url=url, timeout=120, trust_env=False) as client:
            while not stop.is_set():
                last = trained(client, name="trial", **small)[-1]
                outcomes[last.get("detail") or ask.outcome(client)] += 1
                client.delete("/models/trial").raise_for_status()
                with training(client, name="left", epochs=1000, **small) as events:
                    until("frame", events)

    with ThreadPoolExecutor(1) as pool:
        running = pool.submit(keep_training)
        try:
            yield outcomes
        finally:
            stop.set()
        running.result()


def resident_mib(pid: int) -> float:
    return int(re.findall(r"VmRSS:\s*(\d+)", Path(f"/proc/{pid}/status").read_text())[0]) / 1024


def mix(seconds: float = 300) -> bool:
    calls, memory = good_calls() + bad_calls(), []
    with (
        running_server() as server,
        load(server.url, calls, clients=4) as outcomes,
        training_meanwhile(server.url) as runs,
    ):
        for _ in range(200):
            time.sleep(seconds / 200)
            memory.append(resident_mib(server.process.pid))
    quarters = np.median(np.reshape(memory, (4, -1)), axis=1)
    medians = ", ".join(f"{quarter:.0f}" for quarter in quarters)
    print(f"resident MiB, median of each quarter: {medians}; highest {max(memory):.0f}")
    is_flat = quarters[3] <= quarters[1] * (1 + MEMORY_GROWTH)
    return all([report("requests", outcomes), report("models trained", runs), is_flat])


def replicas(seconds: float = 20) -> bool:
    if not NGINX:
        sys.exit("this needs nginx on PATH")
    calls = [call for call in good_calls() if not call.path.startswith("/train")]  # off by proxy
    with (
        running_server() as first,
        running_server() as second,
        running_proxy(first, second) as proxy,
        load(proxy.url + PREFIX, calls, clients=8) as outcomes,
    ):
        time.sleep(seconds / 2)
        metrics = httpx.get(f"{first.url}/metrics", trust_env=False).text
        counts = re.findall(r'requests_total\{route="/predict".* (\S+)', metrics)
        served, start = sum(map(float, counts)), time.perf_counter()
        first.process.terminate()
        first.process.wait(120)
        took = time.perf_counter() - start
        time.sleep(seconds / 2)
    print(f"the stopped replica had answered /predict {served:,.0f} times; it left in {took:.1f} s")
    return report("requests", outcomes) and served > 0


def main() -> None:
    trials = {trial.__name__: trial for trial in (uploads, mix, replicas)}
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("trial", choices=trials)
    parser.add_argument("--seconds", type=float, help="(default: 30, 300 and 20, in that order)")
    options = parser.parse_args()
    trial = trials[options.trial]
    passed = trial(options.seconds) if options.seconds else trial()
    print("passed" if passed else "FAILED")
    sys.exit(0 if passed else 1)


if __name__ == "__main__":
    main()
