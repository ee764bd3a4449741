"""Fits a two-way maximum-entropy model, which is logistic regression."""

from collections import Counter
from collections.abc import Iterable, Sequence

from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression


def fit(
    cases: Iterable[tuple[Sequence[str], bool]], least_count: int, least_weight: float, caution: float = 1
) -> dict[str, float]:
    """A weight for each feature; the answer is yes if those of a case sum to more than nought."""
    rows, answers = zip(*cases, strict=True)
    counts = Counter(feature for row in rows for feature in row)
    columns = DictVectorizer()
    table = columns.fit_transform(
        {feature: 1 for feature in row if counts[feature] >= least_count} for row in rows
    )
    weights = (
        LogisticRegression(C=1 / caution, fit_intercept=False, max_iter=500)
        .fit(table, answers)
        .coef_[0]
        .tolist()
    )
    named = zip(columns.feature_names_, weights, strict=True)
    return {feature: round(weight, 2) for feature, weight in named if abs(weight) >= least_weight}
