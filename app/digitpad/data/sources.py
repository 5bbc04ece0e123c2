"""What `--data` takes: a Kaggle CSV, or images in folders named after their labels."""

from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

import numpy as np

from digitpad.data.dataset import Dataset
from digitpad.data.kaggle import read_csv
from digitpad.errors import DigitpadError
from digitpad.models.model import NOT_A_DIGIT, SIDE
from digitpad.nn.layers import Array
from digitpad.system.file_pool import over_files
from digitpad.system.folders import walk
from digitpad.vision.documents import SUFFIXES, pages_of
from digitpad.vision.normalise import Digit, normalise

type Pages = list[Digit | None]
type Progress = Callable[[Iterable[Pages], int], Iterable[Pages]]  # given files and how many

LABELS = {str(digit): digit for digit in range(10)} | {"none": NOT_A_DIGIT}
BLANK = Digit(np.zeros((SIDE, SIDE), np.uint8))
BORDER = np.pad(np.zeros((SIDE - 2, SIDE - 2), bool), 1, constant_values=True)
NEARLY = 8  # grey levels from pure black or white: too few for a network to take as ink


def load_data(
    path: Path,
    progress: Progress = lambda files, count: files,
    notify: Callable[[str], None] = lambda text: None,
) -> Dataset:
    if path.is_dir():
        return load_folder(path, progress, notify)
    pictures, labels = read_csv(path)
    if labels is None:
        raise DigitpadError(f"{path} has no label column")
    return as_dataset(path.name, digits_in_rows(pictures), labels)


def digits_in_rows(pictures: Array) -> list[Digit | None]:
    """A table's 28x28 pictures as a network takes them, with None for a blank one.

    Light ink on black is MNIST's own form, and stays as it is. Dark ink on white is inverted.
    Any other paper needs the normaliser.
    """
    borders = pictures[:, BORDER]
    on_black = (borders <= NEARLY).mean(axis=1) > 0.5
    on_white = (borders >= 255 - NEARLY).mean(axis=1) > 0.5
    light_ink = pictures.copy()
    light_ink[on_white] = 255 - pictures[on_white]
    inked = light_ink.max(axis=(1, 2)) > NEARLY
    return [
        (Digit(picture) if has_ink else None) if is_plain else normalise(picture)
        for picture, has_ink, is_plain in zip(light_ink, inked, on_black | on_white, strict=True)
    ]


def load_folder(folder: Path, progress: Progress, notify: Callable[[str], None]) -> Dataset:
    """Every image, and every page of a document, passes through the normaliser of serving."""
    listing = walk(folder, SUFFIXES)
    for path, cause in listing.unreadable.items():
        raise DigitpadError(f"cannot read {path}: {cause}")
    if not (files := listing.files):
        raise DigitpadError(f"there are no images in {folder}")
    labels = [label_of(file) for file in files]
    if others := listing.passed_over:
        noun = "file that is no image" if len(others) == 1 else "files that are not images"
        notify(f"Passed over {len(others):,} {noun} in {folder}, such as {others[0].name!r}")
    per_file = list(progress(over_files(digits_in_file, files), len(files)))
    digits = [digit for pages in per_file for digit in pages]
    each_page = np.repeat(np.array(labels, np.uint8), list(map(len, per_file)))
    return as_dataset(folder.resolve().name, digits, each_page)


def label_of(path: Path) -> int:
    label = LABELS.get(path.absolute().parent.name.strip().lower())
    if label is None:
        raise DigitpadError(f"{path} is not in a folder named 0 to 9, or none")
    return label


def digits_in_file(path: Path) -> Pages:
    digits: Pages = []
    name: object = path
    try:
        for name in pages_of(path):
            digits.append(normalise(name))
    except DigitpadError as error:
        raise DigitpadError(f"{name}: {error}") from error
    return digits


def as_dataset(name: str, digits: Sequence[Digit | None], labels: Array) -> Dataset:
    pictures, several = zip(*(digit or BLANK for digit in digits), strict=True)
    return Dataset(name, np.array(pictures), labels, np.array(several))
