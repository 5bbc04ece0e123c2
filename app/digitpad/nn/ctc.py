"""Connectionist temporal classification: a loss for a text whose place in the picture is unknown.

The network names a class for every column of a line, class 0 being the blank: "nothing new here".
A path is one choice for each column. It spells a text once repeats are merged and blanks dropped,
so `-11-2-` and `1--222` both spell `12`, and `11` needs a blank in the middle. The probability of
a text is the sum over all the paths that spell it. There are too many to list, but they share
their beginnings and their ends, so one sweep from each side adds them up.

Logits are (classes, columns, batch). A text is a sequence of classes, with no blanks.
"""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from digitpad.nn.layers import Array
from digitpad.nn.losses import log_softmax

BLANK = 0
NEVER = -1e30  # the log of zero, but safe to subtract from itself

type Text = Sequence[int]


class Alignment(NamedTuple):
    log_likelihood: Array  # (batch,), NEVER or less for a text too long for its columns
    states: Array  # (states, batch): each text with a blank before, between and after its classes
    occupancy: Array  # (columns, states, batch): the share of the paths that pass through each

    @property
    def of_characters(self) -> Array:
        """(columns, characters, batch): where each character of each text is."""
        return self.occupancy[:, 1::2]


def ctc(logits: Array, texts: Sequence[Text]) -> tuple[float, Array, Alignment]:
    """Minus the log of each text's probability, as a mean; its gradient; and the alignment.

    The gradient is that of cross-entropy, with the alignment in place of a one-hot target.
    """
    classes, _, batch = logits.shape
    log_probabilities = log_softmax(logits)
    alignment = align(log_probabilities, texts)
    is_class = alignment.states == np.arange(classes)[:, None, None]
    targets = np.einsum("tsb,csb->ctb", alignment.occupancy, is_class.astype(float))
    possible = alignment.log_likelihood > NEVER / 2
    gradient = (np.exp(log_probabilities) - targets) * possible / batch
    loss = -float(alignment.log_likelihood[possible].sum()) / batch
    return loss, gradient.astype(logits.dtype), alignment


def align(log_probabilities: Array, texts: Sequence[Text]) -> Alignment:
    """The forward-backward algorithm."""
    lengths = np.array([len(text) for text in texts])
    states = np.full((2 * lengths.max() + 1, len(texts)), BLANK)
    for example, text in enumerate(texts):
        states[1 : 2 * len(text) : 2, example] = text
    examples, places = np.arange(len(texts)), np.arange(len(states))[:, None]
    emitted = log_probabilities.transpose(1, 0, 2)[:, states, examples].astype(float)

    # A path starts at the first blank or the first character, and ends at the last of either.
    first = np.broadcast_to(places < 2, states.shape)
    last = (places == 2 * lengths) | (places == 2 * lengths - 1)
    before = sweep(emitted, states, first)
    after = sweep(emitted[::-1, ::-1], states[::-1], last[::-1])[::-1, ::-1]
    through = before + emitted + after
    log_likelihood = np.logaddexp.reduce(through[0])
    occupancy = np.exp(through - np.maximum(log_likelihood, NEVER / 2))
    return Alignment(log_likelihood, states, occupancy)


def sweep(emitted: Array, states: Array, starts: Array) -> Array:
    """For each column and state, the log probability of all the ways to arrive there."""
    # A path may stay, move on one state, or skip a blank between two different characters.
    skip = np.where(states[2:] != states[:-2], 0, NEVER)
    arriving = np.empty_like(emitted)
    arriving[0] = np.where(starts, 0, NEVER)
    for column in range(1, len(emitted)):
        so_far, now = arriving[column - 1] + emitted[column - 1], arriving[column]
        now[0] = so_far[0]
        now[1:] = np.logaddexp(so_far[1:], so_far[:-1])
        now[2:] = np.logaddexp(now[2:], so_far[:-2] + skip)
    return arriving


def likeliest_texts(
    probabilities: Array, beam: int, least: float = 5e-4
) -> list[tuple[tuple[int, ...], float]]:
    """A beam search over one line's (classes, columns): texts and their chances, best first.

    Classes and beginnings less likely than `least` are dropped, so the chances err on the low side.
    """
    # For each beginning of a text: the chance of all its paths, and of those that end in a blank.
    kept: list[tuple[float, float, tuple[int, ...]]] = [(1.0, 1.0, ())]
    for column in probabilities.T.tolist():
        blank = column[BLANK]
        if blank > 1 - least:  # as most columns are
            kept = [(total * blank, total * blank, text) for total, _, text in kept]
            continue
        choices = [(c, chance) for c, chance in enumerate(column) if chance > least and c != BLANK]
        closed = {text: total * blank for total, _, text in kept}
        totals = defaultdict(float, closed)
        floor = least * kept[0][0] * max(column)
        for choice, chance in choices:
            for total, ends_in_blank, text in kept:
                if total * chance < floor:
                    break
                if text and choice == text[-1]:  # with no blank between, the two are one
                    totals[text] += (total - ends_in_blank) * chance
                    totals[*text, choice] += ends_in_blank * chance
                else:
                    totals[*text, choice] += total * chance
        grown = [(total, closed.get(text, 0), text) for text, total in totals.items()]
        kept = sorted(grown, reverse=True)[:beam]
    return [(text, total) for total, _, text in kept if total >= least * kept[0][0]]
