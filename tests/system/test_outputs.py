import errno
import os
import stat

import numpy as np
import pytest

from digitpad.errors import DigitpadError
from digitpad.system.assets import ROOT
from digitpad.system.output_kinds import REPORT, WEIGHTS, csv_kind
from digitpad.system.outputs import check_outputs, replacing

TABLE = csv_kind("file,text,status")
EARLIER = {
    TABLE: b'file,text,status\n"a.png","7","ok"\n',
    csv_kind("ImageId,Label"): b"\xef\xbb\xbfImageId,Label\r\n1,7\r\n",
    WEIGHTS: (ROOT / "tests/nn/format-1.npz").read_bytes(),
    REPORT: b'<!doctype html>\n<html lang="en">\n<head>\n<title>mine: digitpad report</title>',
}


@pytest.fixture
def earlier(tmp_path):
    path = tmp_path / "file"
    path.write_text("earlier")
    return path


def test_a_disk_that_fills_at_the_last_moment_loses_nothing(earlier, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(DigitpadError, match="No space left"), replacing(earlier) as file:
        file.write(b"later")
    assert [path.read_text() for path in earlier.parent.iterdir()] == ["earlier"]


def test_ctrl_c_while_writing_loses_nothing(earlier):
    with pytest.raises(KeyboardInterrupt), replacing(earlier) as file:
        file.write(b"later")
        raise KeyboardInterrupt
    assert [path.read_text() for path in earlier.parent.iterdir()] == ["earlier"]


def test_replacing_follows_a_link_and_keeps_permissions(earlier):
    link = earlier.with_name("link")
    link.symlink_to(earlier)
    earlier.chmod(0o600)
    with replacing(link) as file:
        file.write(b"later")
    assert link.is_symlink()
    assert (earlier.read_text(), stat.S_IMODE(earlier.stat().st_mode)) == ("later", 0o600)


@pytest.mark.parametrize("link", ["symlink_to", "hardlink_to"])
def test_an_input_is_known_under_another_name(earlier, link):
    alias = earlier.with_name("alias")
    getattr(alias, link)(earlier)
    with pytest.raises(DigitpadError, match="would replace an input"):
        check_outputs([(alias, TABLE)], [earlier])


@pytest.mark.parametrize(
    ("names", "words"),
    [(["a", "a"], "another output"), (["."], "is a folder"), (["file/a"], "not a folder")],
)
def test_outputs_that_cannot_work_are_refused_in_advance(earlier, names, words):
    with pytest.raises(DigitpadError, match=words):
        check_outputs([(earlier.parent / name, TABLE) for name in names], [])


@pytest.mark.parametrize("there", EARLIER, ids=lambda kind: kind.name)
def test_only_an_output_of_the_same_kind_may_be_replaced(earlier, there):
    earlier.write_bytes(EARLIER[there])
    check_outputs([(earlier, there)])
    for other in EARLIER.keys() - {there}:
        with pytest.raises(DigitpadError, match="will not replace"):
            check_outputs([(earlier, other)])


def test_other_peoples_arrays_are_not_weights(tmp_path):
    np.savez(tmp_path / "data.npz", x_train=np.eye(3))
    with pytest.raises(DigitpadError, match="not a digitpad weights file"):
        check_outputs([(tmp_path / "data.npz", WEIGHTS)])


def test_an_empty_file_and_any_neutral_name_will_do(tmp_path):
    (tmp_path / "tmp.Xa9").touch()  # as mktemp leaves it
    names = ["tmp.Xa9", "results", "results.txt", "new/folder/A.CSV"]
    check_outputs([(tmp_path / name, TABLE) for name in names])
    assert [path.name for path in tmp_path.iterdir()] == ["tmp.Xa9"]


def test_a_read_only_file_is_never_replaced(earlier):
    earlier.write_bytes(EARLIER[TABLE])
    earlier.chmod(0o444)
    with pytest.raises(DigitpadError, match="read-only"):
        check_outputs([(earlier, TABLE)])
    with pytest.raises(DigitpadError, match="read-only"), replacing(earlier) as file:
        file.write(b"later")
    assert earlier.read_bytes() == EARLIER[TABLE]
