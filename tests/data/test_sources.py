import numpy as np
import pytest
from numpy.testing import assert_array_equal
from PIL import Image

import digitpad
from digitpad.data import mnist as mnist_files
from digitpad.data.sources import digits_in_rows, load_data
from digitpad.errors import DigitpadError
from digitpad.models.model import NOT_A_DIGIT
from digitpad.training.scores import evaluate
from tests.pictures import image, ink_of, painted


@pytest.fixture(scope="module")
def rows(mnist):
    return mnist_files.load(mnist, "train")[:100]


def written(text):
    return image(painted(np.pad(ink_of(text), 30)))


def save(picture, path, **options):
    path.parent.mkdir(parents=True, exist_ok=True)
    picture.save(path, **options)
    return path


def table(path, pictures, labels):
    np.savetxt(path, np.column_stack([labels, pictures.reshape(-1, 784)]), "%d", ",")
    return path


def test_linked_folders_are_followed_and_loops_survived(tmp_path):
    save(written("7"), tmp_path / "data/7/a.png")
    save(written("2"), tmp_path / "elsewhere/twos/a.png")
    (tmp_path / "data/2").symlink_to(tmp_path / "elsewhere/twos")
    (tmp_path / "data/7/again").symlink_to(tmp_path / "data")
    assert load_data(tmp_path / "data").labels.tolist() == [2, 7]


def test_a_broken_link_stops_the_run(tmp_path):
    save(written("7"), tmp_path / "7/a.png")
    (tmp_path / "2").symlink_to(tmp_path / "unplugged")
    with pytest.raises(DigitpadError, match=r"cannot read .*2: No such file"):
        load_data(tmp_path)


@pytest.mark.parametrize("suffix", ["tif", "pdf"])
def test_every_page_is_an_example_and_other_files_are_counted(tmp_path, best, suffix):
    page, blank = written("7"), Image.new("L", (90, 90), 255)
    save(page, tmp_path / f"7/a.{suffix}", save_all=True, append_images=[blank, page])
    save(written("2"), tmp_path / "2/a.png")
    (tmp_path / "7/notes.txt").touch()
    notices = []
    data = load_data(tmp_path, notify=notices.append)
    assert data.labels.tolist() == [2, 7, 7, 7]
    assert evaluate(best.model, data).answers.tolist() == [2, 7, NOT_A_DIGIT, 7]
    assert notices == [f"Passed over 1 file that is no image in {tmp_path}, such as 'notes.txt'"]


@pytest.mark.parametrize("name", ["quick", "best"])
def test_evaluation_gives_the_verdict_of_the_classifier(tmp_path, name):
    texts = ["10", "11", "2024", "7", "71"]
    files = [save(written(text), tmp_path / f"none/{text}.png") for text in texts]
    classifier = digitpad.load(name)
    served = [answer.digit for answer in classifier.classify_many(files)]
    scored = evaluate(classifier.model, load_data(tmp_path)).answers.tolist()
    assert [None if answer == NOT_A_DIGIT else answer for answer in scored] == served
    assert {None, 7} <= set(served)


def test_dark_ink_on_white_gives_the_same_data_even_in_some_rows_only(tmp_path, rows):
    mixed = rows.pictures.copy()
    mixed[10:] = 255 - mixed[10:]
    assert_array_equal(
        load_data(table(tmp_path / "t.csv", mixed, rows.labels)).pictures, rows.pictures
    )


@pytest.mark.parametrize(("paper", "ink"), [(200, 30), (110, 10), (60, 240)])
def test_rows_on_grey_paper_are_read(tmp_path, rows, best, paper, ink):
    pictures = paper + (ink - paper) * (rows.pictures / 255)
    data = load_data(table(tmp_path / "t.csv", pictures, rows.labels))
    assert evaluate(best.model, data).accuracy >= 0.97


def test_an_empty_row_is_blank_on_any_paper(best):
    empty = np.uint8([0, 128, 255])[:, None, None].repeat(28, 1).repeat(28, 2)
    assert [answer.status for answer in best.predict(digits_in_rows(empty))] == ["blank"] * 3
