"""The words and years of a set of documents, and how much they say for one entity against another."""

import math
from collections import Counter
from collections.abc import Container, Iterable, Mapping, Sequence
from itertools import chain, repeat
from operator import mul
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from rr_indexer.identity.document.reading import Reading, Use
from rr_indexer.identity.parsing import word_lists

_TERMS = 80
_READ = 200
"""A context is made from at most this many documents."""
_NOTHING_SHARED = 0.01
ENOUGH_TERMS = 24
"""A text with fewer telling words is too short for their absence to mean much."""

Seen = tuple[Reading, Use]


def terms_of(reading: Reading, use: Use) -> Iterable[str]:
    """Each once, in an order that is the same in every run."""
    return dict.fromkeys([*reading.topic, *use.near.split()]) if use.near else reading.topic


def weights_of(terms: Iterable[str]) -> Iterable[float]:
    return map(word_lists.frequencies().words.get, terms, repeat(word_lists.RARE_WORD))


class Context:
    """Terms stay packed until they are compared, since most senses never are."""

    __slots__ = ("_vector", "counts", "documents", "terms", "years")

    def __init__(
        self, documents: int, terms: str, counts: Sequence[int], years: Sequence[Sequence[int]]
    ) -> None:
        self.documents, self.terms, self.years = documents, terms, years
        self.counts = counts
        """Of the first terms. The others are in one document each."""
        self._vector: dict[str, float] | None = None

    @classmethod
    def of(cls, seen: Sequence[Seen], own_words: Container[str]) -> Self:
        if len(seen) == 1:
            reading, use = seen[0]
            once = [term for term in terms_of(reading, use) if term not in own_words]
            return cls(1, " ".join(once), (), [(reading.year, 1)] if reading.year else ())
        counts = Counter(chain.from_iterable([terms_of(*each) for each in seen[:_READ]]))
        rated = dict(zip(counts, map(mul, counts.values(), weights_of(counts)), strict=True))
        ranked = sorted(rated, key=rated.__getitem__, reverse=True)
        best = [term for term in ranked[: _TERMS + 4] if term not in own_words][:_TERMS]
        best.sort(key=counts.__getitem__, reverse=True)
        years = Counter(reading.year for reading, _ in seen if reading.year)
        repeated = [counts[term] for term in best if counts[term] > 1]
        return cls(len(seen), " ".join(best), repeated, sorted(years.items()))

    @property
    def vector(self) -> Mapping[str, float]:
        """Of length one."""
        if self._vector is None:
            terms = self.terms.split()
            weights = list(weights_of(terms))
            weights[: len(self.counts)] = map(mul, weights, self.counts)
            length = math.hypot(*weights)
            self._vector = {term: weight / length for term, weight in zip(terms, weights, strict=True)}
        return self._vector

    def likeness(self, other: "Context") -> float:
        one, two = self.vector, other.vector
        return math.fsum([one[term] * two[term] for term in one.keys() & two.keys()])

    def share_near(self, year: int) -> float:
        """Of its dated documents, the share within a year of this one."""
        near = sum(count for when, count in self.years if abs(when - year) <= 1)
        return near / sum(count for _, count in self.years) if self.years else 1.0

    def timeliness(self, other: "Context") -> float:
        """From 0 to 1: how near in time the documents of the smaller are to those of the larger."""
        if not self.years or not other.years:
            return 1.0
        small, large = (self, other) if self.documents <= other.documents else (other, self)
        near = [count * math.sqrt(large.share_near(year)) for year, count in small.years]
        return sum(near) / sum(count for _, count in small.years)


def features(likeness: float, documents: int, timeliness: float) -> tuple[float, ...]:
    shared, size = math.log(likeness + _NOTHING_SHARED), math.log(min(documents, _READ))
    return 1.0, shared, size, shared * size, timeliness - 1


class ContextOdds(NamedTuple):
    """How much likelier a context is for the same entity than for a namesake, as a logarithm.

    The weights are those of `features`, and are learned from each archive.
    """

    weights: Sequence[float]

    def __call__(self, one: Context, other: Context) -> float:
        found = features(one.likeness(other), max(one.documents, other.documents), one.timeliness(other))
        *words, time = (weight * value for weight, value in zip(self.weights, found, strict=True))
        odds, terms = sum(words), min(len(one.vector), len(other.vector))
        return time + (odds if odds > 0 else odds * min(1, terms / ENOUGH_TERMS))

    def of_many(
        self, likeness: NDArray[np.float64], documents: NDArray[np.float64], terms: NDArray[np.float64]
    ) -> NDArray[np.float64]:
        """The same for arrays, and without time."""
        shared, size = np.log(likeness + _NOTHING_SHARED), np.log(np.minimum(documents, _READ))
        bias, by_shared, by_size, by_both, _ = self.weights
        odds = bias + by_shared * shared + by_size * size + by_both * shared * size
        return np.where(odds > 0, odds, odds * np.minimum(1, terms / ENOUGH_TERMS))
