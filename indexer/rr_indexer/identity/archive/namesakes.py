"""Divides the uses of a person's name among its bearers. The commoner the name, the more readily."""

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from rr_indexer.identity.archive.context import ENOUGH_TERMS, ContextOdds, Seen, terms_of, weights_of
from rr_indexer.identity.archive.thresholds import Thresholds
from rr_indexer.identity.parsing import people

_COMPARED = 400
"""Further uses go to the likeliest of the bearers that these give."""
_TOO_SHORT_TO_TELL = 1.0
"""With nothing to tell two apart by, a reader takes one name for one person."""


def name_odds(words: tuple[str, ...], thresholds: Thresholds) -> float:
    """The log odds that two documents with this name mean one person, before their words are read."""
    return people.surprisal(words) - thresholds.population


def _products(seen: Sequence[Seen], own_words: tuple[str, ...]) -> tuple[NDArray[np.float64], list[int]]:
    """The dot product of each pair of documents' terms, and how many terms each has."""
    terms = [[term for term in terms_of(*each) if term not in own_words] for each in seen]
    flat = [term for own in terms for term in own]
    numbers = {term: n for n, term in enumerate(dict.fromkeys(flat))}
    ends = np.cumsum([0, *map(len, terms)])
    matrix = csr_array(
        (np.fromiter(weights_of(flat), float), [numbers[term] for term in flat], ends),
        shape=(len(seen), len(numbers) + 1),
    )
    return (matrix @ matrix.T).toarray(), list(map(len, terms))


def bearers(
    seen: Sequence[Seen], words: tuple[str, ...], odds: ContextOdds, thresholds: Thresholds
) -> list[list[Seen]]:
    """Joins the likeliest two groups, for as long as they are more probably one person than two."""
    prior = name_odds(words, thresholds)
    least = odds.of_many(np.zeros(2), np.array([1.0, math.inf]), np.full(2, math.inf)).min()
    if len(seen) == 1 or prior + least > 0:
        return [list(seen)]
    groups = [[each] for each in seen[:_COMPARED]]
    products, lengths = _products(seen[:_COMPARED], words)
    sizes, terms = np.ones(len(groups)), np.array(lengths, float)

    def scores_of(rows: slice | int) -> NDArray[np.float64]:
        norms = np.sqrt(products.diagonal()) + 1e-9
        likeness = products[rows] / norms / norms[rows, None]
        larger, fewer = np.maximum(sizes, sizes[rows, None]), np.minimum(terms, terms[rows, None])
        together = np.maximum(sizes + sizes[rows, None] - 1, 1)
        found = prior + odds.of_many(likeness, larger.clip(1), fewer) + thresholds.fame * np.log(together)
        found += _TOO_SHORT_TO_TELL * np.maximum(0, 1 - fewer / ENOUGH_TERMS)
        return np.where(sizes > 0, found, -np.inf)

    scores = scores_of(slice(None))
    np.fill_diagonal(scores, -np.inf)
    while True:
        kept, gone = divmod(int(scores.argmax()), len(groups))
        if scores[kept, gone] <= 0:
            return sorted(filter(None, groups), key=len, reverse=True)
        groups[kept], groups[gone] = groups[kept] + groups[gone], []
        products[kept] += products[gone]
        products[:, kept] += products[:, gone]
        sizes[kept], sizes[gone] = sizes[kept] + sizes[gone], 0
        terms[kept] += terms[gone]
        scores[kept] = scores[:, kept] = scores_of(kept)
        scores[gone] = scores[:, gone] = scores[kept, kept] = -np.inf
