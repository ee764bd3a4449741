"""The default measure: terms that appear together, are used alike, and are listed side by side.

The weights were chosen on half of the free-association norms, as docs/benchmarks/lexicon.md describes.
"""

import numpy as np
from scipy.sparse import csr_array, hstack

from rr_indexer.lexicon.arrays import Floats, mirrors, rows_of
from rr_indexer.lexicon.counting import Pairs
from rr_indexer.lexicon.lists import ranks
from rr_indexer.lexicon.measures import expected
from rr_indexer.lexicon.terms import Terms
from rr_indexer.lexicon.usage import Usage
from rr_indexer.lexicon.vectors import dot_products, positive_pmi, unit_rows

_TOGETHER, _ALIKE, _LISTED = 1.9, 1.2, 0.5
_LISTS_AS_CONTEXTS = 0.6
_FEW_LISTS = 150  # a term's lists count as contexts in full only once it has well over five partners
_LISTED_DOUBT = 20  # added to the totals, so that two rare terms need more than two listings
_WITH_ENTITY = 1.5  # makes up for the context words that an entity does not have
_RECIPROCITY = 0.16
_SHORT, _EVEN, _COMMON = 0.25, 0.25, 0.04


def blend(pairs: Pairs, terms: Terms, usage: Usage) -> Floats:
    table = pairs.together
    contexts = [
        unit_rows(positive_pmi(usage.contexts)),
        _LISTS_AS_CONTEXTS * unit_rows(positive_pmi(usage.listed), _FEW_LISTS),
    ]
    together = _closeness(table).data
    scores = _TOGETHER * together + _ALIKE * dot_products(csr_array(hstack(contexts)), table)
    scores += _LISTED * _closeness(usage.listed, _LISTED_DOUBT)[rows_of(table), table.indices]
    scores[np.maximum(rows_of(table), table.indices) >= len(terms) - len(terms.entities)] *= _WITH_ENTITY
    # A soft form of the paper's cross-referencing: how high does the associate rank the term?
    scores *= (1 + ranks(table, scores, terms.kinds)[mirrors(table)] / np.float32(10)) ** -_RECIPROCITY
    return np.asarray(np.tanh(scores * _familiarity(terms)[table.indices]))


def _closeness(table: csr_array, doubt: int = 0) -> csr_array:
    """The root of the count beyond chance, as a share of the two terms' totals."""
    root = np.sqrt(table.sum(axis=1), dtype=np.float32)
    beyond_chance = np.maximum(table.data.astype(np.float32) - expected(table) - 1, 0)
    shares = beyond_chance / (root[rows_of(table)] * root[table.indices] + doubt)
    return csr_array((np.sqrt(shares), table.indices, table.indptr), table.shape)


def _familiarity(terms: Terms) -> Floats:
    """About 1. People think first of nouns that are short, common, and spread evenly over articles."""
    factors = np.ones(len(terms), np.float32)
    lengths = np.array([max(len(noun), 3) for noun in terms.nouns])
    articles = terms.noun_articles
    factors[: len(terms.nouns)] = (
        (6 / lengths) ** _SHORT
        * (1.5 * articles / terms.noun_uses) ** _EVEN
        * (10 * articles / articles.max(initial=1)) ** _COMMON
    )
    return factors
