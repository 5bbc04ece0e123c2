import numpy as np
import pytest

import digitpad
from tests.pictures import image, ink_of, painted, placed


@pytest.mark.parametrize("model", ["best", "quick", "sigmoid"])
def test_evidence_is_faithful(client, mnist_test, model):
    def post(route, pixels):
        return client.post(
            f"{route}?model={model}", json={"pixels": pixels.ravel().tolist()}
        ).json()

    rng = np.random.default_rng(0)
    falls = []
    for picture in mnist_test.pictures[:100]:
        answer = post("/explain", picture)
        digit, seen = answer["evidence_digit"], np.ravel(answer["input"])
        ink = np.flatnonzero(seen > 0.1)
        strongest = ink[np.argsort(-np.ravel(answer["evidence"])[ink])]
        for order in (strongest, rng.permutation(ink)):
            erased = seen.copy()
            erased[order[: len(ink) // 4]] = 0
            falls.append(
                answer["probabilities"][digit] - post("/predict", erased)["probabilities"][digit]
            )
    by_evidence, by_chance = np.reshape(falls, (-1, 2)).mean(axis=0)
    print(f"{model}: falls by {by_evidence:.3f}, against {by_chance:.3f} for a random quarter")
    assert by_evidence >= max(0.1, 2 * by_chance)


@pytest.mark.parametrize(
    ("model", "shapes"),
    [("shallow", [[25], [10]]), ("quick", [[24, 6, 6], [48, 4, 4], [96], [10]])],
)
def test_layers(mnist_test, model, shapes):
    explanation = digitpad.explain(mnist_test.pictures[0], digitpad.load(model))
    assert [layer.shape for layer in explanation.layers] == shapes
    assert [list(np.shape(layer.values)) for layer in explanation.layers] == shapes


def test_any_digit_can_be_chosen(best, mnist_test):
    explanation = digitpad.explain(mnist_test.pictures[0], best, digit=3)
    assert (explanation.digit, explanation.evidence_digit, explanation.runner_up.digit) == (7, 3, 7)
    assert np.sum(explanation.evidence) < np.sum(explanation.runner_up.evidence)


def test_blank(best):
    explanation = digitpad.explain(np.zeros((28, 28)), best)
    assert (explanation.status, explanation.layers) == ("blank", [])


@pytest.mark.parametrize("character", "7X")
def test_the_output_layer_agrees_with_the_prediction(best, character):
    explanation = digitpad.explain(image(painted(placed(ink_of(character)))), best)
    output = explanation.layers[-1]
    assert output.shape == [11]
    assert sum(output.values) == pytest.approx(1)
    assert max(output.values[:10]) == pytest.approx(explanation.confidence)
    assert output.values[10] == explanation.not_a_digit
    assert (np.argmax(output.values) == 10) == (explanation.status == "not_a_digit")
