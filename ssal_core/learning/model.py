"""A model is its training rows: fitting the same rows again gives the same probabilities."""

from dataclasses import dataclass

import numpy as np
from scipy.special import expit


@dataclass(frozen=True, eq=False)
class TrainingRows:
    features: np.ndarray
    suspicion: np.ndarray
    labels: np.ndarray  # 1 is anomalous
    weights: np.ndarray  # an answer weighs 1


class Model:
    def __init__(self, rows: TrainingRows, classifier: str, seed: int) -> None:
        from sklearn.ensemble import ExtraTreesClassifier

        self.rows = rows
        self._fitted = None
        if len(np.unique(rows.labels)) == 2:
            forest = ExtraTreesClassifier(30, random_state=seed)
            self._fitted = forest.fit(rows.features, rows.labels, rows.weights)

    def probability(self, features: np.ndarray, suspicion: np.ndarray) -> np.ndarray:
        """Each window's probability of being anomalous; by suspicion until both classes are met."""
        if self._fitted is None:
            return expit(suspicion).astype(np.float32)
        return self._fitted.predict_proba(features)[:, 1].astype(np.float32)
