"""Which rules make a table, and which are writing or belong to something else."""

import numpy as np

from digitpad.vision.arrays import Pixels
from digitpad.vision.grids.rules import Rules, crossings, share_drawn
from digitpad.vision.grids.segments import GAP
from digitpad.vision.grids.view import SHORTEST, View
from digitpad.vision.grids.writing import are_ignored, are_writing

WHOLE = 0.9  # share drawn of a stretch that runs all the way from one rule to the next
MOSTLY = 0.7  # share drawn of a rule that has breaks in it
PALE = 0.55  # of the darker rules' darkness: a thin rule, or else the paper's own ruling
GHOST = 0.12  # and paler still, it shows through from another page
DOUBLE = 0.3  # of the usual spacing: rules closer than this are one double rule


def table_rules(view: View, level: Rules, upright: Rules) -> tuple[Rules, Rules]:
    """Drop what is no rule of the table, until all that is left holds together."""
    # Each line is judged against the other direction's likely rules, not against its writing.
    likely_level, likely_upright = holding(level, upright), holding(upright, level)
    level, upright = holding(level, likely_upright), holding(upright, likely_level)
    while len(level) > 1 and len(upright) > 1:
        count = len(level) + len(upright)
        x, y = crossings(level, upright)
        cell = usual_cell(level, upright, x, y)[0]
        level, upright = holding(level, upright), holding(upright, level)
        if len(level) + len(upright) == count:
            level = level[~are_writing(view, level, x)]
            upright = upright[~are_writing(view.transposed(), upright, y.T)]
        if len(level) + len(upright) == count:
            level, upright = single(level, y, cell), single(upright, x.T, cell)
        if len(level) + len(upright) == count:
            paper = max(paper_ruling(view, level, x), paper_ruling(view.transposed(), upright, y.T))
            level, upright = darker_than(paper, level), darker_than(paper, upright)
        if len(level) + len(upright) == count:
            break
    return level, upright


def holding(rules: Rules, others: Rules) -> Rules:
    """Those that the `others`, which cross them, bear out."""
    if len(rules) < 2 or len(others) < 2:
        return rules[:0]
    x, y = crossings(rules, others)
    cell, meets = usual_cell(rules, others, x, y)
    return rules[is_rule(rules, x, meets, cell)]


def usual_cell(level: Rules, upright: Rules, x: Pixels, y: Pixels) -> tuple[float, Pixels]:
    """The shorter side of the usual cell, and which pairs of rules really meet."""
    meets = touches(level, x) & touches(upright, y.T).T
    return min(usual_spacing(y, meets), usual_spacing(x.T, meets.T)), meets


def touches(rules: Rules, places: Pixels) -> Pixels:
    return share_drawn(rules, places - GAP, places + GAP) > 0.1


def usual_spacing(heights: Pixels, meets: Pixels) -> float:
    """Between the rules that meet many others, so that stray strokes have no say."""
    counts = meets.sum(axis=1)
    gaps = np.diff(np.median(heights[counts >= 0.6 * counts.max()], axis=1))
    gaps = gaps[gaps > SHORTEST / 2]
    return float(np.median(gaps)) if len(gaps) else np.inf


def is_rule(rules: Rules, places: Pixels, meets: Pixels, cell: float) -> Pixels:
    """A rule runs from one crossing rule to the next, over half the table or three cells on end.

    Failing that, it is drawn for most of the way across, and meets the rules that it passes.
    """
    extent = np.median(places[:, -1] - places[:, 0])
    columns = np.arange(places.shape[1])
    last_met = np.maximum.accumulate(np.where(meets, columns, -1), axis=1)[:, :-1]
    starts, ends = np.take_along_axis(places, np.maximum(last_met, 0), 1), places[:, 1:]
    stretch = meets[:, 1:] & (last_met >= 0)
    share = share_drawn(rules, starts, ends)
    whole = stretch & (share >= WHOLE)
    lengths = np.cumsum(np.where(whole, ends - starts, 0), axis=1)
    at_break = np.maximum.accumulate(np.where(stretch & ~whole, lengths, 0), axis=1)
    longest = (lengths - at_break).max(axis=1)
    kept = (lengths[:, -1] >= 0.4 * extent) | (longest >= 2.6 * cell)
    overall = share_drawn(rules, places[:, :1], places[:, -1:])[:, 0]
    met = meets.sum(axis=1)
    broken = (overall >= MOSTLY) & (met >= max(2, 0.6 * met.max()))
    others_broken = (overall >= WHOLE) & (met > 0)
    return np.asarray(kept | broken | others_broken)


def paper_ruling(view: View, rules: Rules, places: Pixels) -> float:
    """The darkness of the pale lines, if the writer took no notice of them; else 0."""
    usual = rules.usual_darkness
    pale = usual < PALE * np.quantile(usual, 0.85)
    return float(np.median(usual[pale])) if are_ignored(view, rules, pale, places) else 0


def darker_than(paper: float, rules: Rules) -> Rules:
    """Without the paper's own ruling, also where that carries a rule on past its end."""
    usual = rules.usual_darkness
    dark = np.quantile(usual, 0.85)
    kept = rules[usual >= (PALE if paper else GHOST) * dark]
    kept.darkness[kept.darkness < min(1.5 * paper, PALE * dark)] = 0
    return kept


def single(rules: Rules, heights: Pixels, cell: float) -> Rules:
    """Make one rule of each double one, and of two pieces of one that were not joined."""
    groups = np.split(
        np.arange(len(rules)),
        1 + np.flatnonzero(np.median(np.diff(heights, axis=0), axis=1) > max(DOUBLE * cell, GAP)),
    )
    chief = [group[np.argmax(rules.darkness[group].sum(axis=1))] for group in groups]
    return Rules(rules.y[chief], np.array([rules.darkness[group].max(axis=0) for group in groups]))


def separate(view: View, level: Rules, upright: Rules) -> list[tuple[Rules, Rules]]:
    """The tables in one mesh: it is parted at each row or column that few rules cross."""
    level, upright = table_rules(view, level, upright)
    if len(level) < 2 or len(upright) < 2:
        return []
    x, y = crossings(level, upright)
    for axis, (rules, places) in enumerate([(upright, y.T), (level, x)]):
        across = share_drawn(rules, places[:, :-1], places[:, 1:]).T > MOSTLY
        joined = across[:, [0, -1]].all(axis=1) | (
            across.sum(axis=1) >= max(2, across.shape[1] / 3)
        )
        if not joined.all():
            parts = np.split(np.arange(len(joined) + 1), np.flatnonzero(~joined) + 1)
            pairs = [(level, upright[part]) if axis else (level[part], upright) for part in parts]
            return [table for pair in pairs for table in separate(view, *pair)]
    return [(level, upright)]
