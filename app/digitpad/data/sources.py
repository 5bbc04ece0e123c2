"""What `--data` takes: a Kaggle CSV, or images in folders named after their labels."""

from pathlib import Path

import numpy as np

from digitpad.cli.progress import progress
from digitpad.data.dataset import Dataset
from digitpad.data.kaggle import read_csv
from digitpad.errors import DigitpadError
from digitpad.models.model import NOT_A_DIGIT
from digitpad.nn.layers import Array
from digitpad.system.file_pool import over_files

LABELS = {str(digit): digit for digit in range(10)} | {"none": NOT_A_DIGIT}


def load_data(path: Path) -> Dataset:
    if path.is_dir():
        return load_folder(path)
    pictures, labels = read_csv(path)
    if labels is None:
        raise DigitpadError(f"{path} has no label column")
    return Dataset(path.name, pictures, labels)


def load_folder(folder: Path) -> Dataset:
    """Every image passes through the normaliser that serving uses. A blank one stays blank."""
    from digitpad.vision.decode import images_in  # brings in OpenCV

    if not (paths := images_in(folder)):
        raise DigitpadError(f"there are no images in {folder}")
    labels = np.array([label_of(path) for path in paths], np.uint8)
    pictures = list(progress(over_files(picture_of, paths), len(paths), "Loading"))
    return Dataset(folder.resolve().name, np.array(pictures), labels)


def label_of(path: Path) -> int:
    label = LABELS.get(path.absolute().parent.name.strip().lower())
    if label is None:
        raise DigitpadError(f"{path} is not in a folder named 0 to 9, or none")
    return label


def picture_of(path: Path) -> Array:
    from digitpad.vision.normalise import normalise

    try:
        digit = normalise(path)
    except DigitpadError as error:
        raise DigitpadError(f"{path}: {error}") from error
    return digit.picture if digit else np.zeros((28, 28), np.uint8)
