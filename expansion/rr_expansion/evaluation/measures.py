"""The measures of one ranking, as trec_eval defines them, so that figures compare with published ones."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from math import log2

import numpy as np

Grades = Mapping[str, int]
"""For one query, the grade of each judged document. A grade above 0 is relevant."""

_NDCG_DEPTH = 10


def ranking_of(scores: Mapping[str, float]) -> list[str]:
    """trec_eval compares scores in single precision, and puts the greater id first in a tie."""
    return sorted(scores, key=lambda id: (float(np.float32(scores[id])), id), reverse=True)


def average_precision(ranking: Sequence[str], grades: Grades) -> float:
    relevant = _relevant(grades)
    ranks = (rank for rank, id in enumerate(ranking, 1) if id in relevant)
    return _share(sum(found / rank for found, rank in enumerate(ranks, 1)), len(relevant))


def ndcg_at_10(ranking: Sequence[str], grades: Grades) -> float:
    best = sorted(grades.values(), reverse=True)[:_NDCG_DEPTH]
    return _share(_discounted(grades.get(id, 0) for id in ranking[:_NDCG_DEPTH]), _discounted(best))


def recall(ranking: Sequence[str], grades: Grades) -> float:
    relevant = _relevant(grades)
    return _share(len(relevant.intersection(ranking)), len(relevant))


MEASURES: Mapping[str, Callable[[Sequence[str], Grades], float]] = {
    "MAP": average_precision,
    "nDCG@10": ndcg_at_10,
    "Recall": recall,
}


def _relevant(grades: Grades) -> set[str]:
    return {id for id, grade in grades.items() if grade > 0}


def _discounted(grades: Iterable[int]) -> float:
    return sum(grade / log2(rank + 1) for rank, grade in enumerate(grades, 1) if grade > 0)


def _share(part: float, whole: float) -> float:
    return part / whole if whole else 0.0
