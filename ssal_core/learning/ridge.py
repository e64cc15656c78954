"""The ridge regressions that both learners' Gaussian processes come down to."""

from collections.abc import Sequence

import numpy as np
from scipy.linalg import cho_factor, cho_solve
from scipy.special import expit


def ridge_logistic(
    basis: np.ndarray,
    offset: np.ndarray,
    labels: np.ndarray,
    weight: np.ndarray,
    damping: Sequence[float],
) -> np.ndarray:
    """Newton's method, since scikit-learn takes no offset. `damping` has a floor for each step."""
    slopes = np.zeros(basis.shape[1], basis.dtype)
    for least_curvature in damping:
        chance = expit(offset + basis @ slopes)
        curvature = weight * np.maximum(chance * (1 - chance), least_curvature)
        slopes += ridge_step(basis, curvature, basis.T @ (weight * (labels - chance)) - slopes)
    return slopes


def ridge_step(basis: np.ndarray, curvature: np.ndarray, gradient: np.ndarray) -> np.ndarray:
    scaled = basis * np.sqrt(curvature, dtype=basis.dtype)[:, None]
    return cho_solve(cho_factor(scaled.T @ scaled + np.eye(basis.shape[1])), gradient)
