"""Ruled tables."""

from fastapi import APIRouter, Response

from digitpad.errors import TooLarge
from digitpad.reading.tables import Tables, read_tables
from digitpad.server.dependencies import LineReader, PageNumber, Rotation, Submitted
from digitpad.server.limits import MAX_BATCH_PIXELS
from digitpad.server.openapi import described, picture_body, problems
from digitpad.server.queues import stop_if_client_left
from digitpad.vision.documents import Source, count_pixels

router = APIRouter(responses=problems())


@router.post("/tables", response_model=described(Tables), openapi_extra=picture_body())
async def read_ruled_tables(
    reader: LineReader, submission: Submitted, page: PageNumber = None, rotation: Rotation = None
) -> Response:
    """Read each ruled table, cell by cell, on every page or on the one that `page` names."""

    def work(source: Source) -> Tables:
        if count_pixels(source) > MAX_BATCH_PIXELS:
            raise TooLarge(
                f"the pages have over {MAX_BATCH_PIXELS // 10**6:,} megapixels in all: "
                "ask for one at a time with ?page=N"
            )
        turn = submission.turn(rotation)
        return read_tables(source, reader, rotation=turn, before_page=stop_if_client_left)

    return await (submission.answer_page(work, page) if page else submission.answer_document(work))
