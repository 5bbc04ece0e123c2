"""Shaded rows. A thin rule along one shows no crest of its own, so the shading's edge stands in."""

import numpy as np

from digitpad.vision.arrays import Pixels
from digitpad.vision.grids.rules import Rules, crossings, pixel
from digitpad.vision.grids.view import SHORTEST, View, between, sample

SHADE = 0.08  # the least step in light. A shadow's edge is softer, or does not follow the rules.
REACH = 4  # pixels to each side of an edge at which the light is compared


def points_along(rules: Rules, others: Rules) -> Pixels:
    """Values of x, from one side of the table to the other."""
    places = crossings(rules, others)[0]
    left, right = np.median(places[:, [0, -1]], axis=0)
    return pixel(between(left, right, 40, 0.02), rules)


def steps(view: View, x: Pixels, y: Pixels, reach: int = REACH) -> Pixels:
    """For each line of `y`, the share by which it is lighter below than above, nearly all along.

    Negative if it is darker, and 0 if that differs from place to place.
    """
    above, below = (sample(view.grey, x, y + side) for side in (-reach, reach))
    change = (below - above) / (np.maximum(above, below) + 0.01)
    least, most = np.quantile(change, [0.25, 0.75], axis=-1)
    return np.asarray(np.maximum(least, 0) + np.minimum(most, 0))


def sharpest(sizes: Pixels) -> int | None:
    """The middle of the largest step, if it is a shading's edge."""
    if sizes.max(initial=0) < SHADE:
        return None
    start = max(0, int(sizes.argmax()) - REACH)
    near = sizes[start : start + 2 * REACH + 1]
    return start + round(np.average(np.arange(len(near)), weights=np.maximum(near, 0)))


def with_shaded_edges(view: View, rules: Rules, others: Rules) -> Rules:
    """With a rule added wherever the shade changes between two of them."""
    x = points_along(rules, others)
    index = 0
    while index + 1 < len(rules):
        above, gap = rules.y[index], rules.y[index + 1] - rules.y[index]
        height = max(float(np.median(gap[x])), 1)
        clear = max(SHORTEST, height / 5)  # of the blurred flanks of thick rules
        shares = np.arange(clear, height - clear)[:, None] / height
        y = above[x] + shares * gap[x]
        # Letters in line make a step too, but one that is gone a little further off.
        near, far = steps(view, x, y), steps(view, x, y, SHORTEST - REACH)
        edge = sharpest(np.minimum(abs(near), far * np.sign(near))) if len(y) else None
        if edge is None:
            index += 1
        else:
            rules = rules[np.insert(np.arange(len(rules)), index, index)]
            rules.y[index + 1] += shares[edge] * gap
    return rules
