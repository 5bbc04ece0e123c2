import os

import pytest

from digitpad.system.folders import walk


@pytest.fixture
def folder(tmp_path):
    for name in ["in/a.png", "in/m/b.PNG", "in/z.png", "in/notes.txt", "in/.hid.png", "far/c.png"]:
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).touch()
    return tmp_path / "in"


def names(paths, folder):
    return [path.relative_to(folder).as_posix() for path in paths]


def test_linked_folders_are_followed_in_name_order(folder):
    (folder / "linked").symlink_to("../far")
    listing = walk(folder, {".png"})
    assert names(listing.files, folder) == ["a.png", "linked/c.png", "m/b.PNG", "z.png"]
    assert names(listing.passed_over, folder) == ["notes.txt"]


@pytest.mark.parametrize("target", [".", "..", "m", "/"])
def test_a_loop_or_a_second_name_adds_nothing(folder, target):
    (folder / "again").symlink_to(target)
    listing = walk(folder, {".png"})
    assert names(listing.files, folder) == ["a.png", "m/b.PNG", "z.png"]
    assert not listing.unreadable


def test_broken_links_are_reported_and_pipes_are_not_opened(folder):
    (folder / "itself").symlink_to("itself")
    (folder / "unmounted").symlink_to("nowhere")
    os.mkfifo(folder / "pipe.png")
    listing = walk(folder, {".png"})
    assert len(listing.files) == 3
    assert names(listing.unreadable, folder) == ["itself", "unmounted"]
    assert names(listing.passed_over, folder) == ["notes.txt", "pipe.png"]
