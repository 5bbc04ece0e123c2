from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import Any

from digitpad.cli import results as many
from digitpad.cli.options import add_json_or_out, add_paths, add_weights
from digitpad.data.kaggle import read_csv
from digitpad.digits.classify import Classifier, Prediction, load
from digitpad.errors import DigitpadError
from digitpad.system.assets import weights_path
from digitpad.system.outputs import check_outputs
from digitpad.system.threads import tune_for_small_work, usable_cpus
from digitpad.vision.normalise import Digit, normalise


def add_options(parser: ArgumentParser) -> None:
    add_paths(parser)
    add_weights(parser)
    add_json_or_out(parser)


def run(options: Namespace) -> int:
    files = many.image_files(options.paths)
    check_outputs([options.out], [*files, weights_path(options.weights)])
    classifier = load(options.weights)
    if any(file.suffix.lower() in (".csv", ".tsv", ".txt") for file in options.paths):
        if len(files) > 1:
            raise DigitpadError("give a CSV file by itself, since its rows are numbered from 1")
        return predict_table(files[0], classifier, options)

    digits = many.each_file(normalise, files)
    answers = iter(judge([d for d in digits if not isinstance(d, DigitpadError)], classifier))
    records = [
        many.as_record(file, digit if isinstance(digit, DigitpadError) else next(answers))
        for file, digit in zip(files, digits, strict=True)
    ]
    if options.json:
        many.print_json(records)
    elif options.out:
        rows = [
            (many.as_cell(r["file"]), r.get("digit"), r.get("confidence"), r["status"])
            for r in records
        ]
        many.save_text(options.out, many.as_csv("file,digit,confidence,status", rows))
    else:
        print("".join(in_words(r) + "\n" for r in records if r["status"] != "error"), end="")
    return many.exit_status(records)


def judge(digits: list[Digit | None], classifier: Classifier) -> list[Prediction]:
    with tune_for_small_work():
        return classifier.predict_in_parallel(digits, usable_cpus())


def in_words(record: dict[str, Any]) -> str:
    answer = record["status"].replace("_", " ")
    if record["digit"] is not None:
        answer = f"{record['digit']} ({answer}, {record['confidence']:.1%})"
    return f"{many.shown(record['file'])}: {answer}"


def predict_table(path: Path, classifier: Classifier, options: Namespace) -> int:
    """A Kaggle submission has a digit in every row, whatever the status."""
    pictures, _ = read_csv(path)
    answers = judge([Digit(picture) for picture in pictures], classifier)
    chances = [answer.probabilities or [] for answer in answers]
    rows = [(index, own.index(max(own))) for index, own in enumerate(chances, 1)]
    if options.json:
        many.print_json(
            [{"ImageId": i, "Label": label} | vars(answers[i - 1]) for i, label in rows]
        )
    elif options.out:
        many.save_text(options.out, many.as_csv("ImageId,Label", rows))
    else:
        print(many.as_csv("ImageId,Label", rows), end="")
    return 0
