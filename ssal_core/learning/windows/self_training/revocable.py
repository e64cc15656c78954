"""Pseudo-labels drawn afresh each round, so that a mistake is never locked in."""

import numpy as np

from ssal_core.learning.verdicts import ANOMALOUS, NORMAL, THRESHOLD, UNKNOWN
from ssal_core.learning.windows.correction import CALM
from ssal_core.learning.windows.self_training import plain
from ssal_core.learning.windows.state import LoopState, TrainingSet

SURE = 0.9  # the probability of its class from which a window is pseudo-labelled
CANDIDATES = 600
DRAWN = 60  # of each class, for fitting
WEIGHT = 0.1  # against 1 for an answer


def train(training: TrainingSet, previous: LoopState | None) -> LoopState:
    """Fit on the answers, pseudo-label a sample, and fit again on both."""
    pool = training.pool
    model = plain.fit(training, _with_pseudo_labels(training), WEIGHT)
    probability = model.probability(pool.features, pool.suspicion)
    sure = (probability >= SURE) | (probability <= 1 - SURE)
    sure &= training.trainable & (training.answered == UNKNOWN)
    return LoopState(
        training, model, probability, np.where(sure, probability > THRESHOLD, np.int8(UNKNOWN))
    )


def _with_pseudo_labels(training: TrainingSet) -> np.ndarray:
    """The answers, and some windows that their model is sure about and the prior agrees on."""
    pool = training.pool
    if (training.answered == UNKNOWN).all():
        return training.answered  # the prior has nothing to learn from its own opinion
    # The same candidates every round, so that only answers change the model.
    lively = np.flatnonzero(training.trainable & (pool.suspicion > CALM))
    rng = np.random.default_rng(training.settings.seed)
    ids = rng.choice(lively, min(CANDIDATES, len(lively)), replace=False)
    ids = ids[training.answered[ids] == UNKNOWN]
    suspicion = pool.suspicion[ids]
    belief = plain.fit(training, training.answered).probability(pool.features[ids], suspicion)
    labels = training.answered.copy()
    labels[ids[(belief <= 1 - SURE) & (suspicion < 0)][:DRAWN]] = NORMAL
    labels[ids[(belief >= SURE) & (suspicion > 0)][:DRAWN]] = ANOMALOUS
    return labels
