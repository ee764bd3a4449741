"""Decodes the tagger's label probabilities into whole names."""

from typing import NamedTuple

import numpy as np

from rr_indexer.names.network import Scores
from rr_indexer.names.page import LINE, Page

KINDS = ("PERSON", "ORGANIZATION", "LOCATION", "MISC")
"""MISC is the name of anything else. Even when not reported, it keeps the rules off "World Cup"."""
BEGIN, INSIDE, LAST, UNIT = range(4)
LABELS = 1 + 4 * len(KINDS)
"""Label 0 is outside any name; then each kind has the four places."""

_PLACES = np.array([UNIT, *(BEGIN, INSIDE, LAST, UNIT) * len(KINDS)])
_KINDS = (np.arange(LABELS) + 3) // 4
_LEAVES_OPEN = np.where(_PLACES <= INSIDE, _KINDS, 0)
_NEEDS_OPEN = np.where((_PLACES == INSIDE) | (_PLACES == LAST), _KINDS, 0)
LONGEST_NAME = 24


class Guess(NamedTuple):
    first: int
    end: int
    kind: str
    sureness: float
    """The probability of its least likely label."""
    source: str = "tagger"


def label_places(length: int) -> list[int]:
    """The place of each token in a name of this length."""
    return [UNIT] if length == 1 else [BEGIN, *[INSIDE] * (length - 2), LAST]


def decode(page: Page, scores: Scores) -> list[Guess]:
    """The likeliest well-formed labels. Viterbi runs only where each token's best label is not that."""
    candidates, count = scores.candidates, len(scores.candidates)
    labels = scores.labels.argmax(1)
    apart = np.ones(count + 1, np.bool_)
    apart[1:-1] = (candidates[1:] - candidates[:-1] > 1) | (page.gaps[candidates[1:]] >= LINE)
    left, needed = np.zeros(count + 1, np.intp), np.zeros(count + 1, np.intp)
    left[1:], needed[:-1] = _LEAVES_OPEN[labels], _NEEDS_OPEN[labels]
    faults = ((left != needed) | (apart & (left > 0))).nonzero()[0]
    if len(faults):
        edges = apart.nonzero()[0]
        broken = np.concatenate([faults[left[faults] > 0] - 1, faults[needed[faults] > 0]])
        for run in set(edges.searchsorted(broken, "right").tolist()):
            first, end = edges[run - 1], edges[run]
            labels[first:end] = _viterbi(np.log(scores.labels[first:end] + 1e-12).tolist())

    named = labels.nonzero()[0]
    if not len(named):
        return []
    labels, tokens = labels[named], candidates[named]
    firsts = (_NEEDS_OPEN[labels] == 0).nonzero()[0]
    ends = tokens[_LEAVES_OPEN[labels] == 0] + 1
    sureness = np.minimum.reduceat(scores.labels[named, labels], firsts)
    columns = (tokens[firsts].tolist(), ends.tolist(), _KINDS[labels[firsts]].tolist(), sureness.tolist())
    return [
        Guess(first, end, KINDS[kind - 1], sure)
        for first, end, kind, sure in zip(*columns, strict=True)
        if end - first <= LONGEST_NAME
    ]


def _viterbi(rows: list[list[float]]) -> list[int]:
    """The states are "no name is open" and "a name of this kind is open"."""
    bases = range(1, LABELS, 4)
    closed, opened = 0.0, [-np.inf] * len(KINDS)
    choices = []
    for row in rows:
        closing = [(closed + row[0], 0)]
        opening = []
        for base, score in zip(bases, opened, strict=True):
            closing += [(closed + row[base + UNIT], base + UNIT), (score + row[base + LAST], base + LAST)]
            opening.append(
                max((closed + row[base + BEGIN], base + BEGIN), (score + row[base + INSIDE], base + INSIDE))
            )
        best = [max(closing), *opening]
        choices.append(best)
        closed, *opened = (score for score, _ in best)
    path, state = [], 0
    for best in reversed(choices):
        path.append(best[state][1])
        state = _NEEDS_OPEN[path[-1]]
    return path[::-1]
