"""The routes that take pictures."""

from collections.abc import Awaitable, Callable
from typing import TypeVar

import orjson
from fastapi import APIRouter, Request, Response
from pydantic import BaseModel, ValidationError

from digitpad.digits.classify import Classifier, Prediction, prepare
from digitpad.digits.explain import Explanation, explain
from digitpad.errors import DigitpadError
from digitpad.reading.read import Reading, read
from digitpad.server.bodies import Upload, parse_many, parse_one, size_of
from digitpad.server.capacity import Intake, Lane
from digitpad.server.catalogue import Catalogue
from digitpad.server.errors import as_problem
from digitpad.server.grouping import Grouper
from digitpad.server.openapi import documented
from digitpad.server.schemas import Batch, ExplainQuery, FailedItem, PredictQuery, ReadQuery
from digitpad.server.settings import Settings

Query = TypeVar("Query", bound=BaseModel)

SMALL_BODY = 100_000  # bytes that are quick to parse
SMALL_PICTURE = 1_000_000  # pixels of a drawing; more is a photo


def picture_routes(catalogue: Catalogue, settings: Settings) -> APIRouter:
    router = APIRouter()
    intake = Intake(settings.body_timeout)
    # Drawings have a lane of their own, so that they never wait behind photos.
    light, heavy = Lane(1, settings.queue), Lane(settings.threads, settings.queue)
    groupers = {model: Grouper(model) for model in catalogue.classifiers.values()}

    async def answer(
        request: Request,
        work: Callable[[Upload], object],
        on_the_spot: Callable[[Upload], Awaitable[object]] | None = None,
    ) -> Response:
        content_type = request.headers.get("content-type", "")
        async with intake.holding(request) as body:
            if len(body) > SMALL_BODY:
                return await heavy.run(lambda: as_json(work(parse_one(body, content_type))))
            upload = parse_one(body, content_type)
            if on_the_spot and not isinstance(upload, bytes) and upload.size <= 32 * 32:
                return as_json(await on_the_spot(upload))  # less work than handing it to a thread
            lane = light if size_of(upload) <= SMALL_PICTURE else heavy
            return await lane.run(lambda: as_json(work(upload)))

    @router.post("/predict", **documented(PredictQuery, Prediction))
    async def predict(request: Request) -> Response:
        """Read one digit."""
        query = parse_query(request, PredictQuery)
        classifier = catalogue.pick(query.model)
        grouper = groupers[classifier]
        return await answer(
            request,
            lambda upload: grouper.judge_now([prepare(upload, query.normalize)])[0],
            lambda upload: grouper.judge(prepare(upload, query.normalize)),
        )

    @router.post("/predict/batch", **documented(PredictQuery, Batch, batch=True))
    async def predict_batch(request: Request) -> Response:
        """Read many digits. Results come in order, and a bad item gets an `error` in its place."""
        query = parse_query(request, PredictQuery)
        classifier = catalogue.pick(query.model)

        def work() -> Response:
            uploads = parse_many(body, request.headers.get("content-type", ""))
            return as_json(classify_batch(uploads, classifier, query.normalize, settings.threads))

        async with intake.holding(request) as body:
            return await heavy.run(work)

    @router.post("/read", **documented(ReadQuery, Reading))
    async def read_number(request: Request) -> Response:
        """Read a whole number, or several lines of them."""
        query = parse_query(request, ReadQuery)
        classifier = catalogue.pick(query.model)
        return await answer(request, lambda upload: read(upload, classifier, query.length))

    @router.post("/explain", **documented(ExplainQuery, Explanation))
    async def explain_digit(request: Request) -> Response:
        """Read one digit, and show each layer's activity and the evidence in the ink."""
        query = parse_query(request, ExplainQuery)
        classifier = catalogue.pick(query.model)
        return await answer(
            request, lambda upload: explain(upload, classifier, query.digit, query.normalize)
        )

    return router


def classify_batch(
    uploads: list[Upload | DigitpadError], classifier: Classifier, normalize: bool, threads: int
) -> Batch:
    digits, failures = [], {}
    for index, upload in enumerate(uploads):
        try:
            if isinstance(upload, DigitpadError):
                raise upload
            digits.append(prepare(upload, normalize))
        except DigitpadError as error:
            failures[index] = FailedItem(as_problem(error))
    predictions = iter(classifier.predict_in_parallel(digits, threads))
    return Batch([failures.get(index) or next(predictions) for index in range(len(uploads))])


def parse_query(request: Request, kind: type[Query]) -> Query:
    try:
        return kind.model_validate(
            dict(request.query_params) if request.scope["query_string"] else {}
        )
    except ValidationError as error:
        first = error.errors()[0]
        raise DigitpadError(f"?{first['loc'][0]}: {first['msg']}") from error


def as_json(content: object) -> Response:
    return Response(orjson.dumps(content), media_type="application/json")
