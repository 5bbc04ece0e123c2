import json

import numpy as np
import pytest
from numpy.testing import assert_allclose

import digitpad
from digitpad.models import weights
from digitpad.models.export import export_onnx
from digitpad.models.model import Model
from digitpad.nn import initialise
from digitpad.nn.convolution import MaxPool
from digitpad.nn.layers import BatchNorm, Dropout, ReLU, Tanh
from digitpad.nn.network import Network
from digitpad.system.assets import SHIPPED

onnx, onnxruntime = pytest.importorskip("onnx"), pytest.importorskip("onnxruntime")


def check_export(model, path, x):
    onnx.checker.check_model(path, full_check=True)
    session = onnxruntime.InferenceSession(path)
    (theirs,) = session.run(["logits"], {"input": np.moveaxis(x, -1, 0)})
    ours = np.moveaxis(model.network.output(x), -1, 0)
    assert_allclose(theirs, ours, rtol=0, atol=1e-5 * abs(ours).max(), strict=True)
    return session.get_modelmeta().custom_metadata_map


@pytest.mark.parametrize("name", SHIPPED)
def test_onnx_runtime_gives_our_logits_for_every_shipped_model(name, tmp_path):
    loaded, path = digitpad.load(name), tmp_path / "model.onnx"
    digitpad.export(loaded, path)
    task = loaded.model.task
    for width in [task.width] if task.width else [64, 203]:
        x = np.random.default_rng(0).random((1, task.height, width, 3), np.float32)
        metadata = check_export(loaded.model, path, x)
    assert metadata["alphabet"] == task.alphabet
    assert json.loads(metadata["calibration"]) == vars(loaded.model.calibration)


def test_layers_that_no_shipped_model_has(tmp_path):
    rng = np.random.default_rng(0)
    first = initialise.convolution(1, 3, (2, 3), rng, stride=(1, 2), padding=(0, 1))
    norm = BatchNorm(*rng.uniform(0.5, 2, (4, 3)).astype(np.float32))
    last = initialise.dense(3 * 13 * 14, 10, rng)
    model = Model(Network([first, Tanh(), MaxPool(across=False), norm, Dropout(0.5), last]))
    export_onnx(model, path := tmp_path / "model.onnx")
    check_export(model, path, rng.random((1, 28, 28, 2), np.float32))


def test_a_layer_of_ones_own_is_refused(tmp_path):
    class Leaky(ReLU):
        pass

    model = weights.load(SHIPPED["shallow"])
    model.network.layers.insert(0, Leaky())
    with pytest.raises(digitpad.DigitpadError, match="a Leaky layer cannot be exported"):
        export_onnx(model, tmp_path / "model.onnx")
    assert not list(tmp_path.iterdir())


def test_the_command_replaces_only_its_own_export(cli, tmp_path):
    digitpad.export(digitpad.load("quick"), path := tmp_path / "model.onnx")
    cli("export", "--weights", "shallow", "--out", path)
    check_export(weights.load(SHIPPED["shallow"]), path, np.ones((1, 28, 28, 1), np.float32))
    path.write_text("notes on digitpad")
    assert "will not replace" in cli("export", "--out", path, succeeds=False).stderr
    assert path.read_text() == "notes on digitpad"
