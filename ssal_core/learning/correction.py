"""The default classifier: the prior's log-odds, corrected near the labelled windows.

The correction is a Gaussian process. Far from every label it fades away, so that a few answers
about one odd series cannot spoil the verdict on the others.
"""

import numpy as np
from scipy.linalg import cholesky, solve_triangular
from scipy.special import expit

OVERALL = 0.5  # the variance of a shift that all windows share, in log-odds
BROAD, NARROW = 6.0, 4.0  # and of shifts shared by similar, and by nearly equal, windows
CALM = -5.0  # windows less suspicious than this keep the prior's verdict, which saves most work
ANCHORS = 200  # corrections centre on at most this many rows, so that their cost stays level
BATCH = 2048  # windows scored at once: enough to stay in the processor's cache


class Correction:
    def __init__(
        self, features: np.ndarray, suspicion: np.ndarray, labels: np.ndarray, weights: np.ndarray
    ) -> None:
        self._centre = features.mean(axis=0)
        self._scale = features.std(axis=0) + 0.05
        self._calm = min(CALM, suspicion[labels == 1].min(initial=0) - 1)
        rows, surprise = self._standardise(features), np.abs(labels - expit(suspicion))
        self._anchors = rows[np.argsort(-surprise * weights, kind="stable")[:ANCHORS]]
        # In the basis that the Cholesky factor gives, the process is a ridge logistic regression.
        own = self._covariance(self._anchors) + 0.01 * np.eye(len(self._anchors))
        whiten = solve_triangular(cholesky(own), np.eye(len(own)))
        slopes = _ridge_logistic(self._covariance(rows) @ whiten, suspicion, labels, weights)
        self._pulls = (whiten @ slopes).astype(np.float32)

    def log_odds(self, features: np.ndarray, suspicion: np.ndarray) -> np.ndarray:
        log_odds = suspicion.astype(np.float32)
        lively = np.flatnonzero(suspicion > self._calm)
        for first in range(0, len(lively), BATCH):
            batch = lively[first : first + BATCH]
            log_odds[batch] += self._covariance(self._standardise(features[batch])) @ self._pulls
        return log_odds

    def _standardise(self, features: np.ndarray) -> np.ndarray:
        scaled = ((features - self._centre) / self._scale).clip(-4, 4)
        return (scaled / features.shape[1] ** 0.5).astype(np.float32)

    def _covariance(self, points: np.ndarray) -> np.ndarray:
        rows = self._anchors
        half_squares = (points**2).sum(axis=1, keepdims=True) / 2 + (rows**2).sum(axis=1) / 2
        likeness = np.exp(points @ rows.T - half_squares)
        return OVERALL + BROAD * likeness + NARROW * ((likeness**2) ** 2)


def _ridge_logistic(
    basis: np.ndarray, offset: np.ndarray, labels: np.ndarray, weights: np.ndarray
) -> np.ndarray:
    """Newton's method, since scikit-learn takes no offset. Early steps are damped."""
    slopes, ridge = np.zeros(basis.shape[1]), np.eye(basis.shape[1])
    for least_curvature in (0.25, 0.15, 0.1, 0.05, 0.03, 0.03, 0.03):
        chance = expit(offset + basis @ slopes)
        curvature = weights * np.maximum(chance * (1 - chance), least_curvature)
        gradient = basis.T @ (weights * (labels - chance)) - slopes
        slopes += np.linalg.solve((basis.T * curvature) @ basis + ridge, gradient)
    return slopes
