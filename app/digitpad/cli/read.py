"""`digitpad read`: the numbers in each picture."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from digitpad.cli.options import add_json_or_out, add_paths, add_weights, number
from digitpad.cli.progress import shown
from digitpad.system.assets import weights_path
from digitpad.system.output_kinds import ANNOTATED_PICTURE, csv_kind
from digitpad.system.outputs import check_outputs

HEADER = "file,text,status"


def add_options(parser: ArgumentParser) -> None:
    add_paths(parser)
    add_weights(parser)
    add_json_or_out(parser)
    parser.add_argument("--length", type=number(int, 1, 200), metavar="N", help="digits to expect")
    parser.add_argument(
        "--annotate", type=Path, metavar="DIR", help="save the pictures with their boxes"
    )


def run(options: Namespace) -> int:
    from digitpad.cli.annotate import annotate, plan_copies
    from digitpad.cli.inputs import Input, each_input, find_inputs
    from digitpad.cli.results import as_cell, as_records, exit_status, print_json, save_csv
    from digitpad.digits.classify import load
    from digitpad.reading.read import Reading, read

    inputs = find_inputs(options.paths)
    copies: dict[str, Path] = {}
    if options.annotate:
        inputs, copies = plan_copies(options.paths, inputs, options.annotate)
    check_outputs(
        [(options.out, csv_kind(HEADER)), *((copy, ANNOTATED_PICTURE) for copy in copies.values())],
        [*inputs.paths, weights_path(options.weights)],
    )
    classifier = load(options.weights)

    def read_one(picture: Input) -> Reading:
        reading = read(picture.source, classifier, options.length)
        if copies:
            annotate(picture.source, reading, copies[picture.name])
        return reading

    records = as_records(inputs, each_input(read_one, inputs))
    if options.json:
        print_json(records)
    elif options.out:
        rows = [(as_cell(r["file"]), r.get("text", ""), r["status"]) for r in records]
        save_csv(options.out, HEADER, rows)
    else:
        for record in records:
            if "text" in record:
                words = [*record["text"].split(), f"({record['status'].replace('_', ' ')})"]
                print(f"{shown(record['file'])}:", *words)
    return exit_status(records)
