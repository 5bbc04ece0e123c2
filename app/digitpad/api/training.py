"""`digitpad train`, for Python and for notebooks."""

import os
import warnings
from collections.abc import Callable, Generator
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from typing import Any

from tqdm import tqdm

from digitpad.data import mnist as mnist_files
from digitpad.data.arrays import from_images
from digitpad.data.dataset import Dataset
from digitpad.data.mnist import Splits
from digitpad.data.sources import load_data
from digitpad.digits import classify
from digitpad.digits.classify import Classifier
from digitpad.display import as_html
from digitpad.errors import DigitpadError
from digitpad.nn.network import Network
from digitpad.system.assets import weights_path
from digitpad.system.output_kinds import REPORT, WEIGHTS
from digitpad.system.outputs import check_outputs
from digitpad.training.events import Event, Figures, Finished, Notice, Started, Stepped
from digitpad.training.options import Options
from digitpad.training.plan import recipe_of
from digitpad.training.run import CHART_POINTS, report_writer, run
from digitpad.training.scores import Evaluation

type Place = str | os.PathLike[str]

QUIET_SECONDS = 3  # a shorter run shows no progress bar
DATA_WANTED = (
    "data is digitpad.mnist(), (images, labels), a folder, a Kaggle CSV, or a list of them"
)


class TrainedClassifier(Classifier):
    """A classifier, with the story of its training."""

    def __init__(self, finished: Finished[Evaluation], name: str) -> None:
        super().__init__(finished.model, name)
        self.evaluation = finished.evaluation
        self.history: list[Figures] = finished.model.history
        self.scores: dict[str, float] = finished.model.scores

    def __repr__(self) -> str:
        accuracy, data = self.evaluation.accuracy, self.evaluation.data
        return f"<Classifier {self.name}: {accuracy:.2%} of {len(data):,} images from {data.name}>"

    def _repr_html_(self) -> str:
        return as_html("training", self)


def mnist(path: Place | None = None) -> Splits:
    """`.train` and `.test`, each with `.images` (n, 28, 28; 0 to 255) and `.labels`.

    They come from `path`, else from DIGITPAD_MNIST, else from a download that is kept.
    """
    splits = mnist_files.load_splits(None if path is None else Path(path).expanduser())
    # Copies, since the files' own bytes are read-only, and a learner may shuffle in place.
    return Splits(*(replace(part, pictures=part.pictures.copy()) for part in splits))


def train(
    recipe: str | Network | None = None,
    data: Any = None,
    *,
    mnist: Place | Splits | None = None,
    start: Place | Classifier | None = None,
    out: Place | None = None,
    report: Place | None = None,
    watch: Callable[[Event], object] = lambda event: None,
    **options: Any,
) -> TrainedClassifier:
    """Train a recipe (`quick` by default) or a copy of a `Network`, or tune the model `start`.

    `data` is `digitpad.mnist()`, which is the default, `(images, labels)`, a folder, a Kaggle CSV,
    or a list of them. `options` are the command's, such as `epochs=5` or `hidden=[64, 32]`.
    `watch` is called with each event of the run.
    """
    if recipe == "numbers":
        raise DigitpadError(
            "line models are trained by the command: digitpad train --recipe numbers"
        )
    network = recipe if isinstance(recipe, Network) else None
    chosen = Options.of(options | {"recipe": None if network else recipe})
    inputs = []
    if start is not None and not isinstance(start, Classifier):
        inputs, start = [weights_path(start)], classify.load(start)
    recipe_of(chosen, begin := network or (start.model if start else None))  # before any data
    if network and start:
        raise DigitpadError("give a network to train or a model to start from, not both")
    out, report = (None if place is None else Path(place) for place in (out, report))
    check_outputs([(out, WEIGHTS), (report, REPORT)], inputs)
    write_report = report_writer(report)

    sources = [source_of(one) for one in listed(data)]
    if mnist is not None:
        sources.append(mnist if isinstance(mnist, Splits) else mnist_files.load_splits(Path(mnist)))
    splits = [source for source in sources if isinstance(source, Splits)]
    if len(splits) > 1:
        raise DigitpadError("only one source may bring a test split: give the others' `.train`")
    if not splits and (not sources or chosen.recipe == "best"):
        splits = [mnist_files.load_splits()]
    others = [source for source in sources if isinstance(source, Dataset)]
    events = run(chosen, splits[0] if splits else None, others, begin, CHART_POINTS)

    trained = TrainedClassifier(follow(events, watch), out.stem if out else "mine")
    if out:
        trained.save(out)
    write_report(trained.name, trained.model, trained.evaluation)
    return trained


def listed(data: Any) -> list[Any]:
    if data is None:
        return []
    is_several = isinstance(data, list) and data and not is_arrays(data)
    return list(data) if is_several else [data]


def is_arrays(data: Any) -> bool:
    """Whether it is one `(images, labels)`, rather than two sources."""
    return is_pair(data) and not isinstance(data[0], (str, os.PathLike, Dataset, tuple))


def is_pair(data: Any) -> bool:
    return isinstance(data, tuple | list) and len(data) == 2


def source_of(data: Any, name: str = "your arrays") -> Dataset | Splits:
    if isinstance(data, Dataset | Splits):
        return data
    if isinstance(data, str | os.PathLike):
        return load_data(Path(data).expanduser(), notify=warnings.warn)
    if is_arrays(data):
        return from_images(name, *data)
    if is_pair(data):  # a training and a test set, as Keras's `load_data` gives them
        first, second = source_of(data[0]), source_of(data[1], "your test arrays")
        if isinstance(first, Dataset) and isinstance(second, Dataset):
            return Splits(first, second)
    raise DigitpadError(DATA_WANTED)


def follow(events: Generator[Event], watch: Callable[[Event], object]) -> Finished[Evaluation]:
    bar = tqdm(desc="Training", leave=False, delay=QUIET_SECONDS, mininterval=1)
    with closing(events), bar:
        for event in events:
            watch(event)
            match event:
                case Started(steps=steps):
                    bar.total = steps
                case Stepped():
                    bar.update()
                case Notice(text) if text.startswith("Warning: "):
                    warnings.warn(text.removeprefix("Warning: "), stacklevel=3)
                case Finished():
                    return event
    raise RuntimeError("the run ended without a `Finished` event")
