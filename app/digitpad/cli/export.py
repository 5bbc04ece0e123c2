from argparse import ArgumentParser, Namespace
from pathlib import Path

from digitpad.cli.options import add_weights
from digitpad.system.assets import weights_path
from digitpad.system.output_kinds import ONNX
from digitpad.system.outputs import check_outputs, is_stream


def add_options(parser: ArgumentParser) -> None:
    add_weights(parser)
    parser.add_argument(
        "--out", type=Path, required=True, metavar="FILE.onnx", help="where to save the model"
    )


def run(options: Namespace) -> None:
    from digitpad.models import weights
    from digitpad.models.export import export_onnx

    path = weights_path(options.weights)
    check_outputs([(options.out, ONNX)], [path])
    export_onnx(weights.load(path), options.out)
    if not is_stream(options.out):
        print(f"Saved {options.out}")
