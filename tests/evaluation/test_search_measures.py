"""The expected values are those of ir_measures 0.4.3, which calls trec_eval."""

import pytest

from rr_expansion.evaluation.measures import MEASURES, ranking_of


@pytest.mark.parametrize(
    ("scores", "grades", "expected"),
    [
        ({"a": 3, "b": 2, "c": 1}, {"a": 1, "c": 2, "z": 1}, (0.555556, 0.638788, 0.666667)),
        ({"a": 1, "b": 1, "c": 1}, {"a": 1, "b": -1}, (0.333333, 0.5, 1)),
        ({"a": 1 + 1e-9, "b": 1}, {"a": 1}, (0.5, 0.63093, 1)),
        ({f"d{n}": 20 - n for n in range(12)}, {"d1": 3, "d10": 2, "d11": 1}, (0.310606, 0.39749, 1)),
        ({}, {"a": 1}, (0, 0, 0)),
    ],
    ids=["graded", "tie", "tie in single precision", "past rank 10", "nothing found"],
)
def test_the_measures_are_trec_evals(scores, grades, expected):
    measured = [MEASURES[name](ranking_of(scores), grades) for name in ("MAP", "nDCG@10", "Recall")]
    assert measured == pytest.approx(expected, abs=1e-6)
