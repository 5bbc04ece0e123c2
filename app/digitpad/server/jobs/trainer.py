"""The process that trains for a worker. It prints each event as a line of JSON."""

import os
import sys
import threading
import time
from itertools import count
from pathlib import Path
from typing import Any

import msgspec
import numpy as np

from digitpad.data.mnist import load_splits
from digitpad.errors import DigitpadError, is_out_of_memory
from digitpad.models import weights
from digitpad.models.folder import LONGEST_NAME, ModelFolder
from digitpad.models.model import Model
from digitpad.server.jobs.assignment import Assignment
from digitpad.server.jobs.records import RUNS, Record, Tiles
from digitpad.system.threads import configure_process
from digitpad.training.events import (
    Figures,
    Finished,
    Notice,
    Snapshot,
    Started,
    Stepped,
    Validated,
)
from digitpad.training.inspection import first_weights, shifted_accuracy
from digitpad.training.options import Options
from digitpad.training.plan import outline, recipe_of
from digitpad.training.run import run
from digitpad.training.scores import Evaluation

FRAMES = 30  # enough for a replay to look like motion
REPLAY_WEIGHTS = 40_000_000  # in all of a run's frames, so a large network gets fewer: 80 MB
QUIET = 0.25  # seconds without a frame, after which the step alone is reported
MOST_TILES = 24  # of the first layer's neurons
DIGITS_PER_CELL = 40


class Trainer:
    def __init__(self, assignment: Assignment) -> None:
        self.assignment = assignment
        self.folder = ModelFolder(Path(assignment.models))
        self.record = Record(self.folder.path / RUNS / assignment.run)
        self.last_told = 0.0

    def tell(self, kind: str, keep: bool = True, **fields: Any) -> None:
        event = msgspec.json.encode({"type": kind, **fields})
        if keep:
            self.record.add_event(event)
        sys.stdout.buffer.write(event + b"\n")
        sys.stdout.buffer.flush()
        self.last_told = time.monotonic()

    def tell_download(self, file: str, received: int, size: int) -> None:
        self.tell("download", keep=False, file=file, received=received, size=size)

    def train(self) -> None:
        assignment = self.assignment
        options = Options.of(assignment.options)
        self.tell("accepted", run=assignment.run, name=assignment.name, options=options.given())
        size = sum(stage.parameters for stage in outline(recipe_of(options)))
        mnist = load_splits(
            Path(assignment.mnist) if assignment.mnist else None, self.tell_download
        )
        frames, images = count(), 0
        figures: Figures = {}
        points = min(FRAMES, REPLAY_WEIGHTS // size)
        for event in run(options, mnist, curve_points=points, snapshots=True):
            match event:
                case Stepped():
                    images += event.examples
                    if time.monotonic() - self.last_told > QUIET:
                        self.tell("step", keep=False, step=event.step, loss=event.loss)
                case Notice():
                    self.tell("notice", text=event.text)
                case Started():
                    self.tell("started", steps=event.steps)
                case Validated():
                    figures = event.figures
                case Snapshot():
                    self.tell_frame(next(frames), event, figures | {"images": images})
                case Finished():
                    self.finish(event.model, event.evaluation)

    def tell_frame(self, frame: int, snapshot: Snapshot, figures: dict[str, Any]) -> None:
        self.record.add_frame(frame, snapshot.model)
        pictures = first_weights(snapshot.model.network, MOST_TILES)
        tiles = Tiles.of(np.rint(127 * pictures).astype(np.int8))
        figures |= {"step": snapshot.step, "epoch": snapshot.epoch}
        self.tell("frame", frame=frame, **figures, weights=tiles)

    def finish(self, model: Model, evaluation: Evaluation) -> None:
        data, answers = evaluation.data, evaluation.answers
        cells = data.labels.astype(int) * len(evaluation.confusion) + answers
        kept = np.concatenate(
            [np.flatnonzero(cells == cell)[:DIGITS_PER_CELL] for cell in np.unique(cells)]
        )
        self.record.add_digits(data.pictures[kept], data.labels[kept], answers[kept])
        results = {
            "data": data.name,
            "count": len(data),
            "accuracy": evaluation.accuracy,
            "shifted_accuracy": shifted_accuracy(model.network, data),
            "seconds": sum(point["seconds"] for point in model.history),
            "confusion": evaluation.confusion.tolist(),
        }
        name = self.assignment.name and self.save(model, self.assignment.name)
        self.tell("finished", model=name, **results)

    def save(self, model: Model, name: str) -> str:
        """Under another name, if a file that we may not replace took this one during the run."""
        model.recipe["run"] = self.record.run
        weights.save(model, finished := self.record.path / "model.npz")
        if not (self.assignment.replace and self.folder.get(name)):
            stem, numbers = name[: LONGEST_NAME - 4], count(2)
            while os.path.lexists(self.folder.file_for(name)):
                name = f"{stem}-{next(numbers)}"
        finished.replace(self.folder.file_for(name))  # unlike writing, this follows no link
        return name


def end_with_worker() -> None:
    os.read(sys.stdin.fileno(), 1)
    os._exit(1)


def main() -> None:
    threading.Thread(target=end_with_worker, daemon=True).start()
    configure_process()
    trainer = Trainer(msgspec.json.decode(sys.argv[1], type=Assignment))
    try:
        trainer.train()
    except Exception as error:
        if is_out_of_memory(error):
            detail = "the server has too little memory: try a smaller network or batch"
        elif isinstance(error, OSError):
            detail = f"cannot write to the models folder: {error.strerror}"
        elif isinstance(error, DigitpadError):
            detail = str(error)
        else:
            raise
        trainer.tell("failed", keep=False, detail=detail, setting=getattr(error, "setting", None))


if __name__ == "__main__":
    main()
