"""Time and peak memory of reading, teaching and tuning, at the usual size and at ten times that.

python scripts/bench/scaling_documents.py CHECK
"""

import base64
import os
import sys
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path

import httpx
from playwright.sync_api import sync_playwright
from scaling import command, row
from timing import seconds

import digitpad
import samples
from digitpad.system.threads import configure_process
from harness import running_server
from table_samples import MARKS, printed_document

sys.path.insert(0, str(Path(__file__).parents[2]))  # the browser's helpers live with the tests
from tests.page.browser import Visitor, launch

TIMES = (1, 10)


def timed(work: Callable[..., object], *arguments: object, **options: object) -> str:
    elapsed = seconds(partial(work, *arguments, **options))
    return f"{elapsed:.2f} s" if elapsed > 0.2 else f"{1000 * elapsed:.0f} ms"


def folder_of(name: str, files: list[samples.Sample], by_label: bool = False) -> str:
    for index, (file, label) in enumerate(files):
        path = Path(name, label if by_label else "", f"{index}.png")
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(file)
    return name


def documents(post: Callable[..., httpx.Response]) -> None:
    pdfs = [Path(f"{n}.pdf") for n in TIMES]
    for pdf, n in zip(pdfs, TIMES, strict=True):
        pdf.write_bytes(printed_document([MARKS] * 10 * n))
    work = "PDF of 10 and 100 pages, 15 cells each"
    row(f"`tables --out`, {work}", *(command("tables", p, "--out", "t.xlsx") for p in pdfs))
    row(
        "The same through `/tables`",
        *(timed(post, "/tables", content=p.read_bytes()) for p in pdfs),
    )
    row("The same through `read_tables`", *(timed(digitpad.read_tables, p) for p in pdfs))


def cells(check: Path, url: str) -> None:
    every = samples.labelled(check / "cells.zip")
    folders = [folder_of(f"cells{n}", every[: 300 * n]) for n in TIMES]
    row("`read`, 300 and 3,000 cells", *(command("read", f, "--out", "r.csv") for f in folders))
    with sync_playwright() as playwright, launch(playwright) as browser:

        def in_number_view(count: int) -> str:
            visitor = Visitor(browser.new_page(), f"{url}/#number")
            files = {f"{index}.jpg": file for index, (file, _) in enumerate(every[:count])}
            answers = []
            visitor.page.on("response", lambda r: "/read" in r.url and answers.append(r))

            def read_all() -> None:
                visitor.choose_files(files)
                while len(answers) < count:
                    visitor.page.wait_for_timeout(10)
                visitor.settle()

            return timed(read_all)

        row("The Number view, 10 and 100 cells", *(in_number_view(10 * n) for n in TIMES))


def teaching(check: Path, post: Callable[..., httpx.Response]) -> None:
    scans = [samples.scans(check, 50 * n) for n in TIMES]
    bodies = [
        {"examples": [{"image": base64.b64encode(s).decode(), "digit": int(d)} for s, d in some]}
        for some in scans
    ]
    hands = [post("/teach", json=body).json()["hand"] for body in bodies]
    row("`/teach`, 50 and 500 scans", *(timed(post, "/teach", json=body) for body in bodies))
    picture = {"image": bodies[0]["examples"][0]["image"]}
    row(
        "`/predict` with those hands",
        *(timed(post, "/predict", json=picture | {"hand": hand}) for hand in hands),
    )
    teach = digitpad.load().teach
    examples = [[(scan, int(digit)) for scan, digit in some] for some in scans]
    teach(examples[0])
    row("`Classifier.teach`, the same scans", *(timed(teach, some) for some in examples))
    folders = [folder_of(f"scans{len(some)}", some, by_label=True) for some in scans]
    row(
        "`train --from best`, the same scans",
        *(command("train", "--from", "best", "--data", f, "--out", "t.npz") for f in folders),
    )


def main(check: Path) -> None:
    configure_process()
    with running_server() as server, httpx.Client(base_url=server.url, timeout=120) as client:

        def post(route: str, **body: object) -> httpx.Response:
            return client.post(route, **body).raise_for_status()

        documents(post)
        cells(check, server.url)
        teaching(check, post)
    row(
        "`export` of `quick` and of `numbers`, 7 times its size",
        *(command("export", "--weights", name, "--out", "m.onnx") for name in ("quick", "numbers")),
    )


if __name__ == "__main__":
    check = Path(sys.argv[1]).resolve()
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        main(check)
