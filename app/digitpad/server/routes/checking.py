"""What checking a reading needs: a page that any browser can show, and a workbook of the result."""

import io
from typing import Annotated, Any

from fastapi import APIRouter, HTTPException, Response
from PIL import Image
from pydantic import BaseModel, FailFast, Field

from digitpad.digits.verdict import Status
from digitpad.errors import DigitpadError, TooLarge
from digitpad.server.bodies import is_json, load_json, validated
from digitpad.server.dependencies import PageNumber, Submitted
from digitpad.server.limits import SMALL_PICTURE
from digitpad.server.openapi import picture_body, problems, request_body, schema_of
from digitpad.server.queues import stop_if_client_left
from digitpad.server.schemas import from_base64
from digitpad.system.workbook import MEDIA_TYPE, Sheet, SheetCell, as_thumbnail, write_workbook
from digitpad.vision.decode import decode
from digitpad.vision.documents import Page, Source, count_pixels
from digitpad.vision.normalise import CLOSE_LOOK

LONGEST_SIDE = 3000  # of a page as it is sent
# The limits on a workbook. docs/api.md states each one.
MAX_SHEETS = 1_000
MAX_COLUMNS = 1_000
MAX_WORKBOOK_CELLS = 50_000
MAX_WORKBOOK_PICTURES = 5_000
MAX_CELL_TEXT = 1_000

Count = Annotated[int, Field(ge=0, le=MAX_WORKBOOK_CELLS)]

router = APIRouter(responses=problems())


class CheckedCell(BaseModel):
    text: str = Field(description="As it should stand", max_length=MAX_CELL_TEXT)
    status: Status = Field("ok", description="`unsure` is coloured")
    span: tuple[Count, Count] = Field((1, 1), description="The rows and columns that it covers")
    picture: str | None = Field(None, description="To show in the cell: base64, or a data URL")


class CheckedTable(BaseModel):
    name: str = Field("Table", description="For its sheet", max_length=MAX_CELL_TEXT)
    doubt: str | None = Field(
        None, description="Why its shape may be wrong", max_length=MAX_CELL_TEXT
    )
    rows: Annotated[
        list[Annotated[list[CheckedCell], Field(max_length=MAX_COLUMNS), FailFast()]],
        Field(description="Lists of cells"),
        FailFast(),
    ]


class CheckedTables(BaseModel):
    tables: Annotated[
        list[CheckedTable],
        Field(description="One for each sheet", min_length=1, max_length=MAX_SHEETS),
        FailFast(),
    ]


def answers_with(media_type: str, description: str) -> dict[str, Any]:
    content = {media_type: {"schema": {"type": "string", "format": "binary"}}}
    return {
        "response_class": Response,
        "responses": {200: {"description": description, "content": content}},
    }


@router.post(
    "/picture",
    openapi_extra=picture_body(),
    **answers_with("image/jpeg", "With `X-Page-Count`, `X-Page-Width` and `X-Page-Height`"),
)
async def picture_of_page(submission: Submitted, page: PageNumber = None) -> Response:
    """One page as a JPEG, the first by default. Its headers give the size that boxes refer to."""
    return await submission.answer_page(as_jpeg, page or 1)


def as_jpeg(source: Source) -> Response:
    picture = decode(source, CLOSE_LOOK)
    image = Image.fromarray(picture.pixels)
    image.thumbnail((LONGEST_SIDE, LONGEST_SIDE))
    file = io.BytesIO()
    image.save(file, "JPEG", quality=88)
    headers = {
        "X-Page-Count": str(source.page_count if isinstance(source, Page) else 1),
        "X-Page-Width": str(picture.width),
        "X-Page-Height": str(picture.height),
    }
    return Response(file.getvalue(), headers=headers, media_type="image/jpeg")


WORKBOOK_BODY = {
    "schema": schema_of(CheckedTables),
    "example": {"tables": [{"rows": [[{"text": "04"}, {"text": "12.5", "status": "unsure"}]]}]},
}


@router.post(
    "/workbook",
    openapi_extra=request_body({"application/json": WORKBOOK_BODY}),
    **answers_with(MEDIA_TYPE, "An .xlsx file"),
)
async def workbook_of_tables(submission: Submitted) -> Response:
    """Make an Excel workbook of tables, such as those from `/tables` once they are corrected."""
    if not is_json(submission.content_type):
        raise HTTPException(415, "the tables must come as application/json")

    def work() -> Response:
        tables = validated(CheckedTables, load_json(submission.body)).tables
        check_size([cell for table in tables for row in table.rows for cell in row])
        sheets = (
            Sheet(table.name, [list(map(as_sheet_cell, row)) for row in table.rows], table.doubt)
            for table in tables
        )
        headers = {"Content-Disposition": 'attachment; filename="tables.xlsx"'}
        return Response(write_workbook(sheets), headers=headers, media_type=MEDIA_TYPE)

    return await submission.answer(work)


def check_size(cells: list[CheckedCell]) -> None:
    if len(cells) > MAX_WORKBOOK_CELLS:
        raise TooLarge(f"a workbook may hold {MAX_WORKBOOK_CELLS:,} cells")
    if sum(bool(cell.picture) for cell in cells) > MAX_WORKBOOK_PICTURES:
        raise TooLarge(f"a workbook may hold {MAX_WORKBOOK_PICTURES:,} pictures")


def as_sheet_cell(cell: CheckedCell) -> SheetCell:
    picture = thumbnail_of(cell.picture) if cell.picture else None
    return SheetCell(cell.text, cell.status == "unsure", cell.span, picture)


def thumbnail_of(encoded: str) -> bytes:
    """Decoded and encoded afresh, so that only pixels reach the workbook."""
    stop_if_client_left()
    try:
        data = from_base64(encoded)
    except DigitpadError:
        raise DigitpadError("a `picture` is not base64, nor a data URL that holds it") from None
    if count_pixels(data) > SMALL_PICTURE:
        raise TooLarge(f"a cell's picture may have {SMALL_PICTURE:,} pixels")
    return as_thumbnail(Image.fromarray(decode(data, SMALL_PICTURE).pixels))
