"""A training run's events, shown in the terminal."""

from collections.abc import Callable, Generator, Iterator
from contextlib import closing
from typing import Any

from digitpad.cli.progress import progress, say
from digitpad.errors import DigitpadError
from digitpad.training.events import (
    Compared,
    EpochEnded,
    Event,
    Finished,
    Notice,
    Started,
    Stepped,
    TrainingFailed,
)
from digitpad.training.options import flag

FEW_LINES = 5  # for a run of quick epochs that are many, or have no validation score to watch
QUICK_EPOCH = 0.5  # seconds
FEW_EPOCHS = 30


def watch(events: Generator[Event], compared: Callable[[Compared], None] = print) -> Finished[Any]:
    """Follow a run to its end, with a progress bar and lines for its epochs."""
    bar: Iterator[int] = iter(())
    shown = 0  # the last epoch that got a line
    with closing(events):
        try:
            for event in events:
                match event:
                    case Stepped():
                        next(bar, None)
                    case Started(step, steps):
                        bar = progress(range(step, steps), steps - step, "Training")
                        next(bar, None)
                    case Notice(text):
                        say(text)
                    case EpochEnded() if is_worth_a_line(event, shown):
                        say(epoch_line(event))
                        shown = event.epoch
                    case Compared():
                        compared(event)
                    case Finished():
                        return event
        except TrainingFailed as failure:
            option = f" ({flag(failure.setting)})" if failure.setting else ""
            raise DigitpadError(f"{failure}{option}. Nothing was saved") from failure
    raise RuntimeError("the run ended without a `Finished` event")


def is_worth_a_line(event: EpochEnded, shown: int) -> bool:
    tells_something = event.epochs <= FEW_EPOCHS and "validation_accuracy" in event.figures
    if tells_something or event.figures["seconds"] > QUICK_EPOCH or not shown:
        return True
    return event.epoch * FEW_LINES // event.epochs > shown * FEW_LINES // event.epochs


def epoch_line(event: EpochEnded) -> str:
    figures = event.figures
    line = f"Epoch {event.epoch}/{event.epochs}: loss {figures['training_loss']:.4f}"
    for part in ("training", "validation"):
        if (accuracy := figures.get(f"{part}_accuracy")) is not None:
            line += f", {part} accuracy {accuracy:.2%}"
    return f"{line} ({figures['seconds']:.2f} s)"
