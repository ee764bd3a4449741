"""Scores for pairs of terms, from how often they share a unit. Each gives an array like `together.data`."""

import numpy as np
from scipy.sparse import csr_array
from scipy.special import xlogy

from rr_indexer.lexicon.arrays import Floats, rows_of
from rr_indexer.lexicon.counting import Pairs
from rr_indexer.lexicon.vectors import low_rank_cosines, positive_pmi

_PSEUDO_COUNT = 1.5e-3
"""Times the square root of the table's total: about 10 on 25,000 articles."""


def dice(pairs: Pairs) -> Floats:
    table = pairs.together
    return np.asarray(2 * table.data / (pairs.frequency[rows_of(table)] + pairs.frequency[table.indices]))


def mutual_information(pairs: Pairs) -> Floats:
    """The weighted form, p(x,y) log(p(x,y) / (p(x) p(y)))."""
    table = pairs.together
    return np.asarray(table.data / max(table.sum(), 1) * np.log2(table.data / expected(table)))


def log_likelihood(pairs: Pairs) -> Floats:
    """Dunning's G², with a minus sign where a pair is rarer than chance."""
    table = pairs.together
    totals = table.sum(axis=1).astype(float)
    both, one, other, total = table.data, totals[rows_of(table)], totals[table.indices], totals.sum()
    cells = sum(xlogy(cell, cell) for cell in (both, one - both, other - both, total - one - other + both))
    margins = sum(xlogy(margin, margin) for margin in (one, total - one, other, total - other))
    return np.asarray(2 * (cells - margins + xlogy(total, total)) * np.sign(both - expected(table)))


def smoothed_pmi(pairs: Pairs) -> Floats:
    """Pointwise mutual information, drawn towards 0 for rare pairs by a count added to both sides."""
    table = pairs.together
    added = 1 + _PSEUDO_COUNT * np.sqrt(table.sum())
    return np.asarray(np.log2((table.data + added) / (expected(table) + added)))


def low_rank(pairs: Pairs) -> Floats:
    """The cosine of the two terms' rows, after a truncated SVD of the table's positive PMI."""
    return low_rank_cosines(positive_pmi(pairs.together), pairs.together)


def overlap(pairs: Pairs) -> Floats:
    """The count beyond chance, over the geometric mean of the two frequencies."""
    table = pairs.together
    root = np.sqrt(pairs.frequency, dtype=np.float32)
    return np.asarray(
        np.clip((table.data - expected(table)) / (root[rows_of(table)] * root[table.indices]), 0, 1)
    )


def expected(table: csr_array) -> Floats:
    """The count that chance gives each cell of a symmetric table."""
    totals = table.sum(axis=1)
    scaled = (totals / np.sqrt(max(totals.sum(), 1))).astype(np.float32)
    return np.asarray(scaled[rows_of(table)] * scaled[table.indices])
