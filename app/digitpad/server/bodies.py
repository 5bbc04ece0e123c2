"""From a request's bytes to the pictures in it."""

import base64
import logging
import math
from itertools import accumulate, chain
from typing import Any, TypeAlias
from urllib.parse import unquote

import numpy as np
import orjson
from fastapi import HTTPException
from python_multipart import FormParser
from python_multipart.multipart import parse_options_header

from digitpad.errors import DigitpadError, TooLarge
from digitpad.server import settings
from digitpad.vision.decode import Pixels, count_pixels, from_numbers

Upload: TypeAlias = Pixels | bytes  # never text, which the Python API would take for a path

NOT_BRACKETS = bytes(set(range(256)) - set(b"[]{}"))

logging.getLogger("python_multipart").setLevel(logging.CRITICAL)  # it would log bytes of bad forms


def parse_one(body: bytes, content_type: str) -> Upload:
    if is_json(content_type):
        return from_item(load_json(body))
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
    uploads: list[Upload | DigitpadError] = []
    if is_form(content_type):
        uploads += form_files(body, content_type)
    elif is_json(content_type):
        document = load_json(body)
        items = document.get("items") if isinstance(document, dict) else None
        if not isinstance(items, list):
            raise DigitpadError("the JSON needs `items`: a list")
        check_count(len(items))
        for item in items:
            try:
                uploads.append(from_item(item))
            except DigitpadError as error:
                uploads.append(error)
    else:
        raise HTTPException(415, "a batch is application/json or multipart/form-data")
    pixels = sum(size_of(upload) for upload in uploads if not isinstance(upload, DigitpadError))
    if pixels > settings.MAX_BATCH_PIXELS:
        raise TooLarge(f"a batch may hold {settings.MAX_BATCH_PIXELS // 10**6:,} megapixels in all")
    return uploads


def size_of(upload: Upload) -> int:
    return count_pixels(upload) if isinstance(upload, bytes) else upload.size


def is_json(content_type: str) -> bool:
    return content_type.partition(";")[0].strip().lower().endswith(("/json", "+json"))


def is_form(content_type: str) -> bool:
    return content_type.lower().startswith("multipart/form-data")


def check_count(items: int) -> None:
    if items > settings.MAX_ITEMS:
        raise TooLarge(f"a batch may hold {settings.MAX_ITEMS:,} items")


def load_json(body: bytes) -> Any:
    # Parsed JSON takes many times its size in memory, so count before parsing.
    if len(body) > settings.MAX_JSON_VALUES and body.count(b",") > settings.MAX_JSON_VALUES:
        raise TooLarge(f"the JSON has over {settings.MAX_JSON_VALUES:,} values: send an image file")
    brackets = body.translate(None, NOT_BRACKETS)
    if len(brackets) > 2 * settings.MAX_JSON_CONTAINERS:
        raise TooLarge(f"the JSON has over {settings.MAX_JSON_CONTAINERS:,} lists and objects")
    if (
        max(accumulate(1 if b in b"[{" else -1 for b in brackets), default=0)
        > settings.MAX_JSON_DEPTH
    ):
        raise HTTPException(400, f"the JSON is nested over {settings.MAX_JSON_DEPTH} deep")
    try:
        return orjson.loads(body.removeprefix(b"\xef\xbb\xbf"))
    except orjson.JSONDecodeError as error:
        place = f"line {error.lineno}, column {error.colno}"
        raise HTTPException(400, f"the body is not valid JSON, at {place}") from error


def from_item(item: Any) -> Upload:
    if not isinstance(item, dict) or (item.get("pixels") is None) == (item.get("image") is None):
        raise DigitpadError("the JSON must be an object with either `pixels` or `image`")
    return from_base64(item["image"]) if item.get("pixels") is None else from_list(item["pixels"])


def from_list(pixels: Any) -> Pixels:
    if not isinstance(pixels, list) or not pixels:
        raise DigitpadError("`pixels` must be 784 numbers, or rows of numbers")
    shape: tuple[int, ...] = (len(pixels),)
    if isinstance(pixels[0], list):
        shape += (len(pixels[0]),)
        if not all(isinstance(row, list) and len(row) == shape[1] for row in pixels):
            raise DigitpadError("the rows of `pixels` are not all the same length")
        pixels = list(chain.from_iterable(pixels))
    if not set(map(type, pixels)) <= {int, float}:  # NumPy would take true and "1" for numbers
        raise DigitpadError("`pixels` must hold numbers only")
    try:
        array = np.frombuffer(bytearray(pixels), np.uint8)  # by far the quickest way in
    except (TypeError, ValueError):
        array = np.array(pixels, float)
    return from_numbers(array.reshape(shape))


def from_base64(text: Any) -> bytes:
    if not isinstance(text, str):
        raise DigitpadError("`image` must be a string: base64, or a data URL")
    if text[:5].lower() == "data:":
        text = unquote(text.partition(",")[2])
    try:
        text = "".join(text.split()).rstrip("=")
        return base64.b64decode(text + "=" * (-len(text) % 4), altchars=b"-_", validate=True)
    except ValueError as error:
        raise DigitpadError("`image` is not base64, nor a data URL that holds base64") from error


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
