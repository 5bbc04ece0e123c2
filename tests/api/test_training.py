import numpy as np
import pytest
from numpy.testing import assert_array_equal

import digitpad
from digitpad import DigitpadError, Network
from digitpad.nn.initialise import dense
from digitpad.nn.layers import Tanh
from digitpad.training.events import Finished, Stepped

TINY = {"dense_only": True, "hidden": [16], "epochs": 2, "batch_size": 32}


def weights_of(classifier):
    return np.concatenate([array.ravel() for array in classifier.model.network.parameters])


def test_the_weights_equal_the_commands_for_the_same_seed(cli, mnist, tmp_path):
    data = digitpad.mnist(mnist)
    assert (data.train.images.shape, data.test.labels.shape) == ((60_000, 28, 28), (10_000,))
    trained = digitpad.train("quick", data=data, limit=3000, epochs=1, seed=4, dropout=0.1)
    words = ["--limit", 3000, "--epochs", 1, "--seed", 4, "--dropout", 0.1]
    cli("train", "--mnist", mnist, *words, "--out", tmp_path / "command.npz")
    trained.save(tmp_path / "python.npz")
    command, saved = (digitpad.load(tmp_path / f"{name}.npz") for name in ("command", "python"))
    assert_array_equal(weights_of(saved), weights_of(command))
    assert trained.scores == command.model.scores
    assert trained.scores["mnist_test"] > 0.85
    assert trained.history[-1]["training_loss"] < trained.history[0]["training_loss"]


@pytest.mark.parametrize(
    "form",
    [
        lambda x, y: (x.reshape(-1, 784) / 255, np.eye(10)[y]),
        lambda x, y: (x.reshape(-1, 784).T, np.eye(10)[y].T),
        lambda x, y: (x[..., None].astype(float), y.astype(str)),
        lambda x, y: (x[:, None], y[:, None]),
        lambda x, y: [list(255 - x), y.tolist()],
    ],
    ids=["rows", "columns", "channel last", "channel first", "dark ink in lists"],
)
def test_arrays_in_any_usual_form_give_the_same_weights(arrays, form):
    plain, other = (digitpad.train(data=data, **TINY) for data in (arrays, form(*arrays)))
    assert_array_equal(weights_of(other), weights_of(plain))


def test_a_second_pair_of_arrays_is_the_test_set(arrays):
    x, y = arrays
    trained = digitpad.train(data=((x[:500], y[:500]), (x[500:], y[500:])), **TINY)
    assert trained.scores.keys() == {"validation", "test"}
    assert_array_equal(trained.evaluation.data.labels, y[500:])


def test_a_copy_of_a_network_of_ones_own_is_trained(arrays):
    rng, events = np.random.default_rng(0), []
    network = Network([dense(784, 20, rng), Tanh(), dense(20, 10, rng)])
    first = network.parameters[0].copy()
    trained = digitpad.train(network, arrays, epochs=10, watch=events.append)
    assert trained.scores["validation"] > 0.7
    assert_array_equal(network.parameters[0], first)
    assert sum(isinstance(event, Stepped) for event in events) == 30
    assert isinstance(events[-1], Finished)


def test_missing_digits_are_a_warning(arrays):
    x, y = arrays
    with pytest.warns(UserWarning, match="no examples of 9"):
        digitpad.train(data=(x[y < 9], y[y < 9]), **TINY)


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda x, y: {"data": (x, y[1:])}, "there are 599 labels"),
        (lambda x, y: {"data": (x / 255 - 0.5, y)}, "not be centred"),
        (lambda x, y: {"data": (x, y + 5)}, "each label must be a digit"),
        (lambda x, y: {"data": (x.reshape(600, -1)[:, :64], y)}, "a row of 64 numbers"),
        (lambda x, y: {"data": x}, r"\(images, labels\)"),
        (lambda x, y: {"data": []}, r"\(images, labels\)"),
        (lambda x, y: {"learning_rate": 1}, "no option 'learning_rate': use .* rate"),
        (lambda x, y: {"recipe": "numbers"}, "trained by the command"),
        (lambda x, y: {"start": "numbers"}, "reads whole lines"),
        (lambda x, y: {"start": "quick", "hidden": 9}, "drop hidden"),
        (lambda x, y: {"recipe": Network([Tanh()]), "data": (x, y)}, r"into \(10, batch\) scores"),
        (lambda x, y: {"recipe": Network([Tanh]), "data": (x, y)}, "instance of a `Layer`"),
    ],
)
def test_a_mistake_gets_one_line(arrays, call, cause):
    with pytest.raises(DigitpadError, match=cause) as error:
        digitpad.train(**call(*arrays))
    assert "\n" not in str(error.value)


def test_saving_replaces_no_file_of_another_kind(tmp_path):
    np.savez(path := tmp_path / "weights.npz", w1=np.ones(3))
    with pytest.raises(DigitpadError, match="not a digitpad weights file"):
        digitpad.load("shallow").save(path)
    assert np.load(path)["w1"].sum() == 3


def test_dir_lists_the_api():
    assert {"load", "mnist", "train", "from_arrays", "check_gradients"} <= set(dir(digitpad))
    assert all(callable(getattr(digitpad, name)) for name in dir(digitpad))
