"""What training leaves behind: runs to replay, and models to download or delete."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Annotated, Any

import msgspec
from fastapi import APIRouter, Depends, HTTPException, Path, Query, Response
from fastapi.responses import FileResponse

from digitpad.digits.classify import Classifier, prepare
from digitpad.models.folder import SavedModel
from digitpad.models.model import NOT_A_DIGIT
from digitpad.server.dependencies import Normalize, Submitted, ThisWorker
from digitpad.server.guards import may_train, refusals
from digitpad.server.jobs.records import Record, Tiles
from digitpad.server.openapi import described, picture_body
from digitpad.server.submission import as_response
from digitpad.vision.documents import Source

RunId = Annotated[str, Path(description="From the run's `accepted` event")]
Name = Annotated[str, Path(description="A model in the models folder")]
Frame = Annotated[int, Query(ge=0, le=1000, description="From one of the run's `frame` events")]
Label = Annotated[int, Query(ge=0, le=9, description="What the digits are")]
Answer = Annotated[int, Query(ge=0, le=NOT_A_DIGIT, description="What was answered; 10 for none")]
WEIGHTS_FILE = "application/octet-stream"

router = APIRouter(dependencies=[Depends(may_train)], responses=refusals())


@dataclass
class Guess:
    """It has no status, since a network is calibrated only once its training ends."""

    digit: int | None
    """The likeliest digit, or null for no ink."""
    probabilities: list[float] | None
    """The softmax over the ten digits."""


def recorded(worker: ThisWorker, run: RunId) -> Iterator[Record]:
    if not (record := Record.find(worker.folder, run)):
        raise HTTPException(404, "there is no such run: only a saved model's is kept for long")
    try:
        yield record
    except FileNotFoundError as error:
        raise HTTPException(404, "the run did not get that far") from error


def saved_model(worker: ThisWorker, name: Name) -> SavedModel:
    if name in worker.catalogue.models:
        raise HTTPException(403, "that is one of the server's own models, not a trained one")
    if not (saved := worker.folder.get(name)):
        raise HTTPException(404, "there is no such model in the models folder")
    return saved


Recorded = Annotated[Record, Depends(recorded)]
Saved = Annotated[SavedModel, Depends(saved_model)]


@router.get("/train/runs/{run}", response_model=list[dict[str, Any]])
def events(record: Recorded) -> Response:
    """A run's events again, but for `download`, `step` and `failed`."""
    return as_response([msgspec.Raw(event) for event in record.events()])


@router.post(
    "/train/runs/{run}/predict", response_model=described(Guess), openapi_extra=picture_body()
)
async def guess(
    record: Recorded, submission: Submitted, frame: Frame, normalize: Normalize = True
) -> Response:
    """Ask the network as it was at one frame of its training."""

    def work(picture: Source) -> Guess:
        classifier = Classifier(record.model_at(frame), record.run)
        chances = classifier.predict([prepare(picture, normalize)])[0].probabilities
        return Guess(chances.index(max(chances)) if chances else None, chances)

    return await submission.answer_page(work, None)


@router.get("/train/runs/{run}/digits", response_model=described(Tiles))
def digits(record: Recorded, label: Label, answer: Answer) -> Response:
    """The first test digits in one cell of a finished run's confusion matrix."""
    return as_response(record.digits(label, answer))


@router.get(
    "/models/{name}/weights",
    response_class=FileResponse,
    responses={200: {"content": {WEIGHTS_FILE: {}}}},
)
def download(saved: Saved) -> Response:
    """A trained model's weights file."""
    headers = {"Cache-Control": "no-cache"}  # the name may come to mean other weights
    return FileResponse(saved.path, 200, headers, WEIGHTS_FILE, filename=saved.path.name)


@router.delete("/models/{name}", status_code=204)
def delete(worker: ThisWorker, saved: Saved) -> None:
    """Delete a trained model, and the record of its run."""
    try:
        saved.path.unlink(missing_ok=True)
    except OSError as error:
        raise HTTPException(403, f"the model cannot be deleted: {error.strerror}") from error
    record = Record.of(worker.folder, saved)
    # A copy of the file under another name shares the record.
    if record and all(Record.of(worker.folder, other) != record for other in worker.folder.all()):
        record.delete()
