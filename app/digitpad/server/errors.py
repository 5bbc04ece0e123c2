"""Every error leaves as `application/problem+json` (RFC 9457), and none repeats the input."""

from collections.abc import Mapping
from http import HTTPStatus

import orjson
from fastapi import HTTPException, Request, Response
from starlette.exceptions import HTTPException as AnyHTTPException

from digitpad.errors import DigitpadError, TooLarge, UnsupportedImage
from digitpad.server.schemas import Problem

PROBLEM_JSON = "application/problem+json"
ROUTING_DETAILS = {
    "Not Found": "there is no such route: see /docs",
    "Method Not Allowed": "this route takes another method: see /docs",
}


def busy() -> HTTPException:
    return HTTPException(503, "the server is full: try again in a moment", {"Retry-After": "1"})


def as_problem(error: Exception) -> Problem:
    if isinstance(error, AnyHTTPException):
        status, detail = error.status_code, ROUTING_DETAILS.get(error.detail, error.detail)
    elif isinstance(error, DigitpadError):
        status, detail = {TooLarge: 413, UnsupportedImage: 415}.get(type(error), 422), str(error)
    else:
        status, detail = 500, "a fault in digitpad: the server's log has the details"
    return Problem("about:blank", HTTPStatus(status).phrase, status, detail)


async def respond(_: Request, error: Exception) -> Response:
    if isinstance(error, MemoryError):
        error = busy()
    problem = as_problem(error)
    headers: Mapping[str, str] | None = getattr(error, "headers", None)
    return Response(orjson.dumps(problem), problem.status, headers, PROBLEM_JSON)


HANDLED = (AnyHTTPException, DigitpadError, MemoryError, Exception)
