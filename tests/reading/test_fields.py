import cv2
import numpy as np
import pytest

import digitpad
from digitpad.reading.decoding import Guess, tidied
from digitpad.reading.passage import Passage
from digitpad.reading.read import fit_to_length
from digitpad.reading.second_opinion import ceiling_of
from digitpad.reading.verdict import character_confidences, confidence_of, status_of
from samples import labelled
from tests.pictures import image, ink_of, painted, placed


def page_of(*pieces, shape=(300, 900)):
    """Each piece is a text and the y and x of its corner."""
    return sum(placed(ink_of(text, 60), shape, at) for text, at in pieces)


def read(ink, **options):
    return digitpad.read(image(painted(ink)), **options)


def passage(**chances):
    texts = (name.strip("_").replace("p", ".").replace("c", ",") for name in chances)
    return Passage(list(map(Guess, texts, chances.values(), strict=True)), [])


def test_every_case(cases):
    wrong = []
    for data, truth in labelled(cases):
        reading = digitpad.read(data)
        right = reading.status != "ok" if truth == "*" else reading.text == truth
        if not right or (reading.status == "blank") != (truth == ""):
            wrong.append((truth, reading.text, reading.status))
    assert wrong == []


@pytest.mark.parametrize("text", ["7/10", "12:30", "+41", "05/10/2026", "3+4"])
def test_the_other_signs(text):
    assert read(page_of((text, (100, 60)))).text == text


def test_separate_numbers_are_separate_fields():
    reading = read(page_of(("68", (50, 50)), ("7.5", (52, 330)), ("204", (190, 50))))
    assert (reading.text, reading.status) == ("68 7.5\n204", "ok")
    assert [(field.text, field.line) for field in reading.fields] == [
        ("68", 0),
        ("7.5", 0),
        ("204", 1),
    ]
    assert reading.fields[1].box[:2] == pytest.approx((330, 52), abs=5)


def test_a_faint_point_is_read_or_doubted_and_never_lost():
    digits = page_of(("12", (100, 60)), ("5", (100, 175)))
    for darkness in (0.3, 0.5, 1):
        reading = read(cv2.circle(digits.copy(), (158, 158), 3, darkness, -1))
        (field,) = reading.fields
        assert "12.5" in [field.text, *(other.text for other in field.alternatives)]
        assert field.text == "12.5" or reading.status == "unsure"


def test_a_number_that_is_struck_out_is_not_ok():
    ink = cv2.line(page_of(("4725", (100, 60))), (40, 135), (290, 125), 1, 4)
    assert read(ink).status != "ok"


def test_a_digit_at_the_edge_is_kept():
    assert read(np.pad(ink_of("305", 60), [(0, 40), (0, 0)])).text == "305"


def test_small_writing_in_a_large_cell():
    cell = cv2.rectangle(np.zeros((260, 600)), (6, 6), (593, 253), 1, 3)
    assert read(cell + placed(ink_of("4.5", 24, pen=0.09), cell.shape, (190, 60))).text == "4.5"


def test_a_scribble_on_a_line_of_its_own_makes_the_answer_unsure():
    turns = np.linspace(0, 40, 300)
    scribble = np.column_stack([100 + 4 * turns + 25 * np.cos(turns), 220 + 30 * np.sin(turns)])
    ink = cv2.polylines(page_of(("2580", (50, 60))), [scribble.astype(np.int32)], False, 1, 3)
    reading = read(ink)
    assert (reading.text.split("\n")[0], reading.status) == ("2580", "unsure")


@pytest.mark.parametrize("degrees", [90, 180, 270])
def test_a_turned_page_is_read_upright(degrees):
    upright = page_of(("2574", (50, 60)), ("3.47", (180, 60)), shape=(300, 400))
    turned = np.rot90(upright, degrees // 90)
    reading = read(turned)
    assert (reading.text, reading.rotation, reading.width) == ("2574\n3.47", degrees, 400)
    assert read(turned, rotation=0).rotation == 0


def test_light_ink_on_a_dark_board():
    assert (
        digitpad.read(image(painted(page_of(("2580", (100, 60))), (235,) * 3, (30, 60, 40)))).text
        == "2580"
    )


def test_a_line_model_is_loaded_like_any_other(best):
    ink = image(painted(page_of(("36", (100, 60)))))
    readings = [digitpad.read(ink, model) for model in (digitpad.load("numbers"), best, None)]
    assert {(reading.text, reading.model) for reading in readings} == {("36", "numbers")}


def test_length_chooses_a_reading_and_never_makes_it_ok():
    passages = [passage(_125=0.6, _25=0.4), passage(_7=0.99, _17=0.01)]
    fit_to_length(passages, 3)
    assert [own.text for own in passages] == ["25", "7"]
    assert [status_of(own, 0.9) for own in passages] == ["unsure", "ok"]
    fit_to_length(passages, 9)
    assert [own.text for own in passages] == ["25", "7"]


def test_a_comma_is_a_point_unless_it_may_mark_thousands():
    assert confidence_of(passage(_1c5=0.5, _1p5=0.5)) == 1
    assert confidence_of(passage(_1c500=0.5, _1p500=0.5)) == 0.5


def test_a_missed_point_puts_the_digits_beside_it_in_doubt():
    assert character_confidences(passage(_125=0.75, _12p5=0.25)) == [1, 0.75, 0.75]


@pytest.mark.parametrize(
    ("text", "tidy"),
    [(" 12.  5 ", "12 5"), ("?? ?", "?"), (".", ""), ("7.-", "7.-"), ("? 5 ?", "? 5 ?")],
)
def test_one_spelling(text, tidy):
    assert tidied(text) == tidy


def test_large_bold_digits_are_not_taken_for_rules():
    assert read(placed(ink_of("77", 160, pen=0.12), (300, 400))).text == "77"


def test_a_lone_digit_that_overlaps_the_next_line_is_not_ok():
    reading = read(np.maximum(page_of(("20", (150, 60))), page_of(("7", (98, 148)))))
    assert reading.status != "ok" or "\n" not in reading.text


def test_a_plain_one_near_the_pictures_edge_is_never_lost_silently():
    ink = placed(ink_of("4", 100), (135, 205), (12, 72))
    reading = read(cv2.line(ink, (47, 10), (45, 122), 1, 6))
    assert reading.text == "14" or reading.status == "unsure"


def test_the_digit_model_cannot_make_a_near_tie_ok():
    sure_of_seven = {0: np.eye(11)[7]}
    assert ceiling_of("718", [Guess("718", 0.6), Guess("118", 0.4)], sure_of_seven) < 0.91
    assert ceiling_of("718", [Guess("718", 0.99)], sure_of_seven) > 0.99
