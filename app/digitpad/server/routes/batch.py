"""Many single digits in one request."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

from fastapi import APIRouter, Response

from digitpad.digits.classify import Prediction, prepare
from digitpad.digits.hand import Hand
from digitpad.errors import DigitpadError, TooLarge, is_out_of_memory
from digitpad.server.bodies import parse_many
from digitpad.server.dependencies import DigitClassifier, Normalize, PageNumber, Submitted
from digitpad.server.errors import Problem, as_problem
from digitpad.server.limits import MAX_BATCH_PIXELS
from digitpad.server.openapi import batch_body, described, problems
from digitpad.server.queues import stop_if_client_left
from digitpad.server.schemas import Parcel
from digitpad.server.sketches import drawn, pixels_in
from digitpad.vision.documents import Source, select_page
from digitpad.vision.normalise import Digit
from digitpad.vision.strokes import Sketch

router = APIRouter(responses=problems())


@dataclass
class FailedItem:
    error: Problem
    """What this item would have got as a request of its own."""


@dataclass
class Batch:
    results: list[Prediction | FailedItem]
    """One for each item, in order."""


class Item(NamedTuple):
    picture: Source | Sketch
    hand: Hand


@router.post("/predict/batch", response_model=described(Batch), openapi_extra=batch_body())
async def predict_batch(
    classifier: DigitClassifier,
    submission: Submitted,
    normalize: Normalize = True,
    page: PageNumber = None,
) -> Response:
    """Read many digits. Results come in order, and a bad item gets an `error` in its place."""
    worker = submission.worker

    def prepare_in_turn(item: Item) -> tuple[Digit | None, Hand]:
        picture = drawn(item.picture)
        with worker.large_pictures.turn_for(picture):
            return prepare(picture, normalize), item.hand

    def work() -> Batch:
        parsed, hand = parse_many(submission.body, submission.content_type)
        shared_hand = classifier.hand_of(hand)

        def unpack(parcel: Parcel) -> Item:
            upload, own_hand = parcel
            is_undrawn = isinstance(upload, Sketch) and page in (None, 1)
            picture = upload if is_undrawn else select_page(drawn(upload), page)
            return Item(picture, shared_hand if own_hand is None else classifier.hand_of(own_hand))

        parcels = [
            FailedItem(as_problem(item)) if isinstance(item, DigitpadError) else item
            for item in parsed
        ]
        items = each_still_good(unpack, parcels)
        check_pixels([item.picture for item in items if not isinstance(item, FailedItem)])
        digits = each_still_good(prepare_in_turn, items)
        good = [item[0] for item in digits if not isinstance(item, FailedItem)]
        answers = iter(classifier.predict_in_parallel(good, worker.threads))

        def answer(digit: Digit | None, hand: Hand) -> Prediction:
            return hand.correct(digit, next(answers))

        return Batch([item if isinstance(item, FailedItem) else answer(*item) for item in digits])

    return await submission.answer(work)


def each_still_good[Before, After](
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


def check_pixels(pictures: list[Source | Sketch]) -> None:
    if sum(map(pixels_in, pictures)) > MAX_BATCH_PIXELS:
        raise TooLarge(f"a batch may hold {MAX_BATCH_PIXELS // 10**6:,} megapixels in all")
