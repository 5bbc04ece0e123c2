"""Many single digits in one request."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeVar

from fastapi import APIRouter, Response

from digitpad.digits.classify import Prediction, prepare
from digitpad.errors import DigitpadError, TooLarge, is_out_of_memory
from digitpad.server.bodies import parse_many
from digitpad.server.dependencies import DigitClassifier, Normalize, PageNumber, Submitted
from digitpad.server.errors import Problem, as_problem
from digitpad.server.limits import MAX_BATCH_PIXELS
from digitpad.server.openapi import batch_body, described, problems
from digitpad.server.queues import stop_if_client_left
from digitpad.vision.documents import Source, count_pixels, select_page
from digitpad.vision.normalise import Digit

Before = TypeVar("Before")
After = TypeVar("After")

router = APIRouter(responses=problems())


@dataclass
class FailedItem:
    error: Problem
    """What this item would have got as a request of its own."""


@dataclass
class Batch:
    results: list[Prediction | FailedItem]
    """One for each item, in order."""


@router.post("/predict/batch", response_model=described(Batch), openapi_extra=batch_body())
async def predict_batch(
    classifier: DigitClassifier,
    submission: Submitted,
    normalize: Normalize = True,
    page: PageNumber = None,
) -> Response:
    """Read many digits. Results come in order, and a bad item gets an `error` in its place."""
    worker = submission.worker

    def prepare_in_turn(picture: Source) -> Digit | None:
        with worker.large_pictures.turn_for(picture):
            return prepare(picture, normalize)

    def work() -> Batch:
        uploads = [
            FailedItem(as_problem(item)) if isinstance(item, DigitpadError) else item
            for item in parse_many(submission.body, submission.content_type)
        ]
        pictures = each_still_good(lambda upload: select_page(upload, page), uploads)
        check_pixels([item for item in pictures if not isinstance(item, FailedItem)])
        digits = each_still_good(prepare_in_turn, pictures)
        good = [item for item in digits if not isinstance(item, FailedItem)]
        answers = iter(classifier.predict_in_parallel(good, worker.threads))
        return Batch([item if isinstance(item, FailedItem) else next(answers) for item in digits])

    return await submission.answer(work)


def each_still_good(
    step: Callable[[Before], After], items: list[Before | FailedItem]
) -> list[After | FailedItem]:
    """Apply `step` to the items that have not failed. One that fails now stays in its place."""
    results: list[After | FailedItem] = []
    for item in items:
        stop_if_client_left()
        try:
            results.append(item if isinstance(item, FailedItem) else step(item))
        except Exception as error:
            if not isinstance(error, DigitpadError) and not is_out_of_memory(error):
                raise
            results.append(FailedItem(as_problem(error)))
    return results


def check_pixels(pictures: list[Source]) -> None:
    if sum(map(count_pixels, pictures)) > MAX_BATCH_PIXELS:
        raise TooLarge(f"a batch may hold {MAX_BATCH_PIXELS // 10**6:,} megapixels in all")
