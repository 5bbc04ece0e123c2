"""A user's own examples, turned into a hand that the client keeps."""

from collections.abc import Generator
from contextlib import closing
from dataclasses import dataclass

from fastapi import APIRouter, Response

from digitpad.digits.hand import naming_example
from digitpad.errors import TooLarge
from digitpad.server.bodies import parse_examples
from digitpad.server.dependencies import DigitClassifier, Submitted
from digitpad.server.limits import MAX_BATCH_PIXELS
from digitpad.server.openapi import described, problems, teaching_body
from digitpad.server.queues import stop_if_client_left
from digitpad.server.schemas import Upload
from digitpad.server.sketches import drawn, pixels_in
from digitpad.vision.documents import Source

router = APIRouter(responses=problems())


@dataclass
class Taught:
    hand: str
    """Opaque. Send it as `hand` to `/predict`, `/predict/batch` or `/explain`, for this model."""
    model: str
    """The name of the model that was taught."""


@router.post("/teach", response_model=described(Taught), openapi_extra=teaching_body())
async def teach(classifier: DigitClassifier, submission: Submitted) -> Response:
    """Say what some pictures are, so that others like them are read that way. Nothing is stored."""

    def in_turn(examples: list[tuple[Upload, int | None]]) -> Generator[tuple[Source, int | None]]:
        for number, (upload, digit) in enumerate(examples, 1):
            stop_if_client_left()
            picture = drawn(upload)
            with naming_example(number), submission.worker.large_pictures.turn_for(picture):
                yield picture, digit

    def work() -> Taught:
        examples = parse_examples(submission.body, submission.content_type)
        if sum(pixels_in(picture) for picture, _ in examples) > MAX_BATCH_PIXELS:
            raise TooLarge(f"the examples may hold {MAX_BATCH_PIXELS // 10**6:,} megapixels in all")
        with closing(in_turn(examples)) as each:  # a bad example must give up its turn
            return Taught(classifier.teach(each), classifier.name)

    return await submission.answer(work)
