from itertools import pairwise, product
from types import SimpleNamespace

import numpy as np
import pytest

from rr_indexer.names.guesses import BEGIN, INSIDE, KINDS, LABELS, LAST, UNIT, decode
from rr_indexer.names.network import Scores


def well_formed(labels):
    def left_open(label):
        return (label + 3) // 4 if label and (label - 1) % 4 in (BEGIN, INSIDE) else 0

    def needs_open(label):
        return (label + 3) // 4 if label and (label - 1) % 4 in (INSIDE, LAST) else 0

    return all(left_open(a) == needs_open(b) for a, b in pairwise((0, *labels, 0)))


PATHS = [path for path in product(range(LABELS), repeat=3) if well_formed(path)]


@pytest.mark.parametrize("seed", range(25))
def test_decoding_gives_the_likeliest_well_formed_labels(seed):
    odds = np.random.default_rng(seed).dirichlet([0.3] * LABELS, 3).astype(np.float32)
    labels = [0, 0, 0]
    for first, end, kind, *_ in decode(SimpleNamespace(gaps=np.ones(3)), Scores(None, np.arange(3), odds)):
        places = [UNIT] if end - first == 1 else [BEGIN, *[INSIDE] * (end - first - 2), LAST]
        labels[first:end] = [1 + 4 * KINDS.index(kind) + place for place in places]
    assert tuple(labels) == max(PATHS, key=lambda path: odds[range(3), path].prod())
