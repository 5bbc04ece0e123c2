"""`predict` and `read` on image files and folders."""

import csv
import json
import shutil
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from tests.pictures import image, ink_of, painted, placed


def draw(text, name):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    ink = placed(ink_of(text), (200, 600)) if text else np.zeros((50, 50))
    image(painted(ink)).save(name)


def rows_of(name):
    with Path(name).open(newline="", encoding="utf-8") as file:
        return list(csv.reader(file))


def test_predict_walks_folders_in_order_and_skips_what_is_no_picture(cli):
    for text, name in [("7", "in/a.PNG"), ("3", "in/deep/b.jpg"), ("", "in/z.png"), ("2", "c.bmp")]:
        draw(text, name)
    Path("in/notes.txt").write_text("no picture")
    Path("in/._a.png").write_text("left by macOS")
    records = json.loads(cli("predict", "in", "c.bmp", "--json").stdout)
    assert [(record["file"], record["digit"]) for record in records] == [
        ("in/a.PNG", 7),
        ("in/deep/b.jpg", 3),
        ("in/z.png", None),
        ("c.bmp", 2),
    ]
    lines = cli("predict", "in").stdout.splitlines()
    assert lines[0].startswith("in/a.PNG: 7 (")
    assert lines[2] == "in/z.png: blank"


@pytest.mark.parametrize(("command", "field"), [("predict", "digit"), ("read", "text")])
def test_a_large_folder_keeps_its_order_and_names_its_bad_file(cli, command, field):
    texts = [str(index % 7) for index in range(110)]
    for text in set(texts):
        draw(text, f"{text}.png")
    Path("in").mkdir()
    for index, text in enumerate(texts):
        shutil.copy(f"{text}.png", f"in/{index:03}.png")
    Path("in/100.png").write_text("no picture")
    texts[100] = "error"
    result = cli(command, "in", "--json", succeeds=False)
    assert [str(record.get(field, "error")) for record in json.loads(result.stdout)] == texts
    assert result.stderr.count("digitpad: in/100.png: ") == 1


@pytest.mark.parametrize("command", ["predict", "read"])
def test_bad_files_are_named_and_the_rest_are_still_read(cli, command):
    draw("7", "good.png")
    Path("cut.png").write_bytes(Path("good.png").read_bytes()[:200])
    Path("empty").mkdir()
    bad = ["cut.png", "absent.png", "empty"]
    result = cli(command, *bad, "good.png", "--out", "out.csv", succeeds=False)
    assert all(f"digitpad: {name}: " in result.stderr for name in bad)
    _, *failed, last = rows_of("out.csv")
    assert [(row[0], row[-1]) for row in failed] == [(name, "error") for name in bad]
    assert last[:2] == ["good.png", "7"]


@pytest.mark.parametrize("command", ["predict", "read"])
def test_no_file_name_can_act_as_a_formula(cli, command):
    names = ["=1+1.png", "+a.png", "-a.png", "@a.png", "\t=a.png", ' =a,"b".png', "a\r=b.png"]
    for name in names:
        draw("7", name)
    cli(command, ".", "--out", "out.csv")
    cells = [row[0] for row in rows_of("out.csv")[1:]]
    assert all(cell.startswith(("./", "a")) for cell in cells)
    assert sorted(Path(cell).name for cell in cells) == sorted(names)


def test_read_keeps_its_text_exactly_and_quoted(cli):
    draw("007", "a.png")
    draw("-42", "b.png")
    cli("read", "a.png", "b.png", "--out", "out.csv")
    header, first, second = Path("out.csv").read_text().splitlines()
    assert header == "file,text,status"
    assert first.startswith('"a.png","007",')
    assert second.startswith('"b.png","-42",')
    assert cli("read", "a.png").stdout.startswith("a.png: 007 (")


def test_the_wrong_length_is_never_ok(cli):
    draw("307", "a.png")
    [reading] = json.loads(cli("read", "a.png", "--length", 9, "--json").stdout)
    assert reading["status"] == "unsure"
    assert len(reading["digits"][0]["box"]) == 4


def test_annotated_copies_keep_their_paths_and_show_the_boxes(cli):
    names = ["in/a/x.png", "in/b/x.png", "in/b/x.bmp"]
    for name in names:
        draw("42", name)
    before = [Path(name).read_bytes() for name in names]
    cli("read", "in", "--annotate", "out")
    copies = sorted(Path("out").rglob("*.*"))
    assert list(map(str, copies)) == ["out/a/x.png", "out/b/x.bmp.png", "out/b/x.png"]
    with Image.open(copies[0]) as copy:
        assert copy.size == (600, 200)
        assert np.ptp(np.asarray(copy), axis=2).max() > 100  # the original has no colour
    assert [Path(name).read_bytes() for name in names] == before
