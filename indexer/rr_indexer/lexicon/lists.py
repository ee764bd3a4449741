"""Cuts scored pairs down to a short list for each term."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from rr_indexer.lexicon.arrays import Flags, Floats, Ints, place_in_run, rows_of


@dataclass(frozen=True, slots=True)
class Lists:
    """Parallel arrays, in order of term, of the associate's kind, and of falling score."""

    term: Ints
    associate: Ints
    score: Floats
    count: Ints
    overlap: Floats

    def cross_referenced(self) -> "Lists":
        """Only the associates that list the term in return."""
        return self._where(np.isin(self.term << 16 | self.associate, self.associate << 16 | self.term))

    def agreeing_with(self, other: "Lists") -> "Lists":
        return self._where(np.isin(self.term << 16 | self.associate, other.term << 16 | other.associate))

    def _where(self, kept: Flags) -> "Lists":
        return Lists(
            self.term[kept], self.associate[kept], self.score[kept], self.count[kept], self.overlap[kept]
        )


def best_lists(table: csr_array, scores: Floats, overlaps: Floats, kinds: Ints, lengths: Ints) -> Lists:
    """The best cells with a positive score: `lengths[term, kind]` of them for each term and kind."""
    cells = np.flatnonzero(scores > 0)
    term, kind = rows_of(table)[cells].astype(np.int64), kinds[table.indices[cells]]
    group = term << 2 | kind
    # The bits of a positive float sort as the float does, so one sort orders by group and then by score.
    order = np.argsort(group << 32 | ~scores[cells].astype(np.float32).view(np.uint32), kind="stable")
    order = order[place_in_run(group[order]) < lengths[term[order], kind[order]]]
    cells = cells[order]
    return Lists(
        term[order], table.indices[cells].astype(np.int64), scores[cells], table.data[cells], overlaps[cells]
    )
