"""What FastAPI cannot tell from a route's signature: bodies of several kinds, and our errors."""

import base64
from dataclasses import is_dataclass
from functools import cache
from typing import Any

import cv2
import numpy as np
from pydantic import BaseModel, Field, TypeAdapter, with_config

from digitpad.server.errors import PROBLEM_JSON, Problem
from digitpad.server.limits import MAX_ITEMS
from digitpad.server.schemas import JsonBatch, JsonExamples, JsonPicture
from digitpad.vision.marks import trim
from digitpad.vision.normalise import to_mnist_form
from digitpad.vision.strokes import draw

ERRORS = {
    400: "The body is empty, malformed or cut short",
    404: "There is no such model",
    408: "The body came too slowly",
    413: "Past a limit",
    415: "Not a kind of body or image that is read here",
    422: "Well formed, but not usable",
    503: "The server is full: see `Retry-After`",
}


class PictureForm(BaseModel):
    file: bytes = Field(description="An image file or a PDF")


class BatchForm(BaseModel):
    file: list[bytes] = Field(description="One part for each picture", max_length=MAX_ITEMS)


def described[Answer: type](answer: Answer) -> Answer:
    """A dataclass whose attribute docstrings, and those of its parts, become its descriptions."""
    return with_config(
        use_attribute_docstrings=True,
        json_schema_extra=describe_inherited_fields,
        defer_build=True,  # reading the source would slow the server's start
    )(answer)


def describe_inherited_fields(schema: dict[str, Any], answer: type) -> None:
    """Pydantic reads the docstrings of a dataclass's own fields only."""
    for base in filter(is_dataclass, answer.__bases__):
        for name, field in TypeAdapter(described(base)).json_schema()["properties"].items():
            schema["properties"][name].setdefault("description", field.get("description"))


@cache
def problems() -> dict[int | str, dict[str, Any]]:
    """The `responses` of a router whose routes take a body."""
    content = {PROBLEM_JSON: {"schema": TypeAdapter(described(Problem)).json_schema()}}
    return {status: {"description": text, "content": content} for status, text in ERRORS.items()}


@cache
def picture_body() -> dict[str, Any]:
    """The `openapi_extra` of a route that takes one picture."""
    examples = {name: {"summary": name, "value": value} for name, value in sevens().items()}
    return request_body(
        {
            "application/json": {"schema": schema_of(JsonPicture), "examples": examples},
            "multipart/form-data": {"schema": schema_of(PictureForm)},
            "application/octet-stream": {"schema": {"type": "string", "format": "binary"}},
        }
    )


def batch_body() -> dict[str, Any]:
    example = {"items": list(sevens().values())}
    return request_body(
        {
            "application/json": {"schema": schema_of(JsonBatch), "example": example},
            "multipart/form-data": {"schema": schema_of(BatchForm)},
        }
    )


def teaching_body() -> dict[str, Any]:
    zigzag = [[[0, 0], [2, 8], [4, 2], [6, 8], [8, 0]]]
    example = {"examples": [{"strokes": zigzag, "digit": 3}]}
    json = {"schema": schema_of(JsonExamples), "example": example}
    return request_body({"application/json": json})


def request_body(content: dict[str, Any]) -> dict[str, Any]:
    return {"requestBody": {"required": True, "content": content}}


def schema_of(model: type[BaseModel]) -> Any:
    """With its parts written in place, since `#/$defs` means nothing inside an OpenAPI file."""
    schema = model.model_json_schema(ref_template="{model}")
    parts = schema.pop("$defs", {})

    def in_place(node: Any) -> Any:
        if isinstance(node, list):
            return [in_place(each) for each in node]
        if not isinstance(node, dict):
            return node
        whole = parts.get(node.get("$ref"), {}) | node
        return {key: in_place(value) for key, value in whole.items() if key != "$ref"}

    return in_place(schema)


@cache
def sevens() -> dict[str, Any]:
    stroke = [[0, 0], [6, 0], [2, 9]]
    picture = to_mnist_form(trim(draw([np.array(stroke)], size=18, pen=2)))
    encoded = base64.b64encode(cv2.imencode(".png", 255 - picture)[1].tobytes()).decode()
    return {
        "data URL": {"image": f"data:image/png;base64,{encoded}"},
        "base64": {"image": encoded},
        "784 pixels": {"pixels": picture.ravel().tolist()},
        "rows of pixels": {"pixels": picture.tolist()},
        "strokes": {"strokes": [stroke]},
    }
