from contextlib import closing
from itertools import takewhile

import numpy as np
from numpy.testing import assert_allclose, assert_array_equal

from digitpad.data.lines.generate import Line
from digitpad.data.lines.glyphs import gather_glyphs
from digitpad.models.line_output import ALPHABET, BOX_UNIT, column_centres
from digitpad.models.model import BOX_ROWS
from digitpad.training.checkpoint import Checkpoint
from digitpad.training.events import Checkpointed
from digitpad.training.line_course import LineCourse
from digitpad.training.line_loss import line_loss
from digitpad.training.line_recipes import LINE_TUNING, build_line_network
from digitpad.training.loop import Descent, descend
from digitpad.vision.strips import HEIGHT


def test_only_the_column_that_names_a_character_learns_its_box():
    output = np.zeros((1 + len(ALPHABET) + BOX_ROWS, 1, 3, 1))
    output[[0, 1 + ALPHABET.index("7"), 0], 0, [0, 1, 2], 0] = 30
    box = np.array([[1.0, 4, 12, 28]])
    lines = [Line(np.zeros((HEIGHT, 12)), "7", box)]
    loss, gradient = line_loss(output, lines)
    assert loss < 1e-6
    assert np.sign(gradient[-BOX_ROWS:, 0, 1, 0]).tolist() == [1, 1, -1, -1]
    assert_allclose(gradient[-BOX_ROWS:, 0, ::2], 0, atol=1e-9)
    output[-BOX_ROWS:, 0, 1, 0] = (box[0] - column_centres(3, HEIGHT)[:, 1]) / BOX_UNIT
    assert_allclose(line_loss(output, lines)[1], 0, atol=1e-6)


def test_few_pictures_get_fewer_and_larger_steps_unless_the_rate_is_exact():
    few, exact = LINE_TUNING.for_pictures(40), LINE_TUNING.for_pictures(40, exact_rate=True)
    assert few.steps == exact.steps < LINE_TUNING.steps
    assert few.rate > exact.rate == LINE_TUNING.rate
    assert LINE_TUNING.for_pictures(10_000) == LINE_TUNING


def test_a_resumed_run_ends_as_an_unbroken_one(tmp_path):
    glyphs = gather_glyphs([], None, np.random.default_rng(0))

    def run(checkpoint, stop_at=()):
        network = build_line_network(np.random.default_rng(0))
        course = LineCourse(4, 4, 2, 0, glyphs, glyphs)
        course.validate = lambda network: {}
        events = descend(network, course, Descent("steady-muon", 0.02), checkpoint)
        with closing(course), closing(events):
            count = len(list(takewhile(lambda event: not isinstance(event, stop_at), events)))
        return network.parameters, count

    checkpoint = Checkpoint(tmp_path / "run", every=2)
    run(checkpoint, stop_at=Checkpointed)
    (resumed, few), (unbroken, many) = run(checkpoint), run(None)
    assert few < many
    for one, other in zip(resumed, unbroken, strict=True):
        assert_array_equal(one, other)
