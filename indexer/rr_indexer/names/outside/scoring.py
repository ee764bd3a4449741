"""Puts another tagger's names where those of our own would be, so that the same phases follow."""

from itertools import pairwise

import numpy as np

from rr_indexer.names.guesses import LABELS, label_places
from rr_indexer.names.network import Scores
from rr_indexer.names.outside.joining import joined
from rr_indexer.names.outside.marks import OutsideTagger
from rr_indexer.names.page import Page
from rr_indexer.text.tokens import Indices

_PASSAGES_AT_ONCE = 256
_LONGEST_PASSAGE = 1000
"""In tokens. A text with no sentence ends is cut here, which keeps within the limits of any library."""
_LONGEST_WORD = 100
_AS_SPACES = str.maketrans("\n\r\t\xa0", " " * 4)


def _passages(page: Page) -> list[tuple[int, int]]:
    """Sentences, since most taggers learned from single ones, and drift on longer input."""
    overlong = (page.ends - page.starts > _LONGEST_WORD).nonzero()[0].tolist()
    edges = sorted({*page.sentences.tolist(), len(page.words), *overlong, *(token + 1 for token in overlong)})
    return [
        (int(page.starts[first]), int(page.ends[min(first + _LONGEST_PASSAGE, end) - 1]))
        for start, end in pairwise(edges)
        if len(page.words[start]) <= _LONGEST_WORD
        for first in range(start, end, _LONGEST_PASSAGE)
    ]


def outside_scores(tagger: OutsideTagger, page: Page, tags: Indices) -> Scores:
    spans, marks = _passages(page), []
    for first in range(0, len(spans), _PASSAGES_AT_ONCE):
        some = spans[first : first + _PASSAGES_AT_ONCE]
        # spaCy makes tokens of line breaks, and cuts a name in two at them.
        read = tagger.read([page.text[start:end].translate(_AS_SPACES) for start, end in some])
        marks += [mark.moved(start) for (start, _), found in zip(some, read, strict=True) for mark in found]
    names = joined(page, marks)
    candidates = np.array([token for name in names for token in range(name.first, name.end)], np.intp)
    labels = np.zeros((len(candidates), LABELS), np.float32)
    row = 0
    for first, end, odds in names:
        for place in label_places(end - first):
            labels[row, 1 + place :: 4] = odds
            labels[row, 0] = min(max(1 - sum(odds), 0), 0.99 * max(odds))  # it said that this is a name
            row += 1
    return Scores(tags, candidates, labels)
