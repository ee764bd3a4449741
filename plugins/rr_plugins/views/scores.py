"""What the evaluations measure."""

from collections.abc import Mapping
from dataclasses import asdict
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from rr_expansion.evaluation.scoring import Comparison
    from rr_indexer.evaluation.identity import Score
    from rr_indexer.evaluation.lexicon import Estimate


def identity_scores_json(by_model: "Mapping[str, Mapping[str, Score]]") -> dict[str, Any]:
    return {model: {name: asdict(score) for name, score in own.items()} for model, own in by_model.items()}


def lexicon_scores_json(counts: Mapping[str, int], scores: "Mapping[str, Estimate]") -> dict[str, Any]:
    values = {name: round(score.value, 1) for name, score in scores.items()}
    intervals = {name: [round(score.low, 1), round(score.high, 1)] for name, score in scores.items()}
    return {**counts, **values, "intervals": intervals}


def search_scores_json(
    comparisons: "Mapping[str, Comparison]", precisions: Mapping[str, tuple[float, float]]
) -> dict[str, Any]:
    """`precisions` has each query's average precision, plain and expanded."""
    by_query = [
        {"id": id, "plain": plain, "expanded": expanded} for id, (plain, expanded) in precisions.items()
    ]
    measures = {measure: asdict(comparison) for measure, comparison in comparisons.items()}
    return {"queries": len(precisions), "measures": measures, "average_precision": by_query}
