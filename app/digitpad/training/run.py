"""From options and data to events and a model: `digitpad train`, `digitpad.train` and the page."""

from collections.abc import Callable, Generator, Sequence
from contextlib import closing
from functools import partial
from importlib.util import find_spec
from pathlib import Path

from digitpad.data.dataset import Dataset
from digitpad.data.mnist import Splits, score_name, test_set_at_hand
from digitpad.errors import DigitpadError
from digitpad.models.model import Model
from digitpad.nn.network import Network
from digitpad.training.events import Event, Finished
from digitpad.training.options import Options
from digitpad.training.plan import recipe_of
from digitpad.training.scores import Evaluation, evaluate
from digitpad.training.train import train

CHART_POINTS = 12  # on curves that will be drawn, at least, even for a run of one epoch


def run(
    options: Options,
    mnist: Splits | None,
    data: Sequence[Dataset] = (),
    start: Model | Network | None = None,
    curve_points: int = 1,
    snapshots: bool = False,
) -> Generator[Event]:
    """A whole run, whose last event is `Finished`. Close the generator to cancel it.

    `start` is a trained model to tune, or a network to train in place of the recipe's.
    `curve_points` and `snapshots` are for watching, and leave the weights as they are.
    """
    recipe, seed, exact = recipe_of(options, start), options.seed, options.epochs is not None
    if isinstance(start, Model):
        from digitpad.training.tune import tune  # brings in OpenCV

        sources, test = ([mnist.train, *data], mnist.test) if mnist else (data, test_set_at_hand())
        yield from tune(start, recipe, sources, test, seed, exact, curve_points)
        return
    training = mnist.train if mnist else None
    with closing(
        train(recipe, training, data, seed, start, exact, curve_points, snapshots)
    ) as events:
        for event in events:
            if isinstance(event, Finished) and mnist:
                evaluation = evaluate(event.model, mnist.test)
                event.model.scores[score_name(mnist.test)] = evaluation.accuracy
                event = Finished(event.model, evaluation)
            yield event


def report_writer(path: Path | None) -> Callable[[str, Model, Evaluation], None]:
    """Found before the work starts, so that a missing library does not waste a training run."""
    if path is None:
        return lambda *_: None
    if not find_spec("matplotlib"):
        raise DigitpadError("a report needs matplotlib: run `pip install matplotlib`")
    from digitpad.training.report import write_report

    return partial(write_report, path)
