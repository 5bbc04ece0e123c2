"""One digit, and why."""

from typing import Annotated

from fastapi import APIRouter, Query, Response

from digitpad.digits.explain import Explanation, explain
from digitpad.server.dependencies import DigitClassifier, Normalize, PageNumber, Submitted
from digitpad.server.openapi import described, picture_body, problems

EvidenceDigit = Annotated[
    int | None, Query(ge=0, le=9, description="The digit to show the evidence for")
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
        lambda picture: explain(picture, classifier, digit, normalize), page
    )
