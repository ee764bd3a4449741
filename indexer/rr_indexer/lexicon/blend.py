"""The default measure: terms that appear together, are used alike, and are listed side by side."""

import numpy as np

from rr_indexer.lexicon.arrays import Floats, rows_of
from rr_indexer.lexicon.counting import Pairs
from rr_indexer.lexicon.measures import expected
from rr_indexer.lexicon.usage import Usage
from rr_indexer.lexicon.vectors import cosines, positive_pmi


def blend(pairs: Pairs, usage: Usage) -> Floats:
    table = pairs.together
    root = np.sqrt(table.sum(axis=1), dtype=np.float32)
    beyond_chance = np.maximum(table.data - expected(table) - 1, 0)
    together = np.sqrt(beyond_chance / (root[rows_of(table)] * root[table.indices]))
    alike = cosines(positive_pmi(usage.contexts), table)
    listed = np.log1p(usage.listed[rows_of(table), table.indices] / np.float32(10))
    return np.asarray(np.tanh(1.5 * together + 2 * alike + 0.1 * listed))
