import io
import json
import signal
import tracemalloc
import zipfile
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.lib import format as npy
from numpy.testing import assert_allclose, assert_array_equal

import digitpad
from digitpad.digits import classify
from digitpad.digits.forward import logits_of
from digitpad.errors import DigitpadError
from digitpad.models import weights
from digitpad.models.model import DIGIT, Calibration, Task
from digitpad.nn import initialise
from digitpad.nn.layers import ReLU
from tests.faults import FULL_DISK, KILLED, run_with

# Never write this file again: it stands for the models that users have already saved.
FORMAT_1 = Path(__file__).parents[1] / "nn" / "format-1.npz"
GENUINE = FORMAT_1.read_bytes()
STRIPES = (np.arange(3 * 784).reshape(3, 28, 28) * [[[1]], [[7]], [[31]]] % 256).astype(np.uint8)
EXPECTED = json.loads(FORMAT_1.with_suffix(".json").read_text())
JSON_VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=5),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=3), inner),
    max_leaves=4,
)


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    return tmp_path_factory.mktemp("weights") / "model.npz"


def altered(path, change, original=FORMAT_1):
    with np.load(original) as archive:
        arrays = dict(archive)
    header = json.loads(str(arrays.pop("header")))
    change(header, arrays)
    np.savez(path, header=json.dumps(header), **arrays)
    return path


def refusal(path):
    with pytest.raises(DigitpadError) as caught:
        weights.load(path)
    assert str(path) in str(caught.value)
    assert "\n" not in str(caught.value)
    return str(caught.value)


def test_a_format_1_file_keeps_opening_and_gives_the_same_outputs():
    model = weights.load(FORMAT_1)
    assert len({type(layer) for layer in model.network.layers}) == 8
    assert_allclose(logits_of(model.network, STRIPES).T, EXPECTED, atol=1e-4)
    assert model.calibration == Calibration(1.25, 0.95, 0.75)
    assert (model.recipe, model.scores) == ({"name": "every layer"}, {"validation": 0.5})
    assert model.task == DIGIT
    assert model.history == [{"epoch": 1, "training_loss": 2}]


@pytest.mark.parametrize("name", ["model.npz", "no suffix", "new/folder/é.tmp"])
def test_a_model_comes_back_exactly_from_the_name_it_was_given(tmp_path, name):
    model = weights.load(FORMAT_1)
    weights.save(model, tmp_path / name)
    again = weights.load(tmp_path / name)
    assert_array_equal(logits_of(again.network, STRIPES), logits_of(model.network, STRIPES))
    assert vars(again) | {"network": None} == vars(model) | {"network": None}
    assert [file for file in tmp_path.rglob("*") if file.is_file()] == [tmp_path / name]


def test_a_line_model_comes_back_and_is_refused_where_a_digit_model_is_needed(path, line_model):
    weights.save(line_model, path)
    again = weights.load(path, "line")
    assert (again.task, again.calibration) == (line_model.task, line_model.calibration)
    strip = np.random.default_rng(0).random((1, 8, 50, 2), np.float32)
    assert_array_equal(again.network.output(strip), line_model.network.output(strip))
    with pytest.raises(DigitpadError, match=r"model.npz reads whole lines, and .* single digits$"):
        classify.load(path)


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({"alphabet": "01"}, "columns of 3 scores"),
        ({"alphabet": "011"}, "different characters"),
        ({"task": "poem"}, "not one of digit, line"),
        ({"task": "digit"}, "whole numbers"),
        ({"input": {"height": 12, "width": None}}, "12x48 picture"),
        ({"input": {"height": 10**9, "width": None}}, "whole numbers from 1 to 512"),
    ],
)
def test_a_network_must_fit_what_its_file_declares(path, line_model, changes, words):
    weights.save(line_model, path)
    assert words in refusal(altered(path, lambda header, _: header.update(changes), path))


def test_a_line_network_may_give_four_more_rows_for_boxes(path, line_model):
    line_model.network.layers[-1] = initialise.convolution(2, 8, 3, np.random.default_rng(0))
    weights.save(line_model, path)
    assert weights.load(path).task == line_model.task


def test_a_model_of_another_alphabet_opens_but_reads_no_digits(path):
    model = weights.load(FORMAT_1)
    model.task = Task("digit", 28, 28, "abcdefghijk")
    weights.save(model, path)
    assert weights.load(path).task == model.task
    with pytest.raises(DigitpadError, match="digits 0 to 9"):
        digitpad.load(path)


