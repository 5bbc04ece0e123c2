"""MNIST and data in its form: from IDX files, Keras's `mnist.npz`, or a checked download."""

import gzip
import hashlib
import math
import os
import struct
import sys
import zlib
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Literal, NamedTuple

import numpy as np

from digitpad.data.dataset import Dataset
from digitpad.errors import DigitpadError
from digitpad.models.npz import MAX_BYTES, read_npz
from digitpad.nn.layers import Array
from digitpad.system.outputs import replacing

MIRRORS = (
    "https://ossci-datasets.s3.amazonaws.com/mnist/",
    "https://storage.googleapis.com/cvdf-datasets/mnist/",
)
SHA256 = {
    "train-images-idx3-ubyte.gz": (
        "440fcabf73cc546fa21475e81ea370265605f56be210a4024d2ca8f203523609"
    ),
    "train-labels-idx1-ubyte.gz": (
        "3552534a0a558bbed6aed32b30c495cca23d567ec52cac8be1a0730e8010255c"
    ),
    "t10k-images-idx3-ubyte.gz": (
        "8d422c7b0a1c1c79245a5bcf07fe86e33eeafee792b84584aec276f5a2dbc4e6"
    ),
    "t10k-labels-idx1-ubyte.gz": (
        "f7ae60f92e00ec6debd23a6088c31dbd2371eca3ffa0defaefb259924204aec6"
    ),
}
LARGEST_DOWNLOAD = 20_000_000
# Of each part's labels and pixels. Fashion-MNIST, for one, has the same file names and sizes.
CRC32 = {"train": 0x68EBC432, "test": 0x2483B59D}

# Told a file's name, the bytes that have come, and its size, which is 0 until it is known.
type Progress = Callable[[str, int, int], None]


class Splits(NamedTuple):
    train: Dataset
    test: Dataset


def announce(name: str, done: int, size: int) -> None:
    if not done:
        print(f"Downloading {name}", file=sys.stderr)


def load_splits(given: Path | None = None, progress: Progress = announce) -> Splits:
    place = locate(given, progress)
    return Splits(load(place, "train"), load(place, "test"))


def named(given: Path | None = None) -> Path | None:
    """Where the user says that MNIST is: as given, else DIGITPAD_MNIST."""
    place = given or os.environ.get("DIGITPAD_MNIST")
    return Path(place) if place else None


def locate(given: Path | None = None, progress: Progress = announce) -> Path:
    """Where MNIST is: as named, else in the cache, downloading if need be."""
    if place := named(given):
        return place
    mirror = os.environ.get("DIGITPAD_MNIST_MIRROR")
    return download(cache(), [f"{mirror.rstrip('/')}/"] if mirror else MIRRORS, progress)


def cache() -> Path:
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "digitpad" / "mnist"


def test_set_at_hand() -> Dataset | None:
    """The test set, if it can be had with no download."""
    with suppress(DigitpadError):
        return load(named() or cache(), "test")
    return None


def load(place: Path, part: Literal["train", "test"]) -> Dataset:
    if not place.exists():
        raise DigitpadError(f"MNIST is not at {place}: no such file or folder")
    if (place / "mnist.npz").is_file():
        place /= "mnist.npz"
    if place.is_file():
        arrays = read_npz(place)
        if not {f"x_{part}", f"y_{part}"} <= arrays.keys():
            raise DigitpadError(f"{place} is not Keras's mnist.npz: it lacks x_{part} or y_{part}")
        name, pictures, labels = "NPZ", arrays[f"x_{part}"], arrays[f"y_{part}"]
    else:
        name, pictures, labels = read_folder(place, part)
    if pictures.shape[1:] != (28, 28) or pictures.dtype != np.uint8 or not len(pictures):
        raise DigitpadError(f"{place}: the images are not 28x28 bytes")
    if labels.shape != pictures.shape[:1] or not np.isin(labels, range(10)).all():
        raise DigitpadError(f"{place}: there is not one label from 0 to 9 for each image")
    pictures, labels = np.ascontiguousarray(pictures), labels.astype(np.uint8)
    is_mnist = (
        name != "EMNIST" and zlib.crc32(pictures.data, zlib.crc32(labels.data)) == CRC32[part]
    )
    return Dataset(f"{'MNIST' if is_mnist else name} {part}", pictures, labels)


