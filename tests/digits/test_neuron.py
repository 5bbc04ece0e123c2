import numpy as np
import pytest

import digitpad
from digitpad.digits.neuron import neuron


@pytest.mark.parametrize("model", ["best", "quick", "sigmoid", "shallow"])
def test_the_arithmetic_adds_up_to_what_explain_shows(mnist_test, model):
    classifier, picture = digitpad.load(model), mnist_test.pictures[8]
    rng = np.random.default_rng(0)
    for index, layer in enumerate(digitpad.explain(picture, classifier).layers):
        values = np.ravel(layer.values)
        for unit in [values.argmax(), len(values) - 1, *rng.integers(len(values), size=4)]:
            shown = neuron(picture, index, unit, classifier)
            assert list(np.shape(shown.inputs)) == list(np.shape(shown.weights)) == shown.shape
            products = np.multiply(shown.inputs, shown.weights)
            assert products.sum() + shown.bias == pytest.approx(shown.sum, abs=2e-3)
            assert shown.activation == pytest.approx(values[unit], abs=1e-4)
            if shown.stages[-1].name == "ReLU":
                assert shown.activation == max(shown.sum, 0)


def test_the_route_names_what_is_out_of_range(client, mnist_test):
    def ask(query, picture=mnist_test.pictures[0]):
        return client.post(f"/neuron?model=sigmoid&{query}", json={"pixels": picture.tolist()})

    assert [stage["name"] for stage in ask("layer=0&unit=99").json()["stages"]] == ["Sigmoid"]
    for response, cause in [
        (ask("layer=2"), "`layer` must be from 0 to 1"),
        (ask("unit=100"), "`unit` must be from 0 to 99"),
        (ask("unit=0", np.zeros((28, 28))), "no ink"),
    ]:
        assert response.status_code == 422
        assert cause in response.json()["detail"]
