"""What it costs to watch `quick` learn, and how long a drawing waits meanwhile.

A run is timed from its first step until its model has been scored on the test digits.
"""

import argparse
import sys
import time
from statistics import median

import httpx
from playwright.sync_api import Page, sync_playwright
from resilience import quick_drawings
from timing import in_turn, print_kernel, spread

from digitpad.data.mnist import Splits, load_splits
from digitpad.system.assets import ROOT
from digitpad.system.threads import configure_process
from digitpad.training.events import Started
from digitpad.training.options import Options
from digitpad.training.run import run
from harness import running_server
from training_stream import training, until

sys.path.append(str(ROOT))
from tests.page.browser import launch_options

MOST_SLOWDOWN = 1.25
TRAIN_AND_TIME = """() => new Promise((resolve) => {
    const stage = document.querySelector("#stage");
    let start;
    new MutationObserver((_, observer) => {
        if (stage.dataset.state === "training") start ??= performance.now();
        if (!start || stage.dataset.state === "training") return;
        observer.disconnect();
        resolve([stage.dataset.state, (performance.now() - start) / 1000]);
    }).observe(stage, { attributeFilter: ["data-state"] });
    document.querySelector("#train").click();
})"""


def unwatched(mnist: Splits) -> float:
    for event in run(Options(), mnist):
        if isinstance(event, Started):
            start = time.perf_counter()
    return time.perf_counter() - start


def streamed(client: httpx.Client) -> float:
    with training(client, name="streamed", replace=True) as events:
        until("started", events)
        start = time.perf_counter()
        until("finished", events)
        return time.perf_counter() - start


def on_the_page(page: Page) -> float:
    state, seconds = page.evaluate(TRAIN_AND_TIME)
    assert state == "finished", state
    page.locator("#stop").wait_for(state="hidden")
    page.wait_for_timeout(300)  # for the page to come to rest before the next contender
    return seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=3, help="(default: 3)")
    rounds = parser.parse_args().rounds
    configure_process()
    print_kernel()
    mnist = load_splits()
    with (
        running_server() as server,
        httpx.Client(base_url=server.url, trust_env=False) as client,
        sync_playwright() as playwright,
        playwright.chromium.launch(**launch_options()) as browser,
    ):
        page = browser.new_page(viewport={"width": 1200, "height": 800})
        page.goto(f"{server.url}/#train")
        page.get_by_role("button", name="Example").click()
        contenders = {
            "unwatched": lambda: unwatched(mnist),
            "through POST /train": lambda: streamed(client),
            "in the Train view, with a digit on its pad": lambda: on_the_page(page),
        }
        times = in_turn(rounds, contenders)
        slowdowns = [median(own) / median(times["unwatched"]) for own in times.values()]
        for (name, own), slowdown in zip(times.items(), slowdowns, strict=True):
            print(f"{name}: {spread(own)} s, {slowdown:.2f}x")
        with training(client, save=False, epochs=1000) as events:
            until("frame", events)
            is_quick = quick_drawings(client, seconds=5)
    passed = is_quick and max(slowdowns) <= MOST_SLOWDOWN
    print("passed" if passed else "FAILED")
    sys.exit(0 if passed else 1)


if __name__ == "__main__":
    main()
