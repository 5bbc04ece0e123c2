import numpy as np
import pytest
from PIL import Image

from digitpad.data import mnist as mnist_files


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch, mnist):
    monkeypatch.setenv("DIGITPAD_MNIST", str(mnist.absolute()))
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="package")
def mnist_train(mnist):
    return mnist_files.load(mnist, "train")


@pytest.fixture(scope="package")
def small_mnist(mnist_train, tmp_path_factory):
    """A stand-in that loads at once. Both of its parts come from the real training set."""
    path = tmp_path_factory.mktemp("mnist") / "mnist.npz"
    first, second = mnist_train[:1000], mnist_train[1000:1200]
    np.savez(
        path,
        x_train=first.pictures,
        y_train=first.labels,
        x_test=second.pictures,
        y_test=second.labels,
    )
    return path


@pytest.fixture(scope="package")
def labelled(mnist_train, tmp_path_factory):
    """Folders 0 to 9 with 200 pictures between them, and 30 frames in `none`."""
    folder = tmp_path_factory.mktemp("labelled")
    pictures = list(zip(mnist_train.labels[:200], mnist_train.pictures, strict=False))
    for index in range(30):
        frame = np.pad(
            np.zeros((14 + index % 6, 14 + index // 6), np.uint8), 2, constant_values=255
        )
        frame[len(frame) // 2] = frame[:, 9] = 255
        pictures.append(("none", np.pad(frame, 4)))
    for index, (label, picture) in enumerate(pictures):
        (folder / str(label)).mkdir(exist_ok=True)
        Image.fromarray(255 - picture).save(folder / str(label) / f"{index}.png")
    return folder


@pytest.fixture
def refused(cli):
    """Run a command that must fail, and return its one line of explanation."""

    def run(*arguments):
        result = cli(*arguments, succeeds=False)
        assert result.stdout == ""
        assert len(result.stderr.splitlines()) == 1, result.stderr
        return result.stderr

    return run
