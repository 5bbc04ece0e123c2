"""How well a line model reads labelled pictures, and how far its confidence can be trusted."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from digitpad.data.labelled import Labelled
from digitpad.data.lines.generate import Line
from digitpad.errors import DigitpadError
from digitpad.models.line_output import as_classes
from digitpad.models.model import BOX_ROWS
from digitpad.nn.ctc import ctc
from digitpad.nn.network import Network
from digitpad.reading.decoding import tidied
from digitpad.reading.read import read
from digitpad.reading.reader import Reader
from digitpad.reading.verdict import least_confidence
from digitpad.system.file_pool import over_files
from digitpad.training.line_course import as_batch

# These three were chosen on real handwriting: see the model card.
LEAST_OK = 0.94
SHARPENING = 0.83  # of the temperature: real lines are seldom as unclear as generated ones
SMALL_WRITING_POWER = 1.25  # small writing hides its points more often than the generator does
MOST_OK = 0.98  # a few wrong labels must not put `ok` out of reach
WRONG_OK = 0.02  # the share of wrong `ok` allowed on held-out pictures, wrong labels included


class Answer(NamedTuple):
    truth: Labelled
    text: str
    ok: bool
    confidence: float

    @property
    def right(self) -> bool:
        """A decimal comma counts as a point."""
        read, written = (
            list(map(tidied, text.replace(",", ".").splitlines()))
            for text in (self.text, self.truth.text)
        )
        return read == written


@dataclass(frozen=True)
class LineEvaluation:
    answers: list[Answer]

    def summary(self) -> dict[str, Any]:
        trusted = [answer for answer in self.answers if answer.ok]
        wrong = [answer for answer in self.answers if not answer.right]
        return {
            "accuracy": 1 - len(wrong) / len(self.answers),
            "count": len(self.answers),
            "ok": len(trusted) / len(self.answers),
            "wrong_among_ok": sum(answer.ok for answer in wrong) / max(len(trusted), 1),
            "misread": [
                {"file": str(a.truth.file), "label": a.truth.text, "text": a.text, "ok": a.ok}
                for a in wrong
            ],
        }

    def __str__(self) -> str:
        return (
            "{accuracy:.2%} of {count:,} pictures exact; {ok:.2%} ok, "
            "and {wrong_among_ok:.2%} of those wrong".format_map(self.summary())
        )


def evaluate_lines(reader: Reader, pictures: Sequence[Labelled]) -> LineEvaluation:
    """Read each picture as the server would."""
    return LineEvaluation(list(over_files(partial(answer_for, reader), pictures)))


def answer_for(reader: Reader, picture: Labelled) -> Answer:
    try:
        reading = read(picture.file, reader)
    except DigitpadError as error:
        raise DigitpadError(f"{picture.file}: {error}") from error
    confidence = min((field.confidence for field in reading.fields), default=0)
    return Answer(picture, reading.text, reading.status == "ok", confidence)


def fit_temperature(network: Network, batches: Sequence[Sequence[Line]]) -> float:
    """The temperature under which held-out lines' texts are likeliest."""
    network = network.for_inference()
    logits = [network.output(as_batch(lines))[:-BOX_ROWS, 0] for lines in batches]
    texts = [[as_classes(line.text) for line in lines] for lines in batches]

    def loss(temperature: float) -> float:
        return sum(
            len(own) * ctc(x / temperature, own)[0] for x, own in zip(logits, texts, strict=True)
        )

    return float(min(np.geomspace(0.7, 2, 12).tolist(), key=loss))


def fit_least_ok(evaluation: LineEvaluation) -> float:
    """The lowest threshold at which few enough of the held-out `ok` answers are wrong."""
    for least in np.arange(LEAST_OK, MOST_OK, 0.01).round(2).tolist():
        trusted = [
            a
            for a in evaluation.answers
            if a.ok and a.confidence >= least_confidence(a.text, least)
        ]
        if sum(not answer.right for answer in trusted) <= WRONG_OK * len(trusted):
            return float(least)
    return MOST_OK
