"""The JSON bodies that hold pictures. Each answer's type lives with the code that makes it."""

import base64
from itertools import chain
from typing import Annotated, Any, NamedTuple
from urllib.parse import unquote

import numpy as np
from pydantic import (
    BaseModel,
    ConfigDict,
    Field,
    SkipValidation,
    ValidationError,
    ValidatorFunctionWrapHandler,
    WrapValidator,
    model_validator,
)
from pydantic.json_schema import SkipJsonSchema

from digitpad.digits.hand import MAX_EXAMPLES
from digitpad.errors import DigitpadError
from digitpad.server.limits import MAX_ITEMS
from digitpad.vision.arrays import Pixels, from_numbers
from digitpad.vision.strokes import NOT_STROKES, Sketch

type Upload = Pixels | bytes | Sketch  # never text, which the Python API takes for a path

type Several[Element] = Annotated[list[Element], Field(min_length=1, fail_fast=True)]
# Whole numbers come first, since they are by far the quickest to make into an array.
type Numbers = Annotated[
    Several[int] | Several[float] | Several[Several[int]] | Several[Several[float]],
    Field(union_mode="left_to_right"),
]
type Point = Annotated[list[float], Field(min_length=2, max_length=2)]
type Stroke = Annotated[list[Point], Field(fail_fast=True)]
type HandText = Annotated[
    str | None, Field(description="From `/teach`, for the same model. Only digit routes use it.")
]


class Parcel(NamedTuple):
    upload: Upload
    hand: str | None = None


def else_say(message: str) -> WrapValidator:
    """One plain line in place of pydantic's complaint about each member of a union."""

    def validate(value: Any, handler: ValidatorFunctionWrapHandler) -> Any:
        try:
            return handler(value)
        except ValidationError:
            raise DigitpadError(message) from None

    return WrapValidator(validate)


class JsonPicture(BaseModel):
    """One picture, as `pixels`, `image` or `strokes`."""

    model_config = ConfigDict(strict=True)  # or true and "1" would pass for numbers

    pixels: Annotated[
        Numbers | None,
        else_say("`pixels` must be 784 numbers, or rows of the same length, with numbers only"),
    ] = Field(
        None, description="784 numbers, or rows of numbers; 0 to 255, or 0 to 1; ink light or dark"
    )
    image: str | None = Field(None, description="An image file or a PDF, as base64 or a data URL")
    strokes: Annotated[
        Annotated[list[Stroke], Field(fail_fast=True)] | None, else_say(NOT_STROKES)
    ] = Field(None, description="Pen strokes, each a list of [x, y] in any unit, with y downwards")
    hand: HandText = None

    @model_validator(mode="before")
    @classmethod
    def has_one_picture(cls, document: Any) -> Any:
        given = document if isinstance(document, dict) else {}
        if [given.get("pixels"), given.get("image"), given.get("strokes")].count(None) != 2:
            raise DigitpadError(
                "the JSON must be an object with either `pixels`, `image` or `strokes`"
            )
        return document

    def upload(self) -> Upload:
        if self.strokes is not None:
            return Sketch.of(self.strokes)
        return as_array(self.pixels) if self.pixels else from_base64(self.image or "")


class JsonExample(JsonPicture):
    """A picture, and what it is."""

    digit: Annotated[
        Annotated[int, Field(ge=0, le=9)] | None,
        else_say("`digit` must be from 0 to 9, or null for no digit"),
    ] = Field(description="0 to 9, or null for no digit")
    hand: SkipJsonSchema[None] = None


class JsonExamples(BaseModel):
    # Each is validated by itself, so that a refusal can say which.
    examples: list[SkipValidation[JsonExample]] = Field(
        description="Everything that the hand is to know, oldest first",
        json_schema_extra={"maxItems": MAX_EXAMPLES},
    )

    @model_validator(mode="before")
    @classmethod
    def is_an_object(cls, document: Any) -> Any:
        return object_with("examples", document)


class JsonBatch(BaseModel):
    # Each item is validated by itself, so that a bad one does not fail the rest.
    items: list[SkipValidation[JsonPicture]] = Field(
        description="The pictures, each of one digit", json_schema_extra={"maxItems": MAX_ITEMS}
    )
    hand: HandText = None

    @model_validator(mode="before")
    @classmethod
    def is_an_object(cls, document: Any) -> Any:
        return object_with("items", document)


def object_with(key: str, document: Any) -> Any:
    if not isinstance(document, dict):
        raise DigitpadError(f"the JSON must be an object with `{key}`: a list")
    return document


def as_array(pixels: list[Any]) -> Pixels:
    shape: tuple[int, ...] = (len(pixels),)
    if isinstance(pixels[0], list):
        shape += (len(pixels[0]),)
        if any(len(row) != shape[1] for row in pixels):
            raise DigitpadError("the rows of `pixels` are not all the same length")
        pixels = list(chain.from_iterable(pixels))
    try:
        array = np.frombuffer(bytearray(pixels), np.uint8)
    except TypeError, ValueError:  # fractions, or numbers out of range
        try:
            array = np.array(pixels, float)
        except OverflowError:
            raise DigitpadError("`pixels` must be from 0 to 255") from None
    return from_numbers(array.reshape(shape))


def from_base64(text: str) -> bytes:
    if text[:5].lower() == "data:":
        text = unquote(text.partition(",")[2])
    try:
        text = "".join(text.split()).rstrip("=")
        return base64.b64decode(text + "=" * (-len(text) % 4), altchars=b"-_", validate=True)
    except ValueError as error:
        raise DigitpadError("`image` is not base64, nor a data URL that holds base64") from error
