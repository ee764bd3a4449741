"""Logistic regression, for the weights that are learned from each archive."""

import numpy as np
from numpy.typing import NDArray

_STEPS = 12


def fitted(
    features: NDArray[np.float64], labels: NDArray[np.float64], prior: NDArray[np.float64], firmness: float
) -> NDArray[np.float64]:
    """Newton's method. With few examples, `firmness` keeps the weights near the prior ones."""
    weights = prior.copy()
    for _ in range(_STEPS):
        chances = 1 / (1 + np.exp(-np.clip(features @ weights, -30, 30)))
        slope = features.T @ (chances - labels) + firmness * (weights - prior)
        curve = (features.T * (chances * (1 - chances))) @ features + firmness * np.eye(len(prior))
        weights -= np.linalg.solve(curve, slope)
    return weights
