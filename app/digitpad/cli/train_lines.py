"""`digitpad train` for a line model: `--recipe numbers`, or `--from` one."""

from argparse import Namespace
from dataclasses import fields, replace

from digitpad.cli.evaluate import load_with_progress
from digitpad.cli.progress import say
from digitpad.cli.watch import watch
from digitpad.data import mnist
from digitpad.data.labelled import labels_file, load_labelled
from digitpad.errors import DigitpadError
from digitpad.models import weights
from digitpad.models.model import Model
from digitpad.training.line_recipes import LINE_TUNING, NUMBERS
from digitpad.training.options import Options, flag
from digitpad.training.train_lines import Materials, train_lines, tune_lines

CHANGEABLE = ("rate", "l2", "schedule", "epochs", "limit")
SHARED = ("recipe", "seed", *CHANGEABLE)
FOR_DIGITS = [*(option.name for option in fields(Options) if option.name not in SHARED), "report"]


def run(options: Namespace, start: Model | None) -> None:
    for name in FOR_DIGITS:
        if getattr(options, name) not in (None, False):
            raise DigitpadError(f"{flag(name)} is for models of single digits")
    labelled = [path for path in options.data if labels_file(path)]
    if start and (options.recipe or not labelled):
        raise DigitpadError(
            "to tune a line model, give --data a folder with a labels.csv, and no --recipe"
        )
    if labelled and not start:
        raise DigitpadError(f"to learn from the pictures in {labelled[0]}, use --from numbers")

    pictures = [picture for path in labelled for picture in load_labelled(path)]
    digits = (
        [mnist.load(mnist.locate(options.mnist), "train")] if options.mnist or not start else []
    )
    digits += [load_with_progress(path) for path in options.data if path not in labelled]
    materials = Materials(digits, options.fonts)
    changes = {name: value for name in CHANGEABLE if (value := getattr(options, name)) is not None}
    checkpoint = options.out.with_name(f"{options.out.name}.checkpoint")
    if start:
        recipe, exact_rate = replace(LINE_TUNING, **changes), options.rate is not None
        events = tune_lines(start, pictures, recipe, materials, options.seed, exact_rate)
    else:
        say(f"{'Resuming from' if checkpoint.exists() else 'Progress is kept in'} {checkpoint}")
        events = train_lines(replace(NUMBERS, **changes), materials, options.seed, checkpoint)
    model, summary = watch(events)
    weights.save(model, options.out)
    if not start:
        checkpoint.unlink(missing_ok=True)
    print(summary)
    print(f"Saved {options.out}")
