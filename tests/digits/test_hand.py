import numpy as np
import pytest

import digitpad
import samples
import teaching
from digitpad.digits import hand as hands
from digitpad.vision.strokes import from_strokes
from tests.page.handwriting import written

ZIGZAG = [[(0, 0), (2, 8), (4, 2), (6, 8), (8, 0)]]
TRIANGLE = [[(4, 0), (0, 8), (8, 8), (4, 0)]]


def wobbled(strokes, seed, amount=0.35):
    rng = np.random.default_rng(seed)
    return from_strokes([line + rng.normal(0, amount, np.shape(line)) for line in strokes])


def test_five_examples_teach_a_new_shape_and_little_else(best, check):
    shape = teaching.Pictures(best, teaching.symbols(check.parent, "w"))
    doodles = [from_strokes(strokes) for strokes, _ in samples.drawings(check, "doodles", 500)]
    others = teaching.Pictures(best, [*doodles, *teaching.ordinary_digits(check, 100)])
    rng = np.random.default_rng(0)
    trials = [teaching.trial(shape, [others], rng) for _ in range(4)]
    _, learnt, _, changed, turned_ok = np.mean(trials, axis=0)
    assert learnt >= 0.9
    assert changed <= 0.005
    assert turned_ok == 0


@pytest.mark.parametrize("model", ["best", "quick", "sigmoid", "shallow"])
def test_one_example_is_enough_for_the_next_like_it_with_any_model(model):
    classifier = digitpad.load(model)
    hand = classifier.teach([(wobbled(ZIGZAG, 0), 3), (wobbled(TRIANGLE, 0), None)])
    for seed in range(1, 6):
        pictures = [wobbled(ZIGZAG, seed), wobbled(TRIANGLE, seed)]
        zigzag, triangle = classifier.classify_many(pictures, hand=hand)
        assert (zigzag.digit, zigzag.taught, triangle.status) == (3, True, "not_a_digit")
        assert sum(zigzag.probabilities) == pytest.approx(1)
        none = zigzag.not_a_digit or 0
        assert zigzag.confidence == pytest.approx(zigzag.probabilities[3] * (1 - none))
    seven = from_strokes(written("7"))
    assert classifier.classify(seven, hand=hand) == classifier.classify(seven)


def test_only_a_close_and_unopposed_match_is_ok(best):
    zigzag, seven = from_strokes(ZIGZAG), from_strokes(written("7"))

    def answer(picture, *examples):
        prediction = best.classify(picture, hand=best.teach(examples))
        return prediction.status, prediction.digit

    assert answer(zigzag, (zigzag, 3)) == ("ok", 3)
    assert answer(zigzag, (zigzag, 3), (zigzag, 5)) == ("unsure", 5)
    assert answer(seven) == answer(seven, (seven, 7)) == ("ok", 7)
    assert answer(wobbled(written("7"), 1, 0.015), (seven, 1)) == ("unsure", 1)
    assert answer(seven, (seven, None)) == ("not_a_digit", None)
    assert answer(np.zeros((28, 28)), (zigzag, 3)) == ("blank", None)


def test_many_true_examples_do_no_harm(best, mnist_test):
    pictures, labels = mnist_test.pictures[:1000], mnist_test.labels[:1000]
    hand = best.teach(zip(pictures[:500], labels[:500], strict=True))
    assert len(hand) < 50_000

    def mistakes(**options):
        pairs = zip(best.classify_many(pictures[500:], **options), labels[500:], strict=True)
        return [answer.status for answer, label in pairs if answer.digit != label]

    before, after = mistakes(), mistakes(hand=hand)
    assert len(after) <= len(before) + 2
    assert after.count("ok") <= before.count("ok")


def test_any_damage_to_a_hand_is_noticed(best):
    picture = from_strokes(ZIGZAG)
    hand = best.teach([(picture, 3)])
    swapped = [hand[:at] + "AB"[hand[at] == "A"] + hand[at + 1 :] for at in range(len(hand))]
    content = hands.content_of(hand)
    forged = [hands.as_text(content[:-1]), hands.as_text(content[:8] + b"\x0b" + content[9:])]
    for damaged in [*swapped, *forged, hand[:-4], hand + "AAAA", "", "é", 7]:
        with pytest.raises(digitpad.DigitpadError, match="damaged"):
            best.classify(picture, hand=damaged)
    with pytest.raises(digitpad.DigitpadError, match="other weights"):
        digitpad.load("quick").classify(picture, hand=hand)


@pytest.mark.parametrize("digit", [10, -1, "3", 3.5, True])
def test_a_bad_example_is_named(best, digit):
    picture = from_strokes(ZIGZAG)
    with pytest.raises(digitpad.DigitpadError, match="example 2: the digit must be from 0 to 9"):
        best.teach([(picture, 3), (picture, digit)])
