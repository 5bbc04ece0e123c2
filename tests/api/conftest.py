import pytest

import digitpad


@pytest.fixture(scope="package")
def arrays(mnist):
    data = digitpad.mnist(mnist).train[:600]
    return data.images, data.labels
