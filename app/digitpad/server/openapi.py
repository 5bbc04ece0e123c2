"""Describing the picture routes, which parse their own requests, with examples that work."""

import base64
from functools import cache
from typing import Any

import cv2
import numpy as np
from pydantic import BaseModel, TypeAdapter

from digitpad.server.errors import PROBLEM_JSON
from digitpad.server.schemas import Problem
from digitpad.server.settings import MAX_ITEMS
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

_ROW = {"type": "array", "items": {"type": "number", "minimum": 0, "maximum": 255}, "minItems": 1}
_PIXELS = {
    "description": "784 numbers, or rows of numbers; 0 to 255, or 0 to 1; ink light or dark",
    "anyOf": [
        _ROW | {"minItems": 784, "maxItems": 784},
        {"type": "array", "items": _ROW, "minItems": 1},
    ],
}
_IMAGE = {"type": "string", "description": "An image file as base64, or as a data URL"}
_ITEM = {
    "oneOf": [
        {"type": "object", "required": [name], "properties": {name: schema}}
        for name, schema in [("pixels", _PIXELS), ("image", _IMAGE)]
    ]
}
_FILE = {"type": "string", "format": "binary"}


def documented(query: type[BaseModel], answer: type, batch: bool = False) -> dict[str, Any]:
    """The arguments for a route's decorator."""
    parameters = [
        {
            "name": name,
            "in": "query",
            "description": field["description"],
            "schema": field.get("anyOf", [field])[0],  # a query has no null
        }
        for name, field in query.model_json_schema()["properties"].items()
    ]
    return {
        "response_model": answer,
        "responses": errors(),
        "openapi_extra": {
            "parameters": parameters,
            "requestBody": {"required": True, "content": bodies(batch)},
        },
    }


@cache
def errors() -> dict[int, Any]:
    content = {PROBLEM_JSON: {"schema": TypeAdapter(Problem).json_schema()}}
    return {status: {"description": text, "content": content} for status, text in ERRORS.items()}


def bodies(batch: bool) -> dict[str, Any]:
    def holding(name: str, schema: dict[str, Any]) -> dict[str, Any]:
        if batch:
            schema = {"type": "array", "items": schema, "maxItems": MAX_ITEMS}
        return {"type": "object", "required": [name], "properties": {name: schema}}

    form = {"multipart/form-data": {"schema": holding("file", _FILE)}}
    if batch:
        example = {"items": list(sevens().values())}
        return {"application/json": {"schema": holding("items", _ITEM), "example": example}} | form
    examples = {name: {"summary": name, "value": value} for name, value in sevens().items()}
    raw = {"application/octet-stream": {"schema": _FILE}}
    return {"application/json": {"schema": _ITEM, "examples": examples}} | form | raw


@cache
def sevens() -> dict[str, Any]:
    picture = to_mnist_form(trim(draw([np.array([[0, 0], [6, 0], [2, 9]])], size=18, pen=2)))
    encoded = base64.b64encode(cv2.imencode(".png", 255 - picture)[1].tobytes()).decode()
    return {
        "data URL": {"image": f"data:image/png;base64,{encoded}"},
        "base64": {"image": encoded},
        "784 pixels": {"pixels": picture.ravel().tolist()},
        "rows of pixels": {"pixels": picture.tolist()},
    }
