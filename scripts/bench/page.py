"""Time from a pen movement to the bars that reflect it, in Chromium against a real server.

The clock starts at the event's own timestamp, so it includes the browser's wait before dispatch
and any wait behind an earlier request. "Bars updated" stops it when the document changes, and
"frame begun" when the browser starts on the frame that shows the change.
"""

import argparse
import asyncio
import sys
from pathlib import Path

import numpy as np
from playwright.async_api import Page, async_playwright

sys.path.append(str(Path(__file__).parents[1]))
sys.path.insert(0, str(Path(__file__).parents[2]))  # the browser's options live with the tests
from harness import running_server
from tests.page.browser import launch_options

FRAME_MS = 1000 / 60
MOUSE_HZ = 125
MOVEMENTS = 100  # in one drawing

# The page has one request in flight, so the n-th change to the bars answers the n-th request.
STOPWATCH = """() => {
    const [unsent, asked] = [[], []];
    window.timings = [];
    const moved = event => {
        if (event.buttons) unsent.push(...event.getCoalescedEvents().map(move => move.timeStamp));
    };
    addEventListener("pointermove", moved, true);
    const send = fetch;
    window.fetch = (url, options) => {
        if (/[/](predict|explain)$/.test(url)) asked.push(unsent.splice(0));
        return send(url, options);
    };
    new MutationObserver(() => {
        const [movements, updated] = [asked.shift() ?? [], performance.now()];
        requestAnimationFrame(() => {
            const framed = performance.now();
            timings.push(...movements.map(start => [updated - start, framed - start]));
        });
    }).observe(document.querySelector("#bars"), { subtree: true, attributes: true });
}"""


async def draw_zero(page: Page) -> None:
    """At a real mouse's pace, which does not wait for the page to handle each movement."""
    pad = await page.locator("#pad").bounding_box()
    angles = np.linspace(0, 2 * np.pi, MOVEMENTS + 1)
    xs = pad["x"] + pad["width"] * (0.5 - 0.2 * np.sin(angles))
    ys = pad["y"] + pad["height"] * (0.5 - 0.35 * np.cos(angles))
    await page.mouse.move(xs[0], ys[0])
    await page.mouse.down()
    async with asyncio.TaskGroup() as movements:
        for x, y in zip(xs[1:], ys[1:], strict=True):
            movements.create_task(page.mouse.move(x, y))
            await asyncio.sleep(1 / MOUSE_HZ)
    await page.mouse.up()
    await page.wait_for_selector("#digit-answer[aria-busy=false]")


async def one_run(page: Page, url: str, drawings: int, panels: list[str]) -> np.ndarray:
    """Milliseconds, as (movements, 2): to the bars' update, and to the frame after it."""
    await page.goto(url)
    for panel in panels:
        await page.locator(f"#{panel} summary").click()
    await page.evaluate(STOPWATCH)
    for _ in range(drawings):
        await draw_zero(page)
        await page.keyboard.press("Escape")
    return np.array(await page.evaluate("timings"))


async def measure(url: str, runs: int, drawings: int, panels: list[str]) -> None:
    print(f"{'':17}{'bars updated, ms':>18}{'frame begun, ms':>18}")
    print(f"{'run':7}{'movements':>10}" + f"{'median':>11}{'p95':>7}" * 2)

    def report(run: object, movements: object, figures: np.ndarray) -> None:
        cells = "".join(f"{median:11.1f}{p95:7.1f}" for median, p95 in figures)
        print(f"{run!s:7}{movements!s:>10}{cells}")

    async with async_playwright() as playwright:
        browser = await playwright.chromium.launch(**launch_options())
        page = await browser.new_page(viewport={"width": 1200, "height": 800})
        await one_run(page, url, 1, panels)  # warms up the browser and the server
        figures = []
        for run in range(1, runs + 1):
            timings = await one_run(page, url, drawings, panels)
            figures.append(np.percentile(timings, [50, 95], axis=0).T)
            report(run, len(timings), figures[-1])
        report("median", "", np.median(figures, axis=0))
        print(f"Chromium {browser.version}. Two frames at 60 Hz take {2 * FRAME_MS:.1f} ms.")
        await browser.close()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=5)
    parser.add_argument("--drawings", type=int, default=5, help="in each run")
    parser.add_argument(
        "--open", nargs="+", default=[], choices=["inside", "why", "compare"], help="panels"
    )
    arguments = parser.parse_args()
    with running_server() as server:
        asyncio.run(measure(server.url, arguments.runs, arguments.drawings, arguments.open))


if __name__ == "__main__":
    main()
