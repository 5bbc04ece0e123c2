import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_array_equal

from digitpad.data.kaggle import read_csv
from digitpad.errors import DigitpadError

PIXELS = np.random.default_rng(0).integers(0, 256, (3, 784))
LABELS = [7, 0, 9]
NAMES = [f"pixel{index}" for index in range(784)]
TEST = [NAMES, *PIXELS.tolist()]
TRAIN = [[label, *row] for label, row in zip(["label", *LABELS], TEST, strict=True)]


def text_of(rows, separator=",", cell="{}"):
    return "".join(separator.join(map(cell.format, row)) + "\n" for row in rows)


VARIANTS = {
    "plain": text_of,
    "no header": lambda rows: text_of(rows[1:]),
    "semicolons": lambda rows: text_of(rows, ";"),
    "tabs": lambda rows: text_of(rows, "\t"),
    "spaces after commas": lambda rows: text_of(rows, ", "),
    "quoted": lambda rows: text_of(rows, cell='"{}"'),
    "byte-order mark": lambda rows: "\ufeff" + text_of(rows),
    "byte-order mark, no header": lambda rows: "\ufeff" + text_of(rows[1:]),
    "CRLF": lambda rows: text_of(rows).replace("\n", "\r\n"),
    "capitals": lambda rows: text_of(rows).upper(),
    "empty rows": lambda rows: "\n" + text_of(rows).replace("\n", "\n\n" + "," * 784 + "\n"),
    "title": lambda rows: "Digits, class 4b, 2024\n\n" + text_of(rows),
    "padded title": lambda rows: "Digits" + "," * 784 + "\n" + text_of(rows),
    "trailing separators": lambda rows: text_of(rows).replace("\n", ",\n"),
    "no last newline": lambda rows: text_of(rows).strip(),
    "columns reversed": lambda rows: text_of(row[::-1] for row in rows),
    "index column": lambda rows: text_of([i or "", *row] for i, row in enumerate(rows)),
    "decimal commas": lambda rows: text_of(rows[:1], ";") + text_of(rows[1:], ";", "{},0"),
    "numpy.savetxt": lambda rows: text_of(rows[1:], " ", "{:.6e}"),
}


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    path = tmp_path_factory.mktemp("csv") / "digits.csv"

    def read(content):
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_csv(path)

    return read


@pytest.mark.parametrize("variant", VARIANTS)
@pytest.mark.parametrize("rows", [TRAIN, TEST], ids=["train", "test"])
def test_every_way_of_saving_gives_the_same_data(read, rows, variant):
    pictures, labels = read(VARIANTS[variant](rows))
    assert_array_equal(pictures, PIXELS.astype(np.uint8).reshape(3, 28, 28), strict=True)
    assert labels is None if rows is TEST else labels.tolist() == LABELS


# As an error, NumPy 2.2's warning would hide that it reads 0.5 as the integer 0.
@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_pixels_from_0_to_1_are_scaled(read):
    assert_array_equal(read(text_of(PIXELS / 255))[0].reshape(3, 784), PIXELS)


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
@pytest.mark.parametrize(
    ("row", "words"),
    [
        (TRAIN[1][:-1], "has 784 values, not 785"),
        ([*TRAIN[1], 0], "has 786 values, not 785"),
        ([7, "ink", *TEST[1][1:]], "column 2 is not a number"),
        ([7, "", *TEST[1][1:]], "column 2 is not a number"),
        *[([7, bad, *TEST[1][1:]], "has a pixel outside") for bad in (256, -1, "nan")],
        *[([bad, *TEST[1]], "has a label that is not a digit") for bad in (10, 1.5)],
    ],
)
def test_a_bad_row_is_named_by_its_line_in_the_file(read, row, words):
    with pytest.raises(DigitpadError, match=rf"digits\.csv: line 7,? {words}"):
        read("Title\n\n" + text_of([*TRAIN, row, TRAIN[1]]))


@pytest.mark.parametrize(
    ("content", "words"),
    [
        ("", "no table"),
        ("ImageId,Label\n1,7\n", "no table"),
        (text_of(TRAIN[:1]), "no rows"),
        (text_of(TRAIN).encode("utf-16"), "save it as CSV UTF-8"),
        (text_of([[0] * 784 + [7]]), "labels seem to be last"),
        ('7,0,"' + text_of(TRAIN[1:]), "line 1 has 3 values"),
    ],
    ids=["empty", "submission", "header alone", "UTF-16", "labels last", "stray quote"],
)
def test_a_file_that_is_no_such_table_says_why(read, content, words):
    with pytest.raises(DigitpadError, match=words):
        read(content)


@settings(max_examples=150)
@given(
    st.sampled_from(list(VARIANTS)),
    st.floats(0, 1),
    st.binary(max_size=4) | st.text('019,;"\r\n .-e_x', max_size=4).map(str.encode),
    st.integers(0, 4),
)
def test_a_changed_file_gives_one_line_or_valid_data(read, variant, share, new, removed):
    data = VARIANTS[variant](TRAIN).encode()
    place = int(share * len(data))
    try:
        pictures, labels = read(data[:place] + new + data[place + removed :])
    except DigitpadError as error:
        assert "\n" not in str(error)
    else:
        assert (pictures.shape, pictures.dtype) == ((3, 28, 28), np.uint8)
        assert labels is None or labels.max() <= 9  # None if the word `label` was hit
