import errno
import os
import stat

import pytest

from digitpad.errors import DigitpadError
from digitpad.system.outputs import check_outputs, replacing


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
        check_outputs([alias], [earlier])


@pytest.mark.parametrize(
    ("names", "words"),
    [(["a", "a"], "another output"), (["."], "is a folder"), (["file/a"], "not a folder")],
)
def test_outputs_that_cannot_work_are_refused_in_advance(earlier, names, words):
    with pytest.raises(DigitpadError, match=words):
        check_outputs([earlier.parent / name for name in names], [])
