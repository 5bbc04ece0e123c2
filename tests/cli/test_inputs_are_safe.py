import shutil
from pathlib import Path

import pytest

from digitpad.system.assets import SHIPPED


@pytest.mark.parametrize(
    "words",
    [
        "train --data table.csv --out table.csv",
        "train --data in --out in/7/a.png",
        "train --from w.npz --data in --out w.npz",
        "train --mnist . --out mnist.npz",
        "evaluate --weights w.npz --report w.npz",
        "evaluate --data table.csv --report table.csv",
        "predict table.csv --out in/../table.csv",
        "predict in --out in/7/a.png",
        "predict in --weights w.npz --out w.npz",
        "read in --out in/7/a.png",
        "read in --annotate in",
        "read in --annotate link",
        "read in/7/a.png --annotate in/7",
    ],
)
def test_no_output_replaces_an_input(refused, words):
    Path("in/7").mkdir(parents=True)
    Path("link").symlink_to("in")
    files = [Path(name) for name in ("table.csv", "in/7/a.png", "w.npz", "mnist.npz")]
    for file in files:
        shutil.copy(SHIPPED["shallow"], file)
    assert "would replace an input" in refused(*words.split())
    assert {file.read_bytes() for file in files} == {SHIPPED["shallow"].read_bytes()}
