import pytest

from digitpad.data import mnist as mnist_files


@pytest.fixture(scope="package")
def few(mnist):
    return mnist_files.load(mnist, "train")[:1000]
