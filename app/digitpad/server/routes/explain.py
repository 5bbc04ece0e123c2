"""One digit, and why."""

from typing import Annotated

from fastapi import APIRouter, Query, Response

from digitpad.digits.explain import Explanation, explain
from digitpad.digits.neuron import Neuron, neuron
from digitpad.server.dependencies import DigitClassifier, Normalize, PageNumber, Submitted
from digitpad.server.openapi import described, picture_body, problems

EvidenceDigit = Annotated[
    int | None, Query(ge=0, le=9, description="The digit to show the evidence for")
]
LayerIndex = Annotated[int, Query(ge=0, description="Its place in `/explain`'s `layers`, from 0")]
UnitIndex = Annotated[
    int, Query(ge=0, description="Its place among that layer's `values`, row by row, from 0")
]

router = APIRouter(responses=problems())


@router.post("/explain", response_model=described(Explanation), openapi_extra=picture_body())
async def explain_digit(
    classifier: DigitClassifier,
    submission: Submitted,
    normalize: Normalize = True,
    digit: EvidenceDigit = None,
    page: PageNumber = None,
) -> Response:
    """Read one digit, and show each layer's activity and the evidence in the ink."""
    return await submission.answer_page(
        lambda picture: explain(picture, classifier, digit, normalize, submission.parcel.hand), page
    )


@router.post("/neuron", response_model=described(Neuron), openapi_extra=picture_body())
async def explain_neuron(
    classifier: DigitClassifier,
    submission: Submitted,
    layer: LayerIndex = 0,
    unit: UnitIndex = 0,
    normalize: Normalize = True,
    page: PageNumber = None,
) -> Response:
    """Show one neuron's arithmetic for a picture: inputs, weights, sum and activation."""
    return await submission.answer_page(
        lambda picture: neuron(picture, layer, unit, classifier, normalize), page
    )
