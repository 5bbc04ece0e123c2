"""Whole numbers."""

from typing import Annotated

from fastapi import APIRouter, Query, Response

from digitpad.reading.read import MAX_LENGTH, read
from digitpad.reading.results import Reading
from digitpad.server.dependencies import LineReader, PageNumber, Rotation, Submitted
from digitpad.server.openapi import described, picture_body, problems

Length = Annotated[int | None, Query(ge=1, le=MAX_LENGTH, description="How many digits to expect")]

router = APIRouter(responses=problems())


@router.post("/read", response_model=described(Reading), openapi_extra=picture_body())
async def read_number(
    reader: LineReader,
    submission: Submitted,
    length: Length = None,
    page: PageNumber = None,
    rotation: Rotation = None,
) -> Response:
    """Read a whole number, or several lines of them."""
    return await submission.answer_page(
        lambda picture: read(picture, reader, length, rotation=submission.turn(rotation)), page
    )
