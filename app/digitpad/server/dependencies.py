"""What a route may ask for. Each is async, since FastAPI would give any other a thread."""

from typing import Annotated

from anyio import to_thread
from fastapi import Depends, Query, Request

from digitpad.digits.classify import Classifier
from digitpad.reading.reader import Reader
from digitpad.server.state import Worker
from digitpad.server.submission import Submission
from digitpad.vision.documents import MAX_PAGES

ModelName = Annotated[str | None, Query(description="A name from `/models`")]
Normalize = Annotated[bool, Query(description="`false` only resizes the picture to 28x28")]
PageNumber = Annotated[
    int | None, Query(ge=1, le=MAX_PAGES, description="The page of a PDF or TIFF, from 1")
]
Rotation = Annotated[
    int | None,
    Query(
        ge=0,
        le=270,
        multiple_of=90,
        description="Degrees to turn each page clockwise. By default, whatever reads best.",
    ),
]


async def this_worker(request: Request) -> Worker:
    worker: Worker = request.state.worker
    return worker


ThisWorker = Annotated[Worker, Depends(this_worker)]


async def digit_classifier(worker: ThisWorker, model: ModelName = None) -> Classifier:
    if model and (saved := await saved_classifier(worker, model)):
        return saved
    return worker.classifiers[worker.catalogue.choose(model, "digit")]


async def line_reader(worker: ThisWorker, model: ModelName = None) -> Reader:
    """A digit model reads no lines, so its name stands for the default."""
    if model and (model in worker.classifiers or await saved_classifier(worker, model)):
        model = None
    return worker.readers[worker.catalogue.choose(model, "line")]


async def saved_classifier(worker: Worker, name: str) -> Classifier | None:
    """Only a name that is not in the catalogue costs a look at the disk."""
    if name in worker.catalogue.models:
        return None
    return await to_thread.run_sync(worker.saved_classifier, name)


async def submitted(request: Request, worker: ThisWorker) -> Submission:
    return Submission(request, worker, await request.body())


DigitClassifier = Annotated[Classifier, Depends(digit_classifier)]
LineReader = Annotated[Reader, Depends(line_reader)]
Submitted = Annotated[Submission, Depends(submitted)]
