"""From a request's bytes to the pictures in it.

FastAPI parses one kind of body for a route, on the event loop. These routes take three kinds, which
may be large, so they are parsed here, where a job's thread can do it.
"""

import logging
import math
import re
from itertools import accumulate
from typing import Any

import msgspec
from fastapi import HTTPException
from pydantic import BaseModel, ValidationError
from python_multipart import FormParser
from python_multipart.multipart import parse_options_header

from digitpad.digits import hand
from digitpad.errors import DigitpadError, TooLarge
from digitpad.server import limits
from digitpad.server.errors import in_one_line
from digitpad.server.schemas import (
    JsonBatch,
    JsonExample,
    JsonExamples,
    JsonPicture,
    Parcel,
    Upload,
)

NOT_BRACKETS = bytes(set(range(256)) - set(b"[]{}"))

logging.getLogger("python_multipart").setLevel(logging.CRITICAL)  # it would log bytes of bad forms


def parse_one(body: bytes, content_type: str) -> Parcel:
    if is_json(content_type):
        return parcel_in(load_json(body))
    if is_form(content_type):
        files = form_files(body, content_type)
        if len(files) > 1:
            raise DigitpadError("there are several `file` parts: send those to /predict/batch")
        return Parcel(files[0])
    if not body:
        raise HTTPException(400, "the body is empty: send an image, or JSON with `pixels`")
    if body.startswith(b"{"):
        raise HTTPException(415, "the body looks like JSON: set Content-Type: application/json")
    return Parcel(body)


def parse_many(body: bytes, content_type: str) -> tuple[list[Parcel | DigitpadError], str | None]:
    """Each item, or what is wrong with it; and the hand for items without one of their own."""
    if is_form(content_type):
        return [Parcel(file) for file in form_files(body, content_type)], None
    if not is_json(content_type):
        raise HTTPException(415, "a batch is application/json or multipart/form-data")
    batch = validated(JsonBatch, load_json(body))
    check_count(len(batch.items))
    parcels: list[Parcel | DigitpadError] = []
    for item in batch.items:
        try:
            parcels.append(parcel_in(item))
        except DigitpadError as error:
            parcels.append(error)
    return parcels, batch.hand


def parse_examples(body: bytes, content_type: str) -> list[tuple[Upload, int | None]]:
    if not is_json(content_type):
        raise HTTPException(415, "examples are JSON: set Content-Type: application/json")
    documents = validated(JsonExamples, load_json(body)).examples
    hand.check_count(len(documents))
    examples = []
    for number, document in enumerate(documents, 1):
        with hand.naming_example(number):
            example = validated(JsonExample, document)
            examples.append((example.upload(), example.digit))
    return examples


def parcel_in(document: Any) -> Parcel:
    picture = validated(JsonPicture, document)
    return Parcel(picture.upload(), picture.hand)


def validated[Schema: BaseModel](schema: type[Schema], document: Any) -> Schema:
    try:
        return schema.model_validate(document)
    except ValidationError as error:
        raise DigitpadError(in_one_line(error.errors()[0])) from None


def is_json(content_type: str) -> bool:
    return content_type.partition(";")[0].strip().lower().endswith(("/json", "+json"))


def is_form(content_type: str) -> bool:
    return content_type.lower().startswith("multipart/form-data")


def check_count(items: int) -> None:
    if items > limits.MAX_ITEMS:
        raise TooLarge(f"a batch may hold {limits.MAX_ITEMS:,} items")


def load_json(body: bytes) -> Any:
    # Parsed JSON takes many times its size in memory, so count before parsing.
    if len(body) > limits.MAX_JSON_VALUES and body.count(b",") > limits.MAX_JSON_VALUES:
        raise TooLarge(f"the JSON has over {limits.MAX_JSON_VALUES:,} values: send an image file")
    brackets = body.translate(None, NOT_BRACKETS)
    if len(brackets) > 2 * limits.MAX_JSON_CONTAINERS:
        raise TooLarge(f"the JSON has over {limits.MAX_JSON_CONTAINERS:,} lists and objects")
    depths = accumulate(1 if bracket in b"[{" else -1 for bracket in brackets)
    if len(brackets) > limits.MAX_JSON_DEPTH and max(depths) > limits.MAX_JSON_DEPTH:
        raise HTTPException(400, f"the JSON is nested over {limits.MAX_JSON_DEPTH} deep")
    body = body.removeprefix(b"\xef\xbb\xbf")
    try:
        return msgspec.json.decode(body)
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        raise HTTPException(400, f"the body is not valid JSON{place_of(error, body)}") from error


def place_of(error: Exception, body: bytes) -> str:
    if not (offset := re.search(r"\(byte (\d+)\)$", str(error))):
        return ""
    before = body[: int(offset[1])]
    line, column = before.count(b"\n") + 1, len(before) - before.rfind(b"\n")
    return f", at line {line}, column {column}"


def form_files(body: bytes, content_type: str) -> list[bytes]:
    """The parts named `file`, kept in memory: Starlette's own parser would spool them to disk."""
    files: list[bytes] = []
    ended: list[bool] = []

    def on_file(file: Any) -> None:
        if file.field_name == b"file":
            files.append(file.file_object.getvalue())

    def on_field(field: Any) -> None:
        if field.field_name == b"file":
            files.append(field.value or b"")

    boundary = parse_options_header(content_type)[1].get(b"boundary")
    if not boundary:
        raise HTTPException(400, "the multipart Content-Type has no boundary")
    check_count(body.count(b"--" + boundary) - 1)
    try:
        config: Any = {"MAX_MEMORY_FILE_SIZE": math.inf}
        FormParser(
            "multipart/form-data",
            on_field,
            on_file,
            lambda: ended.append(True),
            boundary,
            config=config,
        ).write(body)
    except ValueError as error:
        raise HTTPException(400, "the multipart body is malformed") from error
    if not ended:
        raise HTTPException(400, "the multipart body is cut short")
    if not files:
        raise DigitpadError("the form has no part named `file`")
    return files
