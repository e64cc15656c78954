"""A model is its training rows: fitting the same rows again gives the same probabilities."""

from dataclasses import dataclass

import numpy as np
from scipy.special import expit
lazy from sklearn.utils.validation import has_fit_parameter

from ssal_core.learning.windows.classifiers import CLASSIFIERS
from ssal_core.learning.windows.correction import Correction


@dataclass(frozen=True, eq=False)
class TrainingRows:
    features: np.ndarray
    suspicion: np.ndarray
    labels: np.ndarray  # 1 is anomalous
    weights: np.ndarray  # an answer weighs 1


class Model:
    def __init__(self, rows: TrainingRows, classifier: str, seed: int) -> None:
        self.rows = rows
        self._correction = self._estimator = None
        if classifier == "default":
            if len(rows.labels):
                self._correction = Correction(
                    rows.features, rows.suspicion, rows.labels, rows.weights
                )
        elif len(np.unique(rows.labels)) == 2:
            estimator = CLASSIFIERS[classifier](seed)
            weighs = has_fit_parameter(estimator, "sample_weight") and (rows.weights != 1).any()
            weights = {"sample_weight": rows.weights} if weighs else {}
            self._estimator = estimator.fit(rows.features, rows.labels, **weights)

    def probability(self, features: np.ndarray, suspicion: np.ndarray) -> np.ndarray:
        """Each window's probability of being anomalous; the prior's while rows are too few."""
        if self._estimator is not None and len(features):
            return self._estimator.predict_proba(features)[:, 1].astype(np.float32)
        if self._correction is not None:
            return expit(self._correction.log_odds(features, suspicion))
        return expit(suspicion, dtype=np.float32)
