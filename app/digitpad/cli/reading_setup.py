"""What `read` and `tables` do before their first picture."""

from argparse import Namespace
from pathlib import Path

from digitpad.cli.annotate import plan_copies
from digitpad.cli.inputs import Inputs, find_inputs
from digitpad.cli.results import is_workbook
from digitpad.reading.reader import Reader, load_reader
from digitpad.system.assets import weights_path
from digitpad.system.output_kinds import ANNOTATED_PICTURE, csv_kind
from digitpad.system.outputs import check_outputs
from digitpad.system.workbook import WORKBOOK


def set_up(options: Namespace, csv_header: str) -> tuple[Inputs, dict[str, Path], Reader]:
    """The pictures, the path of each one's annotated copy, and the model, if outputs are safe."""
    inputs = find_inputs(options.paths)
    copies: dict[str, Path] = {}
    if options.annotate:
        inputs, copies = plan_copies(options.paths, inputs, options.annotate)
    kind = WORKBOOK if is_workbook(options.out) else csv_kind(csv_header)
    check_outputs(
        [(options.out, kind), *((copy, ANNOTATED_PICTURE) for copy in copies.values())],
        [*inputs.paths, weights_path(options.weights or "numbers")],
    )
    return inputs, copies, load_reader(options.weights)