def score_name(test: Dataset) -> str:
    """What a model's `scores` call its accuracy on this test set."""
    return "mnist_test" if test.name == "MNIST test" else "test"


def read_folder(folder: Path, part: str) -> tuple[str, Array, Array]:
    """What to call the data, its pictures and its labels."""
    own = "train" if part == "train" else "t10k"
    for prefix in (own, f"emnist-digits-{part}", f"emnist-mnist-{part}"):
        if images := find(folder, f"{prefix}-images-idx3-ubyte"):
            break
    else:
        raise DigitpadError(
            f"{folder} has no {own}-images-idx3-ubyte or emnist-digits-{part}-images-idx3-ubyte, "
            "gzipped or not"
        )
    if not (labels := find(folder, f"{prefix}-labels-idx1-ubyte")):
        raise DigitpadError(f"{folder} has no {prefix}-labels-idx1-ubyte, gzipped or not")
    if prefix == own:
        return "IDX", read_idx(images), read_idx(labels)
    columns = read_idx(images)  # EMNIST stores each picture column by column
    return "EMNIST", columns.mT if columns.ndim == 3 else columns, read_idx(labels)


def find(folder: Path, name: str) -> Path | None:
    # Kaggle's copy puts each file in a folder of the same name.
    for path in [*sorted(folder.glob("*")), *sorted(folder.glob("*/*"))]:
        if path.name.lower().removesuffix(".gz").replace(".", "-") == name and path.is_file():
            return path
    return None


def read_idx(path: Path) -> Array:
    """An IDX file: two zeros, 8 for bytes, the number of axes, their lengths, then the data."""
    try:
        with path.open("rb") as raw:
            file = gzip.GzipFile(fileobj=raw) if raw.peek(2)[:2] == b"\x1f\x8b" else raw
            kind, axes = struct.unpack(">3sB", file.read(4))
            if kind != b"\0\0\x08" or axes not in (1, 3):
                raise DigitpadError(f"{path} is not an IDX file of images or labels")
            shape = struct.unpack(f">{axes}I", file.read(4 * axes))
            size = math.prod(shape)
            if not 0 < size <= MAX_BYTES or len(data := file.read(size + 1)) != size:
                raise DigitpadError(f"{path} is damaged: it is not the size that it claims")
    except (OSError, EOFError, struct.error, zlib.error) as error:
        cause = getattr(error, "strerror", None) or "it is damaged or cut short"
        raise DigitpadError(f"cannot read {path}: {cause}") from error
    return np.frombuffer(data, np.uint8).reshape(shape)


def download(folder: Path, mirrors: Sequence[str] = MIRRORS, progress: Progress = announce) -> Path:
    """Fetch whichever files are missing or damaged. Nothing is written until all have come."""
    fetched = {
        name: fetch(name, mirrors, progress)
        for name in SHA256
        if not ((folder / name).is_file() and is_genuine(name, (folder / name).read_bytes()))
    }
    for name, data in fetched.items():
        with replacing(folder / name) as file:
            file.write(data)
    return folder


def is_genuine(name: str, data: bytes) -> bool:
    return hashlib.sha256(data).hexdigest() == SHA256[name]


def fetch(name: str, mirrors: Sequence[str], progress: Progress) -> bytes:
    import httpx  # slow to import, and most runs download nothing

    progress(name, 0, 0)
    causes = []
    for mirror in mirrors:
        data = b""
        try:
            with httpx.stream("GET", mirror + name, follow_redirects=True, timeout=30) as response:
                for block in response.raise_for_status().iter_raw(1 << 18):
                    data += block
                    progress(name, len(data), int(response.headers.get("content-length", 0)))
                    if len(data) > LARGEST_DOWNLOAD:
                        break
        except httpx.HTTPError as error:
            causes.append(str(error).split("\n")[0] or type(error).__name__)
            continue
        except ImportError, ValueError, OSError, httpx.InvalidURL:
            # httpx raises these over its settings. Their text may hold the proxy's password.
            causes.append("the proxy or certificate set in the environment cannot be used")
            continue
        if is_genuine(name, data):
            return data
        causes.append("wrong checksum")
    raise DigitpadError(
        f"cannot download {name} ({'; '.join(dict.fromkeys(causes))}). "
        "Put MNIST's four files in a folder and pass it as --mnist DIR"
    )
