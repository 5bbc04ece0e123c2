"""The shapes of queries and answers that belong to HTTP alone."""

from dataclasses import dataclass
from typing import Any

from pydantic import BaseModel, Field

from digitpad.digits.classify import Prediction
from digitpad.reading.read import MAX_LENGTH


class ModelQuery(BaseModel):
    model: str | None = Field(None, description="A name from `/models`", examples=["best"])


class PredictQuery(ModelQuery):
    normalize: bool = Field(True, description="`false` only resizes the picture to 28x28")


class ExplainQuery(PredictQuery):
    digit: int | None = Field(None, ge=0, le=9, description="The digit to show the evidence for")


class ReadQuery(ModelQuery):
    length: int | None = Field(None, ge=1, le=MAX_LENGTH, description="How many digits to expect")


@dataclass
class Problem:
    type: str
    title: str
    status: int
    detail: str


@dataclass
class FailedItem:
    error: Problem


@dataclass
class Batch:
    results: list[Prediction | FailedItem]


@dataclass
class ModelCard:
    name: str
    default: bool
    description: str
    architecture: str
    parameters: int
    multiply_adds: int
    file_bytes: int
    scores: dict[str, float]
    calibration: dict[str, float]
    recipe: dict[str, Any]


@dataclass
class Models:
    default: str
    models: list[ModelCard]


@dataclass
class Health:
    status: str
    version: str
