"""Finds a word among the several hundred thousand that the tagger knows only by a short code."""

from collections.abc import Sequence
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from rr_indexer.text.tokens import Indices

EXPANSION_UNIT = 64
"""The matrix that turns a code into a vector holds whole multiples of one part in so many."""


def hashes(keys: Sequence[str]) -> NDArray[np.uint32]:
    return np.array([crc32(key.encode("utf-8", "replace")) for key in keys], np.uint32)


def rare_rows(keys: Sequence[str], known: NDArray[np.uint32]) -> Indices:
    """`known` is sorted, and starts with 0, which is the row of any word that it lacks."""
    wanted = hashes(keys)
    rows = known.searchsorted(wanted, "right") - 1
    return np.where(known[rows] == wanted, rows, 0)
