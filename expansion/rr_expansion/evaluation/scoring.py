"""Scores rankings against judgements, and compares two systems."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean

from scipy.stats import ttest_rel

from rr_expansion.evaluation.measures import MEASURES, ranking_of
from rr_expansion.evaluation.runs import numbered_lines, trec_id
from rr_mappings.errors import UsageError
from rr_mappings.store import Hit

Judgements = dict[str, dict[str, int]]
"""For each query's id, the grade of each document's. A grade above 0 is relevant."""

_SAME = 1e-9


@dataclass(frozen=True, slots=True)
class Comparison:
    plain: float
    expanded: float
    helped: int
    hurt: int
    p_value: float | None
    """Of a two-sided paired t-test. None if every query changed by the same amount."""


def read_judgements(file: Path) -> Judgements:
    judgements: Judgements = {}
    for number, line in numbered_lines(file):
        try:
            query, _, document, grade = line.split()
            judgements.setdefault(query, {})[trec_id(document)] = int(grade)
        except ValueError:
            raise UsageError(
                f"{file}, line {number}: Write a query's id, 0, a document's id and a whole-number grade."
            ) from None
    return judgements


def scores_of(
    rankings: Iterable[tuple[str, Sequence[Hit]]], judgements: Judgements
) -> dict[str, dict[str, float]]:
    """For each measure, the score of each query. One that found nothing scores 0."""
    run = {id: ranking_of({trec_id(hit.id): hit.score for hit in hits}) for id, hits in rankings}
    return {
        name: {id: measure(ranking, judgements[id]) for id, ranking in run.items()}
        for name, measure in MEASURES.items()
    }


def compare(plain: Mapping[str, float], expanded: Mapping[str, float]) -> Comparison:
    before, after = list(plain.values()), [expanded[id] for id in plain]
    gains = [new - old for old, new in zip(before, after, strict=True)]
    p_value = float(ttest_rel(after, before).pvalue) if max(gains) - min(gains) > _SAME else None
    helped, hurt = sum(gain > _SAME for gain in gains), sum(gain < -_SAME for gain in gains)
    return Comparison(fmean(before), fmean(after), helped, hurt, p_value)
