"""Pages, awkward folders and names, short memory, and slips in naming an output."""

import codecs
import json
import os
import subprocess
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from harness import DIGITPAD
from tests.faults import AS_ORDINARY_USER, little_memory, run_with
from tests.pictures import image, ink_of, painted, placed


def draw(name, texts="7"):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    first, *rest = [image(painted(placed(ink_of(text)))) for text in texts]
    first.save(name, **({"save_all": True, "append_images": rest} if rest else {}))


def answers(output):
    records = json.loads(output)
    return [(each["file"], str(each.get("digit", each.get("text", "error")))) for each in records]


def contents():
    return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}


def run(*arguments, prefix=(), **options):
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE} | options
    return subprocess.run([*prefix, *DIGITPAD, *arguments], **options)


@pytest.mark.parametrize("command", ["predict", "read"])
def test_every_page_is_a_result_and_other_files_are_counted(cli, command):
    for name, texts in [("in/a.pdf", "37"), ("in/b.TIF", "23"), ("in/c.pdf", "7")]:
        draw(name, texts)
    Path("in/notes.txt").touch()
    Path("in/sheet.xlsx").touch()
    result = cli(command, "in", "in/a.pdf#page=2", "--json")
    assert answers(result.stdout) == [
        ("in/a.pdf#page=1", "3"),
        ("in/a.pdf#page=2", "7"),
        ("in/b.TIF#page=1", "2"),
        ("in/b.TIF#page=2", "3"),
        ("in/c.pdf", "7"),
        ("in/a.pdf#page=2", "7"),
    ]
    assert "passed over 2 files" in result.stderr


def test_annotating_twice_works_even_into_the_folder_that_is_read(cli):
    for name, texts in [("a.pdf", "37"), ("b.jpg", "2"), ("c.png", "2")]:
        draw(name, texts)
    first, second = (cli("read", ".", "--annotate", "seen", "--out", "o.csv") for _ in range(2))
    assert "4/4" in first.stderr and "4/4" in second.stderr
    assert sorted(path.name for path in Path("seen").iterdir()) == [
        "a.pdf#page=1.png",
        "a.pdf#page=2.png",
        "b.jpg",
        "c.png",
    ]


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("read jan --annotate feb", "not an annotated picture"),
        ("predict --out feb/001.png jan/001.png", "will not replace feb/001.png"),
        ("predict jan --out labels.csv", "will not replace labels.csv"),
        ("predict jan --out a.xlsx", "end its name in .csv"),
        ("read jan --out locked.csv", "read-only"),
    ],
)
def test_a_slip_destroys_nothing(refused, words, cause):
    draw("jan/001.png")
    draw("feb/001.png", "2")
    Path("labels.csv").write_text("file,digit\n001.png,7\n")
    Path("locked.csv").write_text("file,text,status\n")
    Path("locked.csv").chmod(0o444)
    before = contents()
    assert cause in refused(*words.split())
    assert contents() == before


@pytest.mark.parametrize("mode", ["ab", "r+b"])
def test_standard_output_adds_to_a_log(mode):
    draw("a.png")
    Path("log").write_text("yesterday\n")
    with Path("log").open(mode) as log:
        log.seek(0, os.SEEK_END)
        run("predict", "a.png", "--out", "/dev/stdout", stdout=log, stderr=log, check=True)
    old, header, row, note = Path("log").read_text().splitlines()
    assert (old, header, note) == ("yesterday", "file,digit,confidence,status", "Saved /dev/stdout")
    assert row.startswith('"a.png",7,')


def test_a_folder_that_cannot_be_written_is_refused_before_the_work():
    draw("out/a.png")
    Path("out/old.csv").write_text("file,text,status\n")
    Path("out").chmod(0o555)
    result = run("read", "out", "--out", "out/old.csv", prefix=AS_ORDINARY_USER, text=True)
    assert result.stderr.endswith("is not a folder that you can write to\n")


def test_a_locked_folder_and_a_looping_link_lose_nothing_else():
    for name in ("in/a.png", "in/locked/b.png", "far/c.png"):
        draw(name)
    Path("in/locked").chmod(0)
    Path("in/loop.png").symlink_to("loop.png")
    Path("in/more").symlink_to("../far")
    result = run("predict", "in", "--json", prefix=AS_ORDINARY_USER)
    Path("in/locked").chmod(0o755)
    assert answers(result.stdout) == [
        ("in/a.png", "7"),
        ("in/locked", "error"),
        ("in/loop.png", "error"),
        ("in/more/c.png", "7"),
    ]
    assert result.returncode == 1


def test_a_picture_too_large_for_memory_loses_nothing_else():
    draw("a.png")
    draw("c.png")
    Image.new("1", (8000, 8000)).convert("P").save("b.png", compress_level=1)
    code = f"""
import threading, loky, digitpad.cli.results, digitpad.digits.classify
from digitpad.cli.main import main
threading.stack_size(1 << 19)
{little_memory(220)}
main(["predict", ".", "--weights", "shallow", "--json"])"""
    result = run_with("import os; os.environ['MALLOC_ARENA_MAX'] = '1'", code)
    assert answers(result.stdout) == [("a.png", "7"), ("b.png", "error"), ("c.png", "7")]
    assert "b.png: there is not enough memory" in result.stderr


@pytest.mark.parametrize(("command", "name"), [("predict", "/dev/stdin"), ("read", "-")])
def test_a_picture_may_be_piped_in(command, name):
    draw("a.png")
    result = run(command, name, "--json", input=Path("a.png").read_bytes())
    assert answers(result.stdout) == [(name, "7")]


def test_a_name_outside_the_code_page_can_be_printed():
    draw("七.png")
    result = run("predict", ".", env=os.environ | {"PYTHONIOENCODING": "cp1252"}, check=True)
    assert result.stdout.startswith(rb"\u4e03.png: 7")


@pytest.mark.parametrize(("name", "mark"), [("a.png", b""), ("März.png", codecs.BOM_UTF8)])
def test_a_csv_has_excels_byte_order_mark_only_when_it_needs_one(cli, name, mark):
    draw(name)
    cli("predict", name, "--out", "out.csv")
    expected = mark + f'file,digit,confidence,status\n"{name}",7,'.encode()
    assert Path("out.csv").read_bytes().startswith(expected)


def test_a_kaggle_table_may_be_dark_on_white_and_have_blank_rows(cli, mnist_test):
    rows = np.vstack([mnist_test.pictures[:40].reshape(40, -1), np.zeros(784, np.uint8)])
    np.savetxt("light.csv", rows, "%d", ",")
    np.savetxt("dark.csv", 255 - rows, "%d", ",")
    light, dark = (
        json.loads(cli("predict", f"{n}.csv", "--json").stdout) for n in ("light", "dark")
    )
    assert dark == light
    assert np.mean([row["Label"] for row in dark[:40]] == mnist_test.labels[:40]) > 0.9
    assert (dark[40]["status"], dark[40]["Label"]) == ("blank", 0)
