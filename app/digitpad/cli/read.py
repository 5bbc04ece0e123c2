"""`digitpad read`: the numbers in each picture."""

from argparse import ArgumentParser, Namespace

from digitpad.cli.options import add_paths, add_reading_options, number
from digitpad.cli.progress import shown

HEADER = "file,text,status"


def add_options(parser: ArgumentParser) -> None:
    add_paths(parser)
    add_reading_options(parser)
    parser.add_argument("--length", type=number(int, 1, 200), metavar="N", help="digits to expect")


def run(options: Namespace) -> int:
    from digitpad.cli.annotate import annotate
    from digitpad.cli.inputs import Input, each_input
    from digitpad.cli.reading_setup import set_up
    from digitpad.cli.results import (
        as_cell,
        as_records,
        exit_status,
        is_workbook,
        print_json,
        save_csv,
        save_workbook,
    )
    from digitpad.reading.read import read
    from digitpad.reading.results import Reading
    from digitpad.system.workbook import Sheet, SheetCell

    inputs, copies, reader = set_up(options, HEADER)

    def read_one(picture: Input) -> Reading:
        reading = read(picture.source, reader, options.length)
        if copies:
            annotate(picture.source, reading, copies[picture.name])
        return reading

    records = as_records(inputs, each_input(read_one, inputs))
    if options.json:
        print_json(records)
    elif is_workbook(options.out):
        cells = [list(map(SheetCell, HEADER.split(",")))]
        for record in records:
            text = SheetCell(record.get("text", ""), record["status"] not in ("ok", "blank"))
            cells.append([SheetCell(record["file"]), text, SheetCell(record["status"])])
        save_workbook(options.out, [Sheet("Numbers", cells)])
    elif options.out:
        rows = [(as_cell(r["file"]), r.get("text", ""), r["status"]) for r in records]
        save_csv(options.out, HEADER, rows)
    else:
        for record in records:
            if "text" in record:
                words = [*record["text"].split(), f"({record['status'].replace('_', ' ')})"]
                print(f"{shown(record['file'])}:", *words)
    return exit_status(records)
