"""Classic self-training: a window that the model is sure about takes that label for good."""

import numpy as np

from ssal_core.learning.verdicts import ANOMALOUS, NORMAL, THRESHOLD, UNKNOWN
from ssal_core.learning.windows.self_training import plain
from ssal_core.learning.windows.state import LoopState, TrainingSet

ROUNDING = 1e-7  # in float32, 19 votes of 20 fall just short of 0.95


def train(training: TrainingSet, previous: LoopState | None, *, recursive: bool) -> LoopState:
    """Fit, and label what reaches the limit: once, or again and again until nothing does."""
    pool, answered = training.pool, training.answered
    labels = answered.copy()
    if previous is not None:
        labels = np.where(answered == UNKNOWN, previous.pseudo, answered)
    model = plain.fit(training, labels)
    remaining = np.flatnonzero(training.trainable & (labels == UNKNOWN) & _has_started(training))
    while len(remaining):
        belief = model.probability(pool.features[remaining], pool.suspicion[remaining])
        sure = (
            np.abs(belief.astype(float) - THRESHOLD)
            >= training.settings.limit - THRESHOLD - ROUNDING
        )
        labels[remaining[sure]] = belief[sure] > THRESHOLD
        if not (recursive and sure.any()):
            break
        model, remaining = plain.fit(training, labels), remaining[~sure]
    pseudo = np.where(answered == UNKNOWN, labels, UNKNOWN).astype(np.int8)
    probability = model.probability(pool.features, pool.suspicion)
    return LoopState(training, model, probability, pseudo, permanent=True)


def _has_started(training: TrainingSet) -> bool:
    """Whether the starting set is in. A model of one class would be sure about everything."""
    given = training.answered[training.trainable & (training.answered != UNKNOWN)]
    return NORMAL in given and ANOMALOUS in given and len(given) >= training.settings.start_count
