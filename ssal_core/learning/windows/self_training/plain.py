"""No self-training: the model learns from answers alone."""

import numpy as np

from ssal_core.learning.verdicts import UNKNOWN
from ssal_core.learning.windows.model import Model, TrainingRows
from ssal_core.learning.windows.state import LoopState, TrainingSet


def fit(training: TrainingSet, labels: np.ndarray, pseudo_weight: float = 1.0) -> Model:
    """Fit the lesson's classifier on the trainable windows that have a label."""
    pool, settings = training.pool, training.settings
    known = np.flatnonzero(training.trainable & (labels != UNKNOWN))
    weights = np.where(training.answered[known] == UNKNOWN, pseudo_weight, 1.0)
    rows = TrainingRows(pool.features[known], pool.suspicion[known], labels[known], weights)
    return Model(rows, settings.classifier, settings.seed)


def train(training: TrainingSet, previous: LoopState | None) -> LoopState:
    model = fit(training, training.answered)
    probability = model.probability(training.pool.features, training.pool.suspicion)
    return LoopState(training, model, probability, np.full_like(training.answered, UNKNOWN))
