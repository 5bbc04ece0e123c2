"""Measure `/tables` over HTTP, and print the table in docs/tables.md.

python scripts/table_accuracy.py CHECK_FOLDER [--url URL] [--errors]
"""

import argparse
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from dataclasses import dataclass, field
from itertools import chain
from pathlib import Path

import httpx

from harness import running_server
from table_samples import Cells, TableSample, generated, photographed

MEASURED_SEED = 9000  # the finder was developed on photos from lower seeds


@dataclass
class Score:
    photos: int = 0
    right_shape: int = 0
    all_right: int = 0
    cells: int = 0
    exact: int = 0
    numbers: int = 0
    exact_numbers: int = 0
    unsure: int = 0
    ok_and_wrong: int = 0
    errors: list[str] = field(default_factory=list)

    def add(self, truth: Cells, rows: list[list[dict]]) -> None:
        """In a table of the wrong shape no cell counts as exact, and every `ok` one as wrong."""
        self.photos += 1
        wanted = list(chain.from_iterable(truth))
        self.cells += sum(text != "*" for text in wanted)
        self.numbers += sum(text not in ("*", "?", "") for text in wanted)
        found = list(chain.from_iterable(rows))
        if list(map(len, rows)) != list(map(len, truth)):
            self.ok_and_wrong += sum(cell["status"] == "ok" for cell in found)
            self.errors.append(f"photo {self.photos}: {len(rows)} rows, {len(found)} cells")
            return
        self.right_shape += 1
        errors_before = len(self.errors)
        for index, (text, cell) in enumerate(zip(wanted, found, strict=True)):
            if text == "*":
                continue
            exact = cell["text"].replace(",", ".") == text
            self.exact += exact
            self.exact_numbers += exact and text not in ("?", "")
            self.unsure += cell["status"] == "unsure"
            self.ok_and_wrong += cell["status"] == "ok" and not exact
            if not exact:
                place = f"photo {self.photos}, cell {divmod(index, len(truth[0]))}"
                self.errors.append(f"{place}: {text!r} read as {cell['text']!r}, {cell['status']}")
        self.all_right += len(self.errors) == errors_before


def score(client: httpx.Client, samples: Iterable[TableSample]) -> Score:
    """Of the largest table in each photo: some show part of another."""
    result = Score()
    for data, truth in samples:
        tables = (
            client.post("/tables", content=data).raise_for_status().json()["pages"][0]["tables"]
        )
        largest = max(tables, key=lambda table: table["box"][2] * table["box"][3], default={})
        result.add(truth, largest.get("rows", []))
    return result


def sets(check: Path) -> Iterator[tuple[str, Iterable[TableSample]]]:
    yield "Logbook and mark sheets", photographed(check, "tables")
    yield "Newspaper sudokus", photographed(check, "grids")
    yield "Generated photos", generated(check, 50, MEASURED_SEED)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("check", type=Path, help="the folder of check sets")
    parser.add_argument("--url", help="a running server (default: start one)")
    parser.add_argument("--errors", action="store_true", help="list each wrong cell")
    options = parser.parse_args()
    with ExitStack() as stack:
        url = options.url or stack.enter_context(running_server()).url
        client = stack.enter_context(httpx.Client(base_url=url, timeout=120))
        print(
            "| Set | Photos | Right shape | Every cell right | Cells exact | Numbers exact "
            "| Cells `unsure` | Cells `ok` and wrong |\n" + "|---" * 8 + "|"
        )
        for name, samples in sets(options.check):
            s = score(client, samples)
            print(
                f"| {name} | {s.photos} | {s.right_shape} | {s.all_right} "
                f"| {s.exact / s.cells:.1%} | {s.exact_numbers / s.numbers:.1%} "
                f"| {s.unsure / s.cells:.1%} | {s.ok_and_wrong} of {s.cells:,} |",
                *(s.errors if options.errors else []),
                sep="\n",
                flush=True,
            )


if __name__ == "__main__":
    main()
