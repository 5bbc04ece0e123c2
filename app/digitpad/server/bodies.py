"""From a request's bytes to the pictures in it.

FastAPI parses one kind of body for a route, on the event loop. These routes take three kinds, which
may be large, so they are parsed here, where a job's thread can do it.
"""

import logging
import math
import re
from itertools import accumulate
from typing import Any, TypeVar

import msgspec
from fastapi import HTTPException
from pydantic import BaseModel, ValidationError
from python_multipart import FormParser
from python_multipart.multipart import parse_options_header

from digitpad.errors import DigitpadError, TooLarge
from digitpad.server import limits
from digitpad.server.errors import in_one_line
from digitpad.server.schemas import JsonBatch, JsonPicture, Upload

Schema = TypeVar("Schema", bound=BaseModel)

NOT_BRACKETS = bytes(set(range(256)) - set(b"[]{}"))

logging.getLogger("python_multipart").setLevel(logging.CRITICAL)  # it would log bytes of bad forms


def parse_one(body: bytes, content_type: str) -> Upload:
    if is_json(content_type):
        return upload_in(load_json(body))
    if is_form(content_type):
        files = form_files(body, content_type)
        if len(files) > 1:
            raise DigitpadError("there are several `file` parts: send those to /predict/batch")
        return files[0]
    if not body:
        raise HTTPException(400, "the body is empty: send an image, or JSON with `pixels`")
    if body.startswith(b"{"):
        raise HTTPException(415, "the body looks like JSON: set Content-Type: application/json")
    return body


def parse_many(body: bytes, content_type: str) -> list[Upload | DigitpadError]:
    """Each item, or what is wrong with it."""
    if is_form(content_type):
        return [*form_files(body, content_type)]
    if not is_json(content_type):
        raise HTTPException(415, "a batch is application/json or multipart/form-data")
    items = validated(JsonBatch, load_json(body)).items
    check_count(len(items))
    uploads: list[Upload | DigitpadError] = []
    for item in items:
        try:
            uploads.append(upload_in(item))
        except DigitpadError as error:
            uploads.append(error)
    return uploads


def upload_in(document: Any) -> Upload:
    return validated(JsonPicture, document).upload()


def validated(schema: type[Schema], document: Any) -> Schema:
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
