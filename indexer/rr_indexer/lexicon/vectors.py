"""Terms as vectors of their contexts, and the cosines of chosen pairs."""

from collections.abc import Callable

import numpy as np
from scipy.sparse import csr_array

from rr_indexer.lexicon.arrays import Floats, mirrors, rows_of

_RANK = 200
_BLOCK = 512
_DENSE_SHARE = 0.04  # a column fuller than this is multiplied faster as a dense one


def positive_pmi(counts: csr_array) -> csr_array:
    table: csr_array = counts.astype(np.float32)
    contexts = table.sum(axis=0)
    chance = table.sum(axis=1)[rows_of(table)] * (contexts / max(contexts.sum(), 1))[table.indices]
    table.data = np.maximum(np.log(table.data / chance), 0)
    table.eliminate_zeros()
    return table


def unit_rows(table: csr_array, doubt: int = 0) -> csr_array:
    """Rows of length 1. `doubt` is added to the squared length, so a row of few cells ends up shorter."""
    lengths = np.sqrt(table.power(2).sum(axis=1) + doubt)
    return csr_array((table.data / lengths[rows_of(table)], table.indices, table.indptr), table.shape)


def dot_products(vectors: csr_array, wanted: csr_array) -> Floats:
    """The product of two rows of `vectors` for each cell of `wanted`, which is symmetric."""
    full = np.bincount(vectors.indices, minlength=vectors.shape[1]) > _DENSE_SHARE * vectors.shape[0]
    dense, sparse = vectors[:, full].toarray(), vectors[:, ~full]

    def products(first: int, last: int) -> Floats:
        return np.asarray(
            dense[:last] @ dense[first:last].T + (sparse[:last] @ sparse[first:last].T).toarray()
        )

    return _gathered(products, wanted)


def low_rank_cosines(vectors: csr_array, wanted: csr_array) -> Floats:
    """The cosine of two rows for each cell of `wanted`, after a randomised SVD."""
    probes = np.random.default_rng(0).standard_normal((vectors.shape[1], _RANK), dtype=np.float32)
    basis = np.linalg.qr(vectors @ probes).Q
    basis = np.linalg.qr(vectors @ (vectors.T @ basis)).Q
    _, strengths, rotation = np.linalg.svd(vectors.T @ basis, full_matrices=False)
    reduced = basis @ rotation.T * np.sqrt(strengths)
    reduced /= np.linalg.norm(reduced, axis=1, keepdims=True) + 1e-9
    return _gathered(lambda first, last: reduced[:last] @ reduced[first:last].T, wanted)


def _gathered(products: Callable[[int, int], Floats], wanted: csr_array) -> Floats:
    """`products` multiplies all rows before `last` with those from `first`: half of the table is enough."""
    found = np.zeros(wanted.nnz, np.float32)
    rows = rows_of(wanted)
    below = wanted.indices < rows
    for first in range(0, wanted.shape[0], _BLOCK):
        last = min(first + _BLOCK, wanted.shape[0])
        cells = wanted.indptr[first] + np.flatnonzero(below[wanted.indptr[first] : wanted.indptr[last]])
        if len(cells):
            found[cells] = products(first, last)[wanted.indices[cells], rows[cells] - first]
    return np.asarray(found + found[mirrors(wanted)])
