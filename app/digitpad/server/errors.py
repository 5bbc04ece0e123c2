"""Every error leaves as `application/problem+json` (RFC 9457), and none repeats the input."""

from collections.abc import Mapping
from dataclasses import dataclass
from http import HTTPStatus

import msgspec
from fastapi import HTTPException, Request, Response
from fastapi.exceptions import RequestValidationError
from pydantic_core import ErrorDetails
from starlette.exceptions import HTTPException as AnyHTTPException
from starlette.requests import ClientDisconnect

from digitpad.errors import DigitpadError, TooLarge, UnsupportedImage, is_out_of_memory
from digitpad.models.catalogue import UnknownModel

PROBLEM_JSON = "application/problem+json"
STATUSES = {UnknownModel: 404, TooLarge: 413, UnsupportedImage: 415}  # any other mistake is 422
ROUTING_DETAILS = {
    "Not Found": "there is no such route: see /docs",
    "Method Not Allowed": "this route takes another method: see /docs",
}


@dataclass
class Problem:
    type: str
    """Always `about:blank`: the status says what kind of problem it is."""
    title: str
    """The name of the HTTP status."""
    status: int
    """The HTTP status."""
    detail: str
    """The cause, in one line."""


def busy() -> HTTPException:
    return HTTPException(503, "the server is full: try again in a moment")


def as_problem(error: Exception) -> Problem:
    if isinstance(error, AnyHTTPException):
        status, detail = error.status_code, ROUTING_DETAILS.get(error.detail, error.detail)
    elif isinstance(error, DigitpadError):
        status = next((code for kind, code in STATUSES.items() if isinstance(error, kind)), 422)
        detail = str(error)
    elif isinstance(error, RequestValidationError):
        status, detail = 422, in_one_line(error.errors()[0])
    elif isinstance(error, ClientDisconnect):  # nobody reads this answer, but /metrics counts it
        status, detail = 400, "the client left before its answer"
    elif is_out_of_memory(error):
        status, detail = 503, "the server is out of memory: try again, or send a smaller picture"
    else:
        status, detail = 500, "a fault in digitpad: the server's log has the details"
    return Problem("about:blank", HTTPStatus(status).phrase, status, detail)


def in_one_line(error: ErrorDetails) -> str:
    """Where and why pydantic refused a value, without the value."""
    if isinstance(ours := error.get("ctx", {}).get("error"), DigitpadError):
        return str(ours)
    place = [str(step) for step in error["loc"]]
    if place[:1] == ["query"]:
        return f"?{place[-1]}: {error['msg']}"
    return f"`{'.'.join(place) or 'body'}`: {error['msg']}"


async def respond(_: Request, error: Exception) -> Response:
    problem = as_problem(error)
    headers: Mapping[str, str] = getattr(error, "headers", None) or {}
    if problem.status == 503:
        headers = {"Retry-After": "1", **headers}
    return Response(msgspec.json.encode(problem), problem.status, headers, PROBLEM_JSON)


# Starlette also logs whatever only `Exception` catches.
HANDLED = (
    AnyHTTPException,
    RequestValidationError,
    ClientDisconnect,
    DigitpadError,
    MemoryError,
    Exception,
)
