"""The loop, on a course that has nothing to do with digits."""

import threading
from dataclasses import dataclass
from functools import partial

import numpy as np
import pytest
from numpy.testing import assert_array_equal

from digitpad.errors import DigitpadError
from digitpad.nn import initialise
from digitpad.nn.layers import Dropout, ReLU
from digitpad.nn.losses import cross_entropy
from digitpad.nn.network import Network
from digitpad.training.checkpoint import Checkpoint
from digitpad.training.events import Checkpointed, Started, Stepped, TrainingFailed, Validated
from digitpad.training.loop import Descent, Shard, descend

MUON = Descent("muon", 0.05, "cosine", l2=0.01)


@dataclass
class WhichIsLargest:
    """Fresh examples for every step, in shards of two sizes."""

    steps: int = 40

    def shards(self, step):
        return [partial(self.shard, step, size) for size in (10, 30)]

    def shard(self, step, size):
        rng = np.random.default_rng([step, size])
        x = rng.standard_normal((3, size), np.float32)
        targets = np.eye(3, dtype=np.float32)[:, x.argmax(0)]
        return Shard(x, lambda logits: cross_entropy(logits, targets), size / 40, rng)

    def validates_after(self, step):
        return step % 15 == 0

    def validate(self, network):
        x = self.shard(self.steps, 500).inputs
        network.measure_batch_norms(x)
        return {"accuracy": np.mean(network.output(x).argmax(0) == x.argmax(0))}


def new_network(width=16):
    rng = np.random.default_rng(0)
    first, last = initialise.dense(3, width, rng), initialise.dense(width, 3, rng)
    return Network([first, initialise.batch_norm(width), ReLU(), Dropout(0.1), last])


def curves(events):
    return [point | {"seconds": 0} for point in events[-1].history]


def test_the_loop_learns_and_tells_of_every_step_without_printing(capsys):
    first, *events = descend(new_network(), WhichIsLargest(), MUON)
    assert first == Started(0, 40)
    assert [e.step for e in events if isinstance(e, Stepped)] == list(range(1, 41))
    assert [e.step for e in events if isinstance(e, Validated)] == [15, 30, 40]
    assert events[-1].figures["accuracy"] > 0.9
    last_losses = [e.loss for e in events if isinstance(e, Stepped)][30:]
    assert events[-1].figures["training_loss"] == pytest.approx(np.mean(last_losses))
    assert capsys.readouterr() == ("", "")


def test_closing_the_generator_stops_the_run_and_its_threads():
    threads, errors = threading.active_count(), np.geterr()
    events = descend(new_network(), WhichIsLargest(steps=10**9), MUON)
    next(event for event in events if event.step == 3)
    assert threading.active_count() > threads
    assert np.geterr() == errors
    events.close()
    assert threading.active_count() == threads


@pytest.mark.parametrize("optimiser", ["muon", "adam", "momentum"])
def test_a_resumed_run_ends_as_an_unbroken_one(tmp_path, optimiser):
    descent, checkpoint = MUON._replace(optimiser=optimiser), Checkpoint(tmp_path / "run.npz", 17)
    whole = list(descend(unbroken := new_network(), WhichIsLargest(), descent))

    events = descend(new_network(), WhichIsLargest(), descent, checkpoint)
    assert next(e for e in events if isinstance(e, Checkpointed)) == (17, checkpoint.path)
    next(event for event in events if event.step == 20)
    events.close()
    rest = list(descend(resumed := new_network(), WhichIsLargest(), descent, checkpoint))

    assert rest[0] == Started(17, 40)
    assert curves(rest) == curves(whole)
    for ours, theirs in zip(resumed.parameters, unbroken.parameters, strict=True):
        assert_array_equal(ours, theirs)


@pytest.mark.parametrize(
    ("width", "steps", "rate", "identity"),
    [(8, 4, 0.05, "seed 0"), (16, 5, 0.05, "seed 0"), (16, 4, 1, "seed 0"), (16, 4, 0.05, "other")],
)
def test_another_runs_checkpoint_is_refused(tmp_path, width, steps, rate, identity):
    path = tmp_path / "run.npz"
    list(descend(new_network(), WhichIsLargest(4), MUON, Checkpoint(path, 2, "seed 0")))
    other = new_network(width), WhichIsLargest(steps), MUON._replace(rate=rate)
    with pytest.raises(DigitpadError, match="other settings"):
        next(descend(*other, Checkpoint(path, 2, identity)))


def test_a_file_that_is_no_checkpoint_is_left_alone(tmp_path):
    np.savez(path := tmp_path / "mine.npz", w=np.ones(3))
    with pytest.raises(DigitpadError, match="not a training checkpoint"):
        list(descend(new_network(), WhichIsLargest(), MUON, Checkpoint(path, 2)))
    with np.load(path) as archive:
        assert list(archive) == ["w"]


def test_divergence_names_a_setting_and_no_flag():
    with pytest.raises(TrainingFailed, match="diverged") as caught:
        list(descend(new_network(), WhichIsLargest(), Descent("sgd", 1e30)))
    assert caught.value.setting == "rate"
    assert "--" not in str(caught.value)
