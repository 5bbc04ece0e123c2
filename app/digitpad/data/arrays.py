"""A user's own arrays of images and labels, as a data set."""

from typing import Any

import numpy as np

from digitpad.data.dataset import Dataset
from digitpad.data.sources import as_dataset, digits_in_rows
from digitpad.errors import DigitpadError
from digitpad.models.model import NOT_A_DIGIT, SIDE
from digitpad.nn.layers import Array
from digitpad.vision.normalise import normalise

IMAGES_WANTED = "pass (n, 28, 28) or (n, 784), or (n, height, width) for other sizes"


def from_images(name: str, images: Any, labels: Any) -> Dataset:
    classes = as_classes(as_numbers(labels, "labels"))
    pictures = as_numbers(images, "images")
    if pictures.shape == (SIDE**2, len(classes)) and len(classes) != SIDE**2:
        pictures = pictures.T  # each example is a column, as in many textbooks
    if pictures.ndim < 2 or len(pictures) != len(classes) or not pictures.size:
        raise DigitpadError(
            f"there are {len(classes):,} labels, and the images have the shape {pictures.shape}: "
            f"{IMAGES_WANTED}"
        )
    if not 0 <= pictures.min() <= pictures.max() <= 255:  # also true of NaN
        raise DigitpadError("the images must run from 0 to 255, or from 0 to 1, and not be centred")
    if pictures.max() <= 1:
        pictures = pictures.astype(np.float32) * 255
    pictures = pictures if pictures.dtype == np.uint8 else np.rint(pictures).astype(np.uint8)
    if tuple(side for side in pictures.shape[1:] if side > 1) in [(SIDE, SIDE), (SIDE**2,)]:
        return as_dataset(name, digits_in_rows(pictures.reshape(-1, SIDE, SIDE)), classes)
    if pictures.ndim == 2:
        raise DigitpadError(f"each image is a row of {pictures.shape[1]} numbers: {IMAGES_WANTED}")
    return as_dataset(name, list(map(normalise, pictures)), classes)


def as_numbers(given: Any, what: str) -> Array:
    try:
        array = np.asarray(given)
        return array if array.dtype.kind in "uif" else array.astype(np.float32)  # such as "7"
    except (TypeError, ValueError, RuntimeError) as error:
        raise DigitpadError(f"the {what} are not one array of numbers") from error


def as_classes(labels: Array) -> Array:
    """From digits in a row or a column, or from one-hot rows or columns."""
    labels = np.atleast_1d(labels.squeeze())
    if labels.ndim == 2 and np.isin(labels, (0, 1)).all():
        for rows in (labels, labels.T):
            if rows.shape[1] in (NOT_A_DIGIT, NOT_A_DIGIT + 1) and (rows.sum(axis=1) == 1).all():
                return np.asarray(rows.argmax(axis=1), np.uint8)
    if labels.ndim > 1 or not np.isin(labels, range(NOT_A_DIGIT + 1)).all():
        raise DigitpadError("each label must be a digit, 10 for no digit, or a one-hot row")
    return labels.astype(np.uint8)
