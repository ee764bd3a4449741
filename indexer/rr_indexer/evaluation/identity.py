"""How well entities match labelled ones: B-cubed (Bagga and Baldwin, 1998) and pairwise F1."""

from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from rr_mappings.documents import NAME_TYPES, Annotated


class Judged(NamedTuple):
    gold: str
    found: Hashable
    writing: str
    type: str


@dataclass(frozen=True, slots=True)
class Score:
    """In percent."""

    p: float
    r: float
    f1: float


def score_of(precision: float, recall: float) -> Score:
    f1 = 2 * precision * recall / (precision + recall) if precision + recall else 0
    return Score(round(100 * precision, 1), round(100 * recall, 1), round(100 * f1, 1))


def judge(gold: Sequence[Annotated], found: Sequence[Annotated]) -> list[Judged]:
    """The labelled names of the texts. One that was given no entity is an entity of its own."""
    return [
        Judged(right.entity, given.entity or object(), one.document.text[right.start : right.end], right.type)
        for one, other in zip(gold, found, strict=True)
        for right, given in zip(one.mentions, other.mentions, strict=True)
        if right.entity is not None and right.type in NAME_TYPES
    ]


def b_cubed(rows: Sequence[Judged]) -> Score:
    both = Counter((row.gold, row.found) for row in rows)
    gold, found = Counter(row.gold for row in rows), Counter(row.found for row in rows)
    precision = sum(n * n / found[entity] for (_, entity), n in both.items())
    recall = sum(n * n / gold[entity] for (entity, _), n in both.items())
    return score_of(precision / (len(rows) or 1), recall / (len(rows) or 1))


def _pairs(keys: Iterable[Hashable]) -> int:
    return sum(n * (n - 1) // 2 for n in Counter(keys).values())


def pairwise(rows: Sequence[Judged], written_differently: bool = False) -> Score:
    def count(keys: Sequence[Hashable]) -> int:
        alike = _pairs(zip(keys, (row.writing for row in rows), strict=True)) if written_differently else 0
        return _pairs(keys) - alike

    both = count([(row.gold, row.found) for row in rows])
    found, gold = count([row.found for row in rows]), count([row.gold for row in rows])
    return score_of(both / (found or 1), both / (gold or 1))


def scores(rows: Sequence[Judged]) -> dict[str, Score]:
    """The three measures over all names, then B-cubed for each type that there is."""
    by_type = {kind: [row for row in rows if row.type == kind] for kind in NAME_TYPES}
    overall = {"b3": b_cubed(rows), "pairwise": pairwise(rows), "different_writings": pairwise(rows, True)}
    return overall | {kind: b_cubed(own) for kind, own in by_type.items() if own}
