"""Drawings that arrive together go through the network together, which is far cheaper."""

import asyncio
from collections.abc import Sequence

from digitpad.digits.classify import Classifier, Prediction
from digitpad.vision.normalise import Digit

# Every batch is filled up to this size. Matrix products of another shape round differently, and
# an answer must not depend, even in its last figure, on who else is asking.
BATCH = 4


class Batcher:
    """It sets no timer: a batch is whatever came in the last turn or two of the event loop."""

    def __init__(self, classifier: Classifier) -> None:
        self.classifier = classifier
        self.waiting: list[tuple[Digit, asyncio.Future[Prediction]]] = []

    def predict_now(self, digits: Sequence[Digit | None]) -> list[Prediction]:
        """One batch, on any thread. Either none of it is blank, or all of it."""
        return self.classifier.predict([*digits, *[digits[0]] * (BATCH - len(digits))])

    def predict(self, digit: Digit | None) -> asyncio.Future[Prediction]:
        loop = asyncio.get_running_loop()
        answer: asyncio.Future[Prediction] = loop.create_future()
        if digit is None:
            answer.set_result(self.predict_now([None])[0])
            return answer
        if not self.waiting:
            loop.call_soon(self.answer_all)
        self.waiting.append((digit, answer))
        return answer

    def answer_all(self) -> None:
        waiting = [(digit, answer) for digit, answer in self.waiting if not answer.cancelled()]
        # Under load the next turn fills up the last batch, which padding would only waste.
        due = len(waiting) // BATCH * BATCH or len(waiting)
        waiting, self.waiting = waiting[:due], waiting[due:]
        if self.waiting:
            asyncio.get_running_loop().call_soon(self.answer_all)
        for start in range(0, len(waiting), BATCH):
            digits, answers = zip(*waiting[start : start + BATCH], strict=True)
            try:
                predictions = self.predict_now(digits)
            except Exception as error:  # no request may be left waiting
                for answer in answers:
                    answer.set_exception(error)
            else:
                for answer, prediction in zip(answers, predictions, strict=False):
                    answer.set_result(prediction)
