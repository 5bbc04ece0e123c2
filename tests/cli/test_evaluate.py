import shutil
import sys
from pathlib import Path

import pytest

from digitpad.cli.evaluate import report_writer
from digitpad.errors import DigitpadError
from digitpad.system.assets import SHIPPED


def test_the_table_and_the_report_give_the_same_score(cli, small_mnist):
    result = cli("evaluate", "--mnist", small_mnist, "--report", "new/report.html")
    title, *_, last = result.stdout.splitlines()
    assert title.endswith("of 200 images")
    assert title.split()[1] in Path("new/report.html").read_text(encoding="utf-8")
    assert last.split()[0] in ("9", "none")


def test_a_bad_weights_file_gets_one_line(refused):
    Path("notes.npz").write_text("not weights")
    assert "notes.npz is damaged" in refused("evaluate", "--weights", "notes.npz")


def test_a_report_never_replaces_weights(refused):
    shutil.copy(SHIPPED["shallow"], "mine.npz")
    assert "not a digitpad report" in refused("evaluate", "--report", "mine.npz")
    assert Path("mine.npz").read_bytes() == SHIPPED["shallow"].read_bytes()


def test_a_missing_plotting_library_is_noticed_before_the_work(monkeypatch):
    monkeypatch.setitem(sys.modules, "matplotlib", None)
    with pytest.raises(DigitpadError, match="pip install matplotlib"):
        report_writer(Path("report.html"))
