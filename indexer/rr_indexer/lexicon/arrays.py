"""Array types and operations that the lexicon's steps share."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

Ints = NDArray[np.integer[Any]]
Floats = NDArray[np.floating[Any]]
Flags = NDArray[np.bool_]


def opens_run(values: Ints) -> Flags:
    """True where a value differs from the one before."""
    opens = np.ones(len(values), bool)
    np.not_equal(values[1:], values[:-1], out=opens[1:])
    return opens


def distinct(values: Ints) -> Ints:
    """As np.unique, whose hashing is many times slower than a sort on millions of integers."""
    ordered = np.sort(values)
    return ordered[opens_run(ordered)]


def place_in_run(values: Ints) -> Ints:
    """0, 1, 2... within each run of equal values."""
    places = np.arange(len(values))
    return places - np.maximum.accumulate(np.where(opens_run(values), places, 0))


def tally(values: Ints) -> tuple[Ints, Ints]:
    """The distinct values in order, and how often each occurs."""
    ordered = np.sort(values)
    starts = np.flatnonzero(opens_run(ordered))
    return ordered[starts], np.diff(starts, append=len(ordered))


def rows_of(table: csr_array) -> Ints:
    """The row of each stored cell, as `indices` is its column."""
    return np.repeat(np.arange(table.shape[0], dtype=np.int32), np.diff(table.indptr))


def mirrors(table: csr_array) -> Ints:
    """In a symmetric table with sorted indices, the place of cell (y, x) for each cell (x, y)."""
    places = np.arange(table.nnz, dtype=np.int32)
    return np.asarray(csr_array((places, table.indices, table.indptr), table.shape).tocsc().data)
