"""`digitpad tables`: the ruled tables in each picture, as a spreadsheet."""

from argparse import ArgumentParser, Namespace

from digitpad.cli.options import add_paths, add_reading_options
from digitpad.cli.progress import say, shown
from digitpad.errors import DigitpadError


def add_options(parser: ArgumentParser) -> None:
    add_paths(parser)
    add_reading_options(parser)


def run(options: Namespace) -> int:
    from digitpad.cli import table_output as output
    from digitpad.cli.annotate import annotate_tables
    from digitpad.cli.inputs import Input, each_input
    from digitpad.cli.reading_setup import set_up
    from digitpad.cli.results import (
        as_records,
        exit_status,
        is_workbook,
        print_json,
        save_csv,
        save_workbook,
    )
    from digitpad.reading.tables import Tables, read_tables
    from digitpad.system.workbook import Sheet

    inputs, copies, reader = set_up(options, output.HEADER)

    def read_one(picture: Input) -> tuple[Tables, list[Sheet]]:
        tables = read_tables(picture.source, reader, parallel=len(inputs.pictures) == 1)
        if copies:
            annotate_tables(picture.source, tables.pages[0], copies[picture.name])
        sheets = output.sheets_of(picture, tables.pages[0]) if is_workbook(options.out) else []
        return tables, sheets

    results = each_input(read_one, inputs)
    records = as_records(inputs, (r if isinstance(r, DigitpadError) else r[0] for r in results))
    for record in records:
        for warning in output.warnings_in(record):
            say(f"digitpad: {shown(record['file'])}: {warning}")
    if options.json:
        print_json(records)
    elif is_workbook(options.out):
        sheets = [sheet for r in results if not isinstance(r, DigitpadError) for sheet in r[1]]
        save_workbook(options.out, sheets + output.sheet_of_failures(records))
    elif options.out:
        save_csv(options.out, output.HEADER, output.csv_rows(records))
    else:
        for record in records:
            output.print_tables(record)
    return exit_status(records)
