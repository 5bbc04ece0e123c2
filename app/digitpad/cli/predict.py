"""`digitpad predict`: one digit from each picture, or from each row of a Kaggle CSV."""

from argparse import ArgumentParser, Namespace
from typing import Any

from digitpad.cli.options import add_json_or_out, add_paths, add_weights
from digitpad.cli.progress import shown
from digitpad.errors import DigitpadError
from digitpad.system.assets import weights_path
from digitpad.system.output_kinds import csv_kind
from digitpad.system.outputs import check_outputs
from digitpad.system.threads import usable_cpus

HEADER = "file,digit,confidence,status"
SUBMISSION_HEADER = "ImageId,Label"
TABLE_SUFFIXES = (".csv", ".tsv", ".txt")


def add_options(parser: ArgumentParser) -> None:
    add_paths(parser)
    add_weights(parser)
    add_json_or_out(parser)


def run(options: Namespace) -> int:
    if not any(path.suffix.lower() in TABLE_SUFFIXES for path in options.paths):
        return predict_pictures(options)
    if len(options.paths) > 1:
        raise DigitpadError("give a CSV file by itself, since its rows are numbered from 1")
    return predict_table(options)


def predict_pictures(options: Namespace) -> int:
    from digitpad.cli.inputs import each_input, find_inputs
    from digitpad.cli.results import as_cell, as_records, exit_status, print_json, save_csv
    from digitpad.digits.classify import load
    from digitpad.vision.normalise import normalise

    inputs = find_inputs(options.paths)
    check_outputs([(options.out, csv_kind(HEADER))], [*inputs.paths, weights_path(options.weights)])
    classifier = load(options.weights)

    found = each_input(lambda picture: normalise(picture.source), inputs)
    digits = [digit for digit in found if not isinstance(digit, DigitpadError)]
    threads = usable_cpus() if len(digits) > 1 else 1  # counting CPUs would slow a single answer
    answers = iter(classifier.predict_in_parallel(digits, threads))
    records = as_records(
        inputs, (each if isinstance(each, DigitpadError) else next(answers) for each in found)
    )
    if options.json:
        print_json(records)
    elif options.out:
        rows = [
            (as_cell(r["file"]), r.get("digit"), r.get("confidence"), r["status"]) for r in records
        ]
        save_csv(options.out, HEADER, rows)
    else:
        print("".join(in_words(r) + "\n" for r in records if r["status"] != "error"), end="")
    return exit_status(records)


def in_words(record: dict[str, Any]) -> str:
    answer = record["status"].replace("_", " ")
    if record["digit"] is not None:
        answer = f"{record['digit']} ({answer}, {record['confidence']:.1%})"
    return f"{shown(record['file'])}: {answer}"


def predict_table(options: Namespace) -> int:
    """A Kaggle submission has a digit in every row, whatever the status: 0 for a blank one."""
    from digitpad.cli.results import as_csv, print_json, save_csv
    from digitpad.data.kaggle import read_csv
    from digitpad.data.sources import digits_in_rows
    from digitpad.digits.classify import load

    [path] = options.paths
    check_outputs(
        [(options.out, csv_kind(SUBMISSION_HEADER))], [path, weights_path(options.weights)]
    )
    classifier = load(options.weights)
    pictures, _ = read_csv(path)
    answers = classifier.predict_in_parallel(digits_in_rows(pictures), usable_cpus())
    chances = [answer.probabilities or [1] for answer in answers]
    rows = [(index, own.index(max(own))) for index, own in enumerate(chances, 1)]
    if options.json:
        print_json([{"ImageId": i, "Label": label} | vars(answers[i - 1]) for i, label in rows])
    elif options.out:
        save_csv(options.out, SUBMISSION_HEADER, rows)
    else:
        print(as_csv(SUBMISSION_HEADER, rows), end="")
    return 0
