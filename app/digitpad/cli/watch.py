"""A training run's events, shown in the terminal."""

from collections.abc import Generator, Iterator
from contextlib import closing
from typing import Any

from digitpad.cli.progress import progress, say
from digitpad.errors import DigitpadError
from digitpad.training.events import (
    EpochEnded,
    Event,
    Finished,
    Notice,
    Started,
    Stepped,
    TrainingFailed,
)


def watch(events: Generator[Event, None, None]) -> Finished[Any]:
    """Follow a run to its end, with a progress bar and a line for each epoch."""
    bar: Iterator[int] = iter(())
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
                    case EpochEnded():
                        say(epoch_line(event))
                    case Finished():
                        return event
        except TrainingFailed as failure:
            option = f" (--{failure.setting.replace('_', '-')})" if failure.setting else ""
            raise DigitpadError(f"{failure}{option}. Nothing was saved") from failure
    raise RuntimeError("the run ended without a `Finished` event")


def epoch_line(event: EpochEnded) -> str:
    figures = event.figures
    line = f"Epoch {event.epoch}/{event.epochs}: loss {figures['training_loss']:.4f}"
    for part in ("training", "validation"):
        if (accuracy := figures.get(f"{part}_accuracy")) is not None:
            line += f", {part} accuracy {accuracy:.2%}"
    return f"{line} ({figures['seconds']:.2f} s)"
