import gzip
import math
import struct

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_array_equal

from digitpad.data.mnist import load, read_idx
from digitpad.errors import DigitpadError

PICTURES = np.random.default_rng(0).integers(0, 256, (3, 28, 28), np.uint8)
LABELS = np.uint8([7, 0, 9])


def as_idx(array):
    return (
        struct.pack(f">3sB{array.ndim}I", b"\0\0\x08", array.ndim, *array.shape) + array.tobytes()
    )


def write(folder, name="t10k-{}-idx{}-ubyte", pack=bytes, pictures=PICTURES, labels=LABELS):
    for kind, array in [("images", pictures), ("labels", labels)]:
        path = folder / name.format(kind, array.ndim)
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(pack(as_idx(array)))
    return folder


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    return tmp_path_factory.mktemp("idx") / "file"


@pytest.mark.parametrize("pack", [bytes, gzip.compress], ids=["plain", "gzipped"])
@pytest.mark.parametrize(
    "name",
    [
        "t10k-{}-idx{}-ubyte",
        "t10k-{}.idx{}-ubyte",
        "t10k-{}-idx{}-ubyte.gz",
        "T10K-{}.IDX{}-UBYTE.GZ",
        "t10k-{0}-idx{1}-ubyte/t10k-{0}.idx{1}-ubyte",
    ],
)
def test_every_spelling_gives_the_same_data(tmp_path, name, pack):
    data = load(write(tmp_path, name, pack), "test")
    assert_array_equal(data.pictures, PICTURES)
    assert_array_equal(data.labels, LABELS)


@pytest.mark.parametrize("split", ["digits", "mnist"])
def test_emnist_is_found_by_its_own_names_and_turned_upright(tmp_path, split):
    write(tmp_path, "emnist-letters-test-{}-idx{}-ubyte.gz", gzip.compress, labels=LABELS + 9)
    write(tmp_path, f"emnist-{split}-test-{{}}-idx{{}}-ubyte.gz", gzip.compress, PICTURES.mT)
    data = load(tmp_path, "test")
    assert_array_equal(data.pictures, PICTURES)
    assert (data.name, data.labels.tolist()) == ("EMNIST test", LABELS.tolist())


def test_only_mnist_is_called_mnist(tmp_path, mnist_test):
    pictures, labels = mnist_test.pictures, mnist_test.labels
    assert load(write(tmp_path, pictures=pictures, labels=labels), "test").name == "MNIST test"
    assert load(write(tmp_path, pictures=255 - pictures, labels=labels), "test").name == "IDX test"


@pytest.mark.parametrize("name", ["mnist.npz", "."])
def test_keras_file_is_found_by_name_or_folder(tmp_path, name):
    parts = {"x_train": PICTURES[:2], "y_train": [7, 0], "x_test": PICTURES[2:], "y_test": [9]}
    np.savez(tmp_path / "mnist.npz", **parts)
    assert_array_equal(load(tmp_path / name, "train").pictures, PICTURES[:2])
    assert load(tmp_path / name, "test").labels.tolist() == [9]


@pytest.mark.parametrize(
    ("fault", "words"),
    [
        ({"name": "other-{}{}"}, "has no t10k-images-idx3-ubyte"),
        ({"pack": lambda data: data[:-1]}, "not the size that it claims"),
        ({"pack": lambda data: data + b"0"}, "not the size that it claims"),
        ({"pack": lambda data: gzip.compress(data)[:-9]}, "damaged or cut short"),
        ({"pack": lambda data: b"<html>Not found</html>"}, "not an IDX file"),
        ({"pictures": PICTURES[:, :20]}, "not 28x28"),
        ({"labels": LABELS[:2]}, "one label from 0 to 9"),
        ({"labels": LABELS + 1}, "one label from 0 to 9"),
    ],
)
def test_a_wrong_folder_names_its_fault(tmp_path, fault, words):
    with pytest.raises(DigitpadError, match=words):
        load(write(tmp_path, **fault), "test")


def test_another_npz_is_not_taken_for_mnist(tmp_path):
    np.savez(tmp_path / "other.npz", x=PICTURES)
    with pytest.raises(DigitpadError, match="lacks x_train"):
        load(tmp_path / "other.npz", "train")


@settings(max_examples=200)
@given(st.lists(st.integers(0, 3) | st.integers(0, 2**32 - 1), max_size=4), st.binary(max_size=9))
def test_a_file_is_read_only_if_its_header_is_true(path, shape, data):
    path.write_bytes(struct.pack(f">3sB{len(shape)}I", b"\0\0\x08", len(shape), *shape) + data)
    if len(shape) in (1, 3) and 0 < math.prod(shape) == len(data):
        assert read_idx(path).tobytes() == data
    else:
        with pytest.raises(DigitpadError):
            read_idx(path)


@settings(max_examples=200)
@given(st.integers(0, 2400), st.binary(max_size=4), st.integers(0, 4))
def test_a_changed_gzip_file_is_refused_or_gives_the_same_pictures(path, place, new, removed):
    data = gzip.compress(as_idx(PICTURES), mtime=0)
    path.write_bytes(data[:place] + new + data[place + removed :])
    try:
        assert_array_equal(read_idx(path), PICTURES)
    except DigitpadError as error:
        assert str(path) in str(error)
