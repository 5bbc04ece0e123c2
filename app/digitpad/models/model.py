"""A trained network, with what it is for and how far to trust it."""

from dataclasses import dataclass, field
from typing import Any, Literal

from digitpad.errors import DigitpadError
from digitpad.nn.network import Network

type TaskName = Literal["digit", "line"]

SIDE = 28  # of MNIST's pictures
NOT_A_DIGIT = 10  # the class after the digits, in networks that have eleven outputs
BOX_ROWS = 4
READS: dict[TaskName, str] = {"digit": "single digits", "line": "whole lines"}


@dataclass(frozen=True)
class Task:
    """What a network takes, which is (1, height, width, batch), and what its logits mean.

    digit: (classes, batch). A class for each character, and perhaps one more for "none of them".
    line: (classes, 1, columns, batch). Class 0 is CTC's blank, and the characters follow it.
    BOX_ROWS more rows may come after the classes, to place each character's box.
    """

    name: TaskName
    height: int
    width: int | None  # None for any width
    alphabet: str

    @property
    def example_shape(self) -> tuple[int, int, int]:
        """One input, without the batch. "Any width" is here that of a number of a few digits."""
        return 1, self.height, self.width or 4 * self.height


DIGIT = Task("digit", SIDE, SIDE, "0123456789")


@dataclass(frozen=True)
class Calibration:
    temperature: float = 1.0  # divides the logits, so that 90% sure means right 90% of the time
    ok: float = 0.9  # the least confidence that is safe to use unchecked
    not_a_digit: float = 0.9  # from this chance on no digit is given, nor if it beats every digit's
    small_writing: float = 1.0  # a line's chance is raised to this power if it has few pixels
    not_a_digit_odds: float = 1.0  # multiplies the odds of the eleventh class


@dataclass
class Model:
    network: Network
    calibration: Calibration = field(default_factory=Calibration)
    recipe: dict[str, Any] = field(default_factory=dict)
    scores: dict[str, float] = field(default_factory=dict)
    history: list[dict[str, float]] = field(default_factory=list)  # learning curves
    task: Task = DIGIT

    def require(self, task: TaskName, name: object) -> None:
        """Refuse a model that cannot do this task. The message calls it `name`."""
        if self.task.name != task:
            raise DigitpadError(
                f"{name} reads {READS[self.task.name]}, "
                f"and this needs a model that reads {READS[task]}"
            )
        if task == "digit" and self.task != DIGIT:
            raise DigitpadError(f"{name} is not for {SIDE}x{SIDE} pictures of the digits 0 to 9")
