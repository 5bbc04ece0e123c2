"""The example notebook, in a real kernel, and the pictures that results show there."""

import re
from pathlib import Path

import nbformat
import numpy as np
from nbclient import NotebookClient

import digitpad
from digitpad.reading.tables import Cell, Table, TablePage

NOTEBOOK = Path(__file__).parents[1] / "docs" / "first-network.ipynb"


def test_the_notebook_runs_and_every_result_is_a_picture(mnist, tmp_path, monkeypatch):
    notebook = nbformat.read(NOTEBOOK, as_version=4)
    assert not any(cell.get("outputs") for cell in notebook.cells)
    monkeypatch.setenv("DIGITPAD_MNIST", str(mnist.absolute()))
    monkeypatch.setenv("IPYTHONDIR", str(tmp_path / "ipython"))
    NotebookClient(notebook, timeout=300).execute(cwd=str(tmp_path))

    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    _, *results = (output.data for output in outputs if output.output_type == "execute_result")
    assert all("<svg" in result["text/html"] for result in results)
    assert max(len(result["text/plain"]) for result in results) < 2000
    *_, on_photo, _, reading = results
    assert "digit=7" in on_photo["text/plain"]
    assert on_photo["text/html"].count("<img") == 6
    assert "<image" in reading["text/html"]
    assert digitpad.load(tmp_path / "mine.npz").model.scores["mnist_test"] > 0.987


def test_blank_results_have_pictures_too_and_a_name_stays_text(best):
    blank, named = np.zeros((40, 40)), digitpad.Classifier(best.model, "<script>")
    for result in (named.classify(blank), digitpad.explain(blank, named), digitpad.read(blank)):
        assert ">blank<" in result._repr_html_()
        assert "<script>" not in result._repr_html_()


def test_a_table_marks_its_doubtful_cells():
    box = 0, 0, 9, 9
    row = [
        Cell(text, status, 0.9, box, [], [], (1, 1))
        for text, status in [("12", "ok"), ("7", "unsure")]
    ]
    page = TablePage(1, 9, 9, 0, [Table("unsure", box, None, [row])])
    html = digitpad.Tables("unsure", None, 1, [page], "numbers")._repr_html_()
    assert re.findall(r"<td.*?>(.*?)</td>", html) == ["12", "7*"]
