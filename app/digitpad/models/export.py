"""A model as an ONNX file, for other runtimes. There the batch is the first axis, not the last."""

import json
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from digitpad import __version__
from digitpad.errors import DigitpadError
from digitpad.models.model import Model
from digitpad.nn.convolution import Convolution, MaxPool, both
from digitpad.nn.layers import Array, BatchNorm, Dense, Layer, ReLU, Scale, Sigmoid, Tanh
from digitpad.system.output_kinds import ONNX_PRODUCER
from digitpad.system.outputs import replacing

# Old enough for any runtime in use; the `onnx` package's defaults can be newer than all of them.
OPSET, IR_VERSION = 17, 8
ACTIVATIONS: dict[type[Layer], str] = {ReLU: "Relu", Sigmoid: "Sigmoid", Tanh: "Tanh"}


class Operation(NamedTuple):
    name: str
    constants: list[Array]  # its inputs after the first
    attributes: dict[str, Any]


def operations(layer: Layer) -> list[Operation]:
    # Exact types only: a subclass may compute something else.
    if type(layer) is Dense:
        return [Operation("Flatten", [], {}), Operation("Gemm", layer.parameters, {"transB": 1})]
    if type(layer) is Convolution:
        attributes = {
            "kernel_shape": layer.weights.shape[2:],
            "strides": both(layer.stride),
            "pads": both(layer.padding) * 2,
            "dilations": both(layer.dilation),
        }
        return [Operation("Conv", layer.parameters, attributes)]
    if type(layer) is MaxPool:
        block = 2, 2 if layer.across else 1
        return [Operation("MaxPool", [], {"kernel_shape": block, "strides": block})]
    if type(layer) is BatchNorm:
        constants = [layer.gain, layer.bias, layer.mean, layer.variance]
        return [Operation("BatchNormalization", constants, {"epsilon": layer.epsilon})]
    if type(layer) is Scale:
        return [Operation("Mul", [np.array(layer.factor)], {})]
    if type(layer) in ACTIVATIONS:
        return [Operation(ACTIVATIONS[type(layer)], [], {})]
    raise DigitpadError(f"a {type(layer).__name__} layer cannot be exported to ONNX")


def export_onnx(model: Model, path: Path) -> None:
    try:
        from onnx import TensorProto, helper, numpy_helper
    except ImportError as error:
        raise DigitpadError("export needs the onnx package: run `pip install onnx`") from error

    network, task = model.network.for_inference(), model.task
    steps = [operation for layer in network.layers for operation in operations(layer)]
    nodes, previous = [], "input"
    tensors: list[TensorProto] = []
    for index, (name, constants, attributes) in enumerate(steps, 1):
        own = [
            numpy_helper.from_array(array.astype(np.float32), f"{name}{index}.{number}")
            for number, array in enumerate(constants)
        ]
        output = "logits" if index == len(steps) else f"{name}{index}"
        inputs = [previous, *(tensor.name for tensor in own)]
        nodes.append(helper.make_node(name, inputs, [output], **attributes))
        tensors, previous = [*tensors, *own], output

    shape: list[int | str] = ["batch", *network.shapes(task.example_shape)[-1]]
    if not task.width:
        shape[-1] = "columns"
    picture: list[int | str] = ["batch", 1, task.height, task.width or "width"]
    graph = helper.make_graph(
        nodes,
        task.name,
        [helper.make_tensor_value_info("input", TensorProto.FLOAT, picture)],
        [helper.make_tensor_value_info("logits", TensorProto.FLOAT, shape)],
        tensors,
    )
    exported = helper.make_model(
        graph,
        ir_version=IR_VERSION,
        opset_imports=[helper.make_opsetid("", OPSET)],
        producer_name=ONNX_PRODUCER,
        producer_version=__version__,
    )
    calibration = json.dumps(vars(model.calibration))
    helper.set_model_props(
        exported, {"task": task.name, "alphabet": task.alphabet, "calibration": calibration}
    )
    with replacing(path) as file:
        file.write(exported.SerializeToString())
