"""The default classifier: the prior's log-odds, corrected near the labelled windows.

The correction is a Gaussian process. Far from every label it fades away, so that a few answers
about one odd series cannot spoil the verdict on the others.
"""

import numpy as np
from scipy.linalg import cholesky, solve_triangular
from scipy.special import expit

from ssal_core.learning.ridge import ridge_logistic

OVERALL = 0.2  # the variance of a shift that all windows share, in log-odds
BROAD, NARROW = 4.0, 6.0  # and of shifts shared by similar, and by nearly equal, windows
REACH = 5.0  # the difference in suspicion that counts like a typical difference in all features
CALM = -4.0  # windows less suspicious than this keep the prior's verdict, which saves most work
ANCHORS = 200  # corrections centre on at most this many rows, so that their cost stays level
DAMPING = (0.25, 0.15, 0.1, 0.05, 0.03, 0.03, 0.03)
BATCH = 2048  # windows scored at once: enough to stay in the processor's cache


class Correction:
    def __init__(
        self, features: np.ndarray, suspicion: np.ndarray, labels: np.ndarray, weights: np.ndarray
    ) -> None:
        self._centre = features.mean(axis=0, dtype=np.float64).astype(np.float32)
        spread = features.std(axis=0, dtype=np.float64) * features.shape[1] ** 0.5
        # A feature that is the same in every row says nothing about likeness.
        self._scale = np.where(spread > 0, spread, np.inf).astype(np.float32)
        self._calm = min(CALM, suspicion[labels == 1].min(initial=0) - 1)
        rows, surprise = self._place(features, suspicion), np.abs(labels - expit(suspicion))
        answers = np.flatnonzero(weights == weights.max())
        self._anchors = rows[answers[np.argsort(-surprise[answers], kind="stable")[:ANCHORS]]]
        # In the basis that the Cholesky factor gives, the process is a ridge logistic regression.
        own = self._covariance(self._anchors) + 0.01 * np.eye(len(self._anchors))
        whiten = solve_triangular(cholesky(own), np.eye(len(own)))
        slopes = ridge_logistic(
            self._covariance(rows) @ whiten, suspicion, labels, weights, DAMPING
        )
        self._pulls = (whiten @ slopes).astype(np.float32)

    def log_odds(self, features: np.ndarray, suspicion: np.ndarray) -> np.ndarray:
        log_odds = suspicion.astype(np.float32)
        lively = np.flatnonzero(suspicion > self._calm)
        for first in range(0, len(lively), BATCH):
            batch = lively[first : first + BATCH]
            points = self._place(features[batch], suspicion[batch])
            log_odds[batch] += self._covariance(points) @ self._pulls
        return log_odds

    def _place(self, features: np.ndarray, suspicion: np.ndarray) -> np.ndarray:
        scaled = np.subtract(features, self._centre, dtype=np.float32)
        scaled /= self._scale
        limit = 4 / features.shape[1] ** 0.5  # one wild feature must not hide all likeness
        return np.column_stack([scaled.clip(-limit, limit), suspicion.clip(-20, 20) / REACH])

    def _covariance(self, points: np.ndarray) -> np.ndarray:
        """Two Gaussian bells around each anchor, the narrow one half as wide as the broad."""
        likeness = points @ self._anchors.T
        likeness -= np.vecdot(points, points)[:, None] / 2
        likeness -= np.vecdot(self._anchors, self._anchors) / 2
        np.exp(likeness, out=likeness)
        return OVERALL + likeness * (BROAD + NARROW * likeness * likeness * likeness)
