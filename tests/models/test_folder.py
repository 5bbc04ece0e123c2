import shutil
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from digitpad.errors import DigitpadError
from digitpad.models.folder import ModelFolder, usual_folder
from digitpad.system.assets import SHIPPED


def test_it_follows_the_disk_and_reads_a_file_once(tmp_path):
    folder = ModelFolder(tmp_path / "models")
    assert folder.all() == []
    folder.path.mkdir()
    shutil.copy(SHIPPED["shallow"], folder.file_for("Zoë 2"))
    (folder.path / "damaged.npz").write_bytes(SHIPPED["shallow"].read_bytes()[:999])
    shutil.copy(SHIPPED["numbers"], folder.path / "lines.npz")
    (first,) = folder.all()
    assert (first.card.name, first.card.architecture) == ("Zoë 2", "28x28, dense 25, dense 10")
    assert folder.get("Zoë 2") is first

    shutil.copy(SHIPPED["sigmoid"], first.path)
    assert folder.get("Zoë 2").card.architecture == "28x28, dense 100, dense 10"
    first.path.unlink()
    assert folder.all() == []
    assert "Zoë 2" not in folder.seen


@pytest.mark.parametrize(
    "name", ["", "..", "../x", "a/b", "a\\b", "/x", ".x", "x.", "-x", "x\n", "c:x", "NUL", "x" * 51]
)
def test_a_name_that_is_no_plain_file_name_is_refused(tmp_path, name):
    with pytest.raises(DigitpadError, match="name"):
        ModelFolder(tmp_path).file_for(name)
    assert ModelFolder(tmp_path).get(name) is None


@given(st.text("a./\\ \0é-", max_size=6))
def test_no_name_leads_out_of_the_folder(name):
    folder = ModelFolder(Path("models"))
    try:
        path = folder.file_for(name)
    except DigitpadError:
        return
    assert (path.parent, path.stem) == (folder.path, name)


def test_the_usual_folder_is_in_the_users_data_folder(monkeypatch, tmp_path):
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path))
    assert usual_folder() == tmp_path / "digitpad" / "models"
