"""A request's body on its way to an answer, through the queue that suits it."""

from collections.abc import Callable
from dataclasses import dataclass

import msgspec
from fastapi import Request, Response

from digitpad.server.bodies import parse_one
from digitpad.server.limits import SMALL_BODY, SMALL_PICTURE
from digitpad.server.schemas import Parcel, Upload
from digitpad.server.sketches import drawn, in_own_units, pixels_in
from digitpad.server.state import Worker
from digitpad.vision.documents import Source, format_of, select_page
from digitpad.vision.strokes import Sketch


@dataclass
class Submission:
    """Each `work` runs in a thread. What it returns is sent as JSON, unless it is a Response."""

    request: Request
    worker: Worker
    body: bytes
    parsed: Parcel | None = None

    @property
    def content_type(self) -> str:
        return self.request.headers.get("content-type", "")

    @property
    def parcel(self) -> Parcel:
        """What a body of one picture holds. Unless the body is small, only a `work` may ask."""
        if self.parsed is None:
            self.parsed = parse_one(self.body, self.content_type)
        return self.parsed

    @property
    def small_upload(self) -> Upload | None:
        """The picture, if the body is small enough to parse on the event loop."""
        return self.parcel.upload if len(self.body) <= SMALL_BODY else None

    def turn(self, rotation: int | None) -> int | None:
        """Strokes say which way is down, so no other turn is tried unasked."""
        return (rotation or 0) if isinstance(self.parcel.upload, Sketch) else rotation

    async def answer_page(self, work: Callable[[Source], object], page: int | None) -> Response:
        """For a route that reads one picture: an image, or one page of a document."""
        return await self.with_upload(work, lambda upload: select_page(upload, page))

    async def answer_document(self, work: Callable[[Source], object]) -> Response:
        """For a route that goes through the pages itself."""
        return await self.with_upload(work, lambda upload: upload)

    async def answer(self, work: Callable[[], object]) -> Response:
        """For a route that parses `body` itself. It queues with the photos."""
        return await self.worker.photos.run(lambda: as_response(work()), self.request)

    async def with_upload(
        self, work: Callable[[Source], object], select: Callable[[Source], Source]
    ) -> Response:
        small = self.small_upload

        def job() -> Response:
            upload = self.parcel.upload
            source = select(drawn(upload))
            with self.worker.large_pictures.turn_for(source):
                answer = work(source)
            if isinstance(upload, Sketch) and not isinstance(answer, Response):
                answer = in_own_units(answer, upload)
            return as_response(answer)

        is_drawing = small is not None and is_light_work(small)
        queue = self.worker.drawings if is_drawing else self.worker.photos
        return await queue.run(job, self.request)


def is_light_work(upload: Upload) -> bool:
    # Even to count a document's pixels may take long, which the event loop cannot afford.
    if isinstance(upload, bytes) and format_of(upload):
        return False
    return pixels_in(upload) <= SMALL_PICTURE


def as_response(content: object) -> Response:
    if isinstance(content, Response):
        return content
    return Response(msgspec.json.encode(content), media_type="application/json")
