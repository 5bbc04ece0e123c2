import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from digitpad.models.weights import LAYERS
from digitpad.nn import initialise
from digitpad.nn.convolution import Convolution, MaxPool
from digitpad.nn.gradient_check import check_gradients
from digitpad.nn.layers import BatchNorm, Dense, Dropout, ReLU, Scale, Sigmoid, Tanh


def random_convolution(shape, rng):
    filters, size, stride = rng.integers(1, 4, 3).tolist()
    weights = rng.normal(size=(filters, shape[0], size, size))
    return Convolution(weights, rng.normal(size=filters), stride, int(rng.integers(size)))


# Every kind of layer that can be saved needs an entry here, or its gradient check fails.
RANDOM_LAYERS = {
    "batch_norm": lambda shape, rng: BatchNorm(*rng.uniform(0.5, 2, (4, shape[0]))),
    "convolution": random_convolution,
    "dense": lambda shape, rng: Dense(
        rng.normal(size=(3, np.prod(shape[:-1]))), rng.normal(size=3)
    ),
    "dropout": lambda shape, rng: Dropout(rng.uniform(0.1, 0.7)),
    "max_pool": lambda shape, rng: MaxPool(),
    "relu": lambda shape, rng: ReLU(),
    "scale": lambda shape, rng: Scale(rng.uniform(0.5, 9)),
    "sigmoid": lambda shape, rng: Sigmoid(),
    "tanh": lambda shape, rng: Tanh(),
}


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize("training", [True, False], ids=["training", "inference"])
@pytest.mark.parametrize("name", LAYERS)
def test_gradients_match_finite_differences(name, training, seed):
    rng = np.random.default_rng(seed)
    flat = seed % 2 and name not in ("convolution", "max_pool")
    shape = rng.integers([1, 3], [7, 7]) if flat else rng.integers([1, 3, 3, 1], [4, 8, 8, 4])
    check_gradients(RANDOM_LAYERS[name](shape, rng), rng.normal(size=shape), training)


def test_the_check_notices_a_gradient_that_is_right_only_for_all_ones():
    class Backwards(ReLU):
        def forward(self, x, rng=None):
            return super().forward(x)._replace(input_gradient=lambda dy: dy[::-1] * (x > 0))

    with pytest.raises(AssertionError):
        check_gradients(Backwards(), np.ones((3, 2)))


def test_the_check_takes_float32_and_names_the_wrong_gradient():
    class Forgetful(Dense):
        def forward(self, x, rng=None):
            step = super().forward(x)
            return step._replace(parameter_gradients=lambda dy: [dy @ x.T, dy.mean(axis=1)])

    layer, x = initialise.dense(3, 2, np.random.default_rng(0)), np.ones((3, 4), np.float32)
    check_gradients(layer, x)
    assert layer.weights.dtype == np.float32
    with pytest.raises(AssertionError, match="Forgetful: the gradient of parameter 1 is wrong"):
        check_gradients(Forgetful(layer.weights, layer.bias), x)


@pytest.mark.parametrize("name", LAYERS)
def test_a_layer_keeps_float32_and_changes_neither_itself_nor_its_arguments(name):
    rng = np.random.default_rng(0)
    x = rng.standard_normal((2, 5, 5, 3), np.float32)
    layer = RANDOM_LAYERS[name](x.shape, rng)
    for field, value in vars(layer).items():
        if isinstance(value, np.ndarray):
            setattr(layer, field, value.astype(np.float32))
            getattr(layer, field).flags.writeable = False
    fields = set(vars(layer))
    x.flags.writeable = False
    step = layer.forward_training(x, rng)
    dy = np.ones_like(step.output)
    dy.flags.writeable = False
    results = [step.output, step.input_gradient(dy), *step.parameter_gradients(dy)]
    assert {result.dtype.name for result in results} == {"float32"}
    assert set(vars(layer)) == fields


def test_a_learners_layer_gets_the_generator_in_training_only():
    class Noise(ReLU):
        def forward(self, x, rng=None):
            return super().forward(x if rng is None else x + rng.random())

    x = np.ones((1, 1))
    assert Noise().forward(x).output == 1 < Noise().forward_training(x, np.random.default_rng(0))[0]


def test_dense_is_a_weighted_sum():
    layer = Dense(np.array([[1.0, 2], [0, -1]]), np.array([10.0, 20]))
    assert layer.forward(np.array([[3.0], [4]])).output.tolist() == [[21], [16]]


def test_sigmoid_follows_its_formula_and_cannot_overflow():
    x = np.linspace(-9, 9, 7)
    assert_allclose(Sigmoid().forward(x).output, 1 / (1 + np.exp(-x)))
    assert Sigmoid().forward(np.float32([-1e30, 1e30])).output.tolist() == [0, 1]


def test_dropout_keeps_the_average_and_rests_in_inference():
    x = np.ones((200, 200))
    dropped = Dropout(0.3).forward_training(x, np.random.default_rng(0)).output
    assert np.mean(dropped == 0) == pytest.approx(0.3, abs=0.01)
    assert dropped.mean() == pytest.approx(1, abs=0.02)
    assert_array_equal(Dropout(0.3).forward(x).output, x)


def test_batch_norm_standardises_and_remembers_what_it_measured():
    rng = np.random.default_rng(0)
    x, layer = rng.normal(5, 3, (2, 4, 4, 50)), initialise.batch_norm(2)
    trained = layer.forward_training(x, rng).output
    assert_allclose(trained.mean(axis=(1, 2, 3)), 0, atol=1e-9)
    assert_allclose(trained.std(axis=(1, 2, 3)), 1, atol=1e-5)
    layer.measure(x)
    assert_allclose(layer.forward(x[..., :1]).output, trained[..., :1], atol=1e-5)


@pytest.mark.parametrize(
    ("spread", "of_weights", "of_bias"),
    [("he", (2 / 400) ** 0.5, 0), ("sqrt", 1 / 20, 1), ("small", 0.01, 0)],
)
def test_first_weights_have_the_stated_spread(spread, of_weights, of_bias):
    layer = initialise.dense(400, 900, np.random.default_rng(0), spread)
    assert layer.weights.dtype == layer.bias.dtype == np.float32
    assert layer.weights.std() == pytest.approx(of_weights, rel=0.01)
    assert layer.bias.std() == pytest.approx(of_bias, rel=0.1)
