"""Measure a line model through the real HTTP path, and print the model card's table.

python scripts/number_accuracy.py CHECK [--weights FILE] [--most N]
"""

import re
from collections.abc import Iterable
from difflib import SequenceMatcher
from pathlib import Path
from typing import Any

import httpx

import samples
from accuracy import Answers, ask, is_ok, model_to_measure, print_table
from form_samples import KINDS, filled_fields

ROWS = ("bare", "ruled", "boxes")


def number_sets(check: Path, most: int | None) -> dict[str, Iterable[samples.Sample]]:
    sets = {
        "cells": samples.labelled(check / "cells.zip", most),
        "cheques": samples.labelled(check / "cheques.zip", most),
        "marked-numbers": samples.numbers(check, most, name="marked-numbers"),
        "numbers": samples.numbers(check, most),
        "with a point or minus": samples.numbers(check, min(most or 600, 600), signs=True),
    }
    for style in ROWS:
        sets[f"six scans, {style}"] = samples.scanned_rows(check, style, min(most or 300, 300))
    for kind in KINDS:
        sets[f"six scans, {kind}"] = filled_fields(check, kind, (most or 600) // 6)
    return sets


def as_scored(name: str, text: str) -> str:
    """What a set's labels record of a text."""
    if name == "cheques":
        return re.sub(r"\D", "", text)
    if name in ("marked-numbers", "pages"):
        text = text.replace(" ", "")
    return text.replace(",", ".") if name in ("cells", "marked-numbers") else text


def read_set(client: httpx.Client, name: str, questions: Iterable[samples.Sample]) -> Answers:
    return Answers(
        [
            (answer | {"text": as_scored(name, answer["text"])}, as_scored(name, truth))
            for answer, truth in ask(client, "/read", questions).pairs
        ]
    )


def measure(client: httpx.Client, check: Path, most: int | None) -> dict[str, Answers]:
    sets = number_sets(check, most) | {"pages": samples.pages(check)}
    return {name: read_set(client, name, questions) for name, questions in sets.items()}


def has_sign(answer: dict[str, Any], truth: str) -> bool:
    return all(sign in answer["text"] for sign in truth if not sign.isdigit())


def page_figures(pages: Answers) -> tuple[bool, float]:
    """Whether every line was found, and the share of digits that were read."""
    texts = [(answer["text"], truth) for answer, truth in pages.pairs]
    lines = all(text.count("\n") == truth.count("\n") for text, truth in texts)
    bare = [(text.replace("\n", ""), truth.replace("\n", "")) for text, truth in texts]
    matched = sum(
        block.size for pair in bare for block in SequenceMatcher(None, *pair).get_matching_blocks()
    )
    return lines, matched / sum(len(truth) for _, truth in bare)


def main() -> None:
    with model_to_measure(__doc__, "numbers") as (client, check, most):
        results = measure(client, check, most)
    pages, signed = results.pop("pages"), results["with a point or minus"]
    print_table(results)
    print("Pages: every line found: {}; digits read: {:.1%}".format(*page_figures(pages)))
    lost = signed.where(lambda *pair: is_ok(*pair) and not has_sign(*pair))
    print(f"Signs: in the text: {signed.share(has_sign):.1%}; `ok` with it missing: {len(lost)}")


if __name__ == "__main__":
    main()