def test_a_layer_with_no_name_says_how_to_get_one(path):
    class Homemade(ReLU):
        pass

    model = weights.load(FORMAT_1)
    model.network.layers.append(Homemade())
    with pytest.raises(DigitpadError, match=r"Homemade.*LAYERS"):
        weights.save(model, path)


@pytest.mark.parametrize("content", [b"", b"weights", GENUINE[:-40], GENUINE[:99]], ids=len)
def test_other_bytes_are_refused(path, content):
    path.write_bytes(content)
    assert "damaged or is not an .npz" in refusal(path)


def test_a_missing_file_a_folder_and_a_foreign_npz_are_refused(tmp_path):
    assert "No such file" in refusal(tmp_path / "absent.npz")
    assert "cannot read" in refusal(tmp_path)
    np.savez(tmp_path / "other.npz", w=np.ones(3))
    assert "not a digitpad weights file" in refusal(tmp_path / "other.npz")


@pytest.mark.parametrize(
    ("change", "words"),
    [
        (lambda header, _: header.update(format_version=3), "upgrade digitpad"),
        (lambda header, _: header.pop("architecture"), "lacks 'architecture'"),
        (lambda header, _: header["architecture"][0].update(type="Network"), "lacks 'Network'"),
        (lambda header, _: header["architecture"][0].update(factor=[1, "2"]), "not all numbers"),
        (lambda header, _: header["architecture"][1].update(padding=10**6), "padding"),
        (lambda header, _: header["architecture"].pop(), "10 or 11 scores"),
        (lambda header, _: header["calibration"].update(temperature=0), "calibration"),
        (lambda _, arrays: arrays.pop("1.bias"), "bias"),
        (lambda _, arrays: arrays["5.weights"].fill(np.nan), "finite"),
        (lambda _, arrays: arrays.update({"5.weights": np.ones((6, 9), "f4")}), "damaged"),
        (lambda _, arrays: arrays.update(extra=np.array([{}])), "pickled"),
    ],
)
def test_a_wrong_or_newer_file_names_its_fault(path, change, words):
    assert words in refusal(altered(path, change))


@pytest.mark.parametrize("count", [200_000_000, 10**12])
@pytest.mark.parametrize("zip_agrees", [False, True])
def test_a_file_that_lies_about_its_size_is_refused_before_allocating(path, count, zip_agrees):
    claim = io.BytesIO()
    npy.write_array_header_1_0(claim, {"descr": "<f4", "fortran_order": False, "shape": (count,)})
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("0.weights.npy", claim.getvalue())
        archive.filelist[0].file_size += 4 * count * zip_agrees
    tracemalloc.start()
    try:
        assert "damaged" in refusal(path)
        assert tracemalloc.get_traced_memory()[1] < 10_000_000
    finally:
        tracemalloc.stop()


@settings(max_examples=200)
@given(st.integers(0, len(GENUINE) - 1), st.binary(max_size=4), st.integers(0, 4))
def test_changed_bytes_are_refused_or_change_no_answer(path, place, new, removed):
    path.write_bytes(GENUINE[:place] + new + GENUINE[place + removed :])
    try:
        model = weights.load(path)
    except DigitpadError as error:
        assert "\n" not in str(error)
    else:
        assert_allclose(logits_of(model.network, STRIPES).T, EXPECTED, atol=1e-4)


@settings(max_examples=200)
@given(st.data(), JSON_VALUES)
def test_any_header_is_refused_or_gives_a_network_that_runs(path, data, value):
    def change(header, _):
        parts = [header, header["calibration"], header["scores"], *header["architecture"]]
        part = parts[data.draw(st.integers(0, len(parts) - 1))]
        part[data.draw(st.sampled_from(sorted(part)))] = value

    try:
        model = weights.load(altered(path, change))
    except DigitpadError as error:
        assert "\n" not in str(error)
    else:
        with np.errstate(all="ignore"):
            assert logits_of(model.network.for_inference(), STRIPES).shape == (11, 3)


@pytest.mark.parametrize("fault", [KILLED, FULL_DISK], ids=["kill -9", "full disk"])
def test_a_save_that_stops_half_way_leaves_the_earlier_file_whole(tmp_path, fault):
    path = tmp_path / "model.npz"
    path.write_bytes(GENUINE)
    result = run_with(
        fault,
        "from digitpad.models.weights import *; "
        f"path = Path({str(path)!r}); save(load(path), path)",
    )
    assert path.read_bytes() == GENUINE
    if fault == KILLED:
        assert result.returncode == -signal.SIGKILL
    else:
        assert "DigitpadError: cannot write" in result.stderr
        assert list(tmp_path.iterdir()) == [path]
