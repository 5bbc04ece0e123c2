"""What a training run tells its caller. A progress bar, a report or a page can each listen."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from digitpad.errors import DigitpadError

if TYPE_CHECKING:
    from digitpad.models.model import Model

type Figures = dict[str, float]


class Notice(NamedTuple):
    """One line about the data or the network."""

    text: str


class Started(NamedTuple):
    step: int  # steps already done: 0, unless the run resumes
    steps: int


class Stepped(NamedTuple):
    """The weights have moved once."""

    step: int  # steps done, this one included
    examples: int
    loss: float  # the mean over those examples
    right: int | None  # None if the shards do not count them
    seconds: float


class Validated(NamedTuple):
    """A point on the learning curves. Its training figures are means since the last point."""

    step: int
    figures: Figures
    history: list[Figures]  # every point so far, those before a resume included


class Snapshot(NamedTuple):
    """A copy of the network as it is now, not yet calibrated."""

    step: int  # 0 for the first, random weights
    epoch: float
    model: Model


class Checkpointed(NamedTuple):
    step: int
    path: Path


class EpochEnded(NamedTuple):
    """Its training figures are means over the whole epoch."""

    epoch: int
    epochs: int
    figures: Figures


class Compared(NamedTuple):
    """What tuning did to the accuracy on one set of pictures."""

    name: str
    images: int
    before: float
    after: float

    def __str__(self) -> str:
        return f"{self.name} ({self.images:,}): {self.before:.2%} before, {self.after:.2%} after"


class Finished[Score](NamedTuple):
    model: Model
    evaluation: Score  # on held-back examples, or on training data too small to hold any back


type Event = (
    Notice
    | Started
    | Stepped
    | Validated
    | Snapshot
    | Checkpointed
    | EpochEnded
    | Compared
    | Finished[Any]
)


class TrainingFailed(DigitpadError):
    """The run has no weights worth keeping. `setting` is the field of the recipe to change."""

    def __init__(self, message: str, setting: str | None = None) -> None:
        super().__init__(message)
        self.setting = setting


@dataclass
class Tally:
    """Running totals of steps."""

    examples: int = 0
    loss: float = 0
    right: int | None = None
    seconds: float = 0

    def add(self, step: Stepped) -> None:
        self.examples += step.examples
        self.loss += step.loss * step.examples
        self.seconds += step.seconds
        if step.right is not None:
            self.right = (self.right or 0) + step.right

    def figures(self) -> Figures:
        figures = {"seconds": self.seconds, "training_loss": self.loss / self.examples}
        if self.right is not None:
            figures["training_accuracy"] = self.right / self.examples
        return figures
