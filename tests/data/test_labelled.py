import pytest

from digitpad.data.labelled import load_labelled
from digitpad.errors import DigitpadError


@pytest.fixture
def load(tmp_path):
    def load(content, name="labels.csv"):
        for picture in ("a.png", "b.png"):
            (tmp_path / picture).touch()
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return [(file.name, text) for file, text in load_labelled(tmp_path)]

    return load


@pytest.mark.parametrize(
    "content",
    [
        'file,text\na.png,"04,5"\nb.png,\n',
        '\ufeffFile, Text\r\n\r\na.png, "04,5"\r\n,\r\nb.png,""',
        "Checked fields\n\nfile;text;\na.png;04,5;\nb.png;;\n",
        "text\tFILE\n04,5\ta.png\n\tb.png\n",
        'file,text,status\n./a.png," 04,5 ",ok\nb.png,,blank\n',
    ],
)
def test_as_people_save_it(load, content):
    assert load(content, "Labels.CSV") == [("a.png", "04,5"), ("b.png", "")]


def test_words_are_question_marks(load):
    assert load("file,text\na.png,12  kg\nb.png,\N{MINUS SIGN}3") == [
        ("a.png", "12 ?"),
        ("b.png", "-3"),
    ]


def test_an_autocorrected_dash_is_no_word(load):
    assert load("file,text\na.png,12\N{EN DASH}5") == [("a.png", "12-5")]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("a.png,12\n", "needs a header"),
        ("file,text\n", "no rows"),
        ("file,text\na.png,12,5\n", "line 2 has too many cells"),
        ("file,text\na.png\n", "line 2 lacks"),
        ("file,text\nc.png,1\n", "line 2 names 'c.png'"),
        ("file,text\na.png,1.23457E+15\n", "spreadsheet's rounding"),
        ("file,text\na.png,1.2e+16\n", "spreadsheet's rounding"),
        ("file,text\na.png,1\n".encode("utf-16"), "not UTF-8"),
    ],
)
def test_a_doubtful_file_names_the_cause(load, content, cause):
    with pytest.raises(DigitpadError, match=cause):
        load(content)
