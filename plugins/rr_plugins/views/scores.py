"""What the evaluations measure."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from rr_expansion.evaluation.scoring import Comparison
    from rr_indexer.evaluation.entities import EntityScore, Verdict
    from rr_indexer.evaluation.identity import Score
    from rr_indexer.evaluation.lexicon import Estimate


def identity_scores_json(by_model: "Mapping[str, Mapping[str, Score]]") -> dict[str, Any]:
    return {model: {name: asdict(score) for name, score in own.items()} for model, own in by_model.items()}


def _verdict_json(verdict: "Verdict", names: Mapping[str, str]) -> dict[str, Any]:
    return {
        "name": verdict.label.name,
        "type": verdict.label.type,
        "documents": verdict.documents,
        "entities": [{**holder._asdict(), "name": names.get(holder.id)} for holder in verdict.holders],
        "mixed_with": [label.name for label in verdict.mixed_with],
    }


def entity_scores_json(
    score: "EntityScore", faulty: "Mapping[str, Sequence[Verdict]]", names: Mapping[str, str]
) -> dict[str, Any]:
    """`names` has the name of each stored entity, by its id."""
    return {
        "right": score.right,
        "entities": len(score.entities),
        "non_names": len(score.non_names),
        **{fault: [_verdict_json(one, names) for one in verdicts] for fault, verdicts in faulty.items()},
        "absent": [label.name for label in score.absent],
    }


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
