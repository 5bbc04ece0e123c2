"""From options and data to events and a model: `digitpad train`, `digitpad.train` and the page."""

from collections.abc import Generator, Sequence
from contextlib import closing

from digitpad.data.dataset import Dataset
from digitpad.data.mnist import Splits
from digitpad.models.model import Model
from digitpad.training.events import Event, Finished
from digitpad.training.options import Options
from digitpad.training.plan import recipe_of
from digitpad.training.scores import evaluate
from digitpad.training.train import train


def run(
    options: Options,
    mnist: Splits | None,
    data: Sequence[Dataset] = (),
    start: Model | None = None,
    curve_points: int = 1,
    snapshots: bool = False,
) -> Generator[Event, None, None]:
    """A whole run, whose last event is `Finished`. Close the generator to cancel it.

    `curve_points` and `snapshots` are for watching, and leave the weights as they are.
    """
    events = train(
        recipe_of(options, tuning=start is not None),
        mnist.train if mnist else None,
        data,
        options.seed,
        start,
        exact_epochs=options.epochs is not None,
        curve_points=curve_points,
        snapshots=snapshots,
    )
    with closing(events):
        for event in events:
            if isinstance(event, Finished) and mnist:
                evaluation = evaluate(event.model, mnist.test)
                event.model.scores["mnist_test"] = evaluation.accuracy
                event = Finished(event.model, evaluation)
            yield event
