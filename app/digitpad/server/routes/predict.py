"""One digit."""

from collections.abc import Callable, Coroutine
from typing import Any

import numpy as np
from fastapi import APIRouter, Request, Response
from fastapi.routing import APIRoute

from digitpad.digits.classify import Prediction, prepare
from digitpad.server.dependencies import (
    DigitClassifier,
    Normalize,
    PageNumber,
    Submitted,
    digit_classifier,
    submitted,
    this_worker,
)
from digitpad.server.openapi import described, picture_body, problems
from digitpad.server.submission import as_response
from digitpad.vision.documents import Source

TINY_PICTURE = 32 * 32  # pixels that are less work to read than to hand to a thread


class QuickWithoutQuery(APIRoute):
    """With no query to parse, the endpoint is called with its dependencies' defaults. FastAPI's
    solving of them takes about as long as running the network."""

    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        solve_and_call = super().get_route_handler()

        async def handle(request: Request) -> Response:
            if request.scope["query_string"]:
                return await solve_and_call(request)
            worker = await this_worker(request)
            return await predict(await digit_classifier(worker), await submitted(request, worker))

        return handle


router = APIRouter(route_class=QuickWithoutQuery, responses=problems())


@router.post("/predict", response_model=described(Prediction), openapi_extra=picture_body())
async def predict(
    classifier: DigitClassifier,
    submission: Submitted,
    normalize: Normalize = True,
    page: PageNumber = None,
) -> Response:
    """Read one digit."""
    batcher, upload = submission.worker.batcher_for(classifier), submission.small_upload
    is_plain = upload is not None and page is None and submission.parcel.hand is None
    if is_plain and isinstance(upload, np.ndarray) and upload.size <= TINY_PICTURE:
        return as_response(await batcher.predict(prepare(upload, normalize)))

    def work(picture: Source) -> Prediction:
        hand = classifier.hand_of(submission.parcel.hand)
        digit = prepare(picture, normalize)
        return hand.correct(digit, batcher.predict_now([digit])[0])

    return await submission.answer_page(work, page)
