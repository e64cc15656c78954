"""Pseudo-labels drawn afresh each round, so that a mistake is never locked in."""

import numpy as np

from ssal_core.learning.self_training import plain
from ssal_core.learning.state import ANOMALOUS, NORMAL, UNKNOWN, Lesson, Round


def train(lesson: Lesson, previous: Round | None) -> Round:
    pool = lesson.pool
    unlabelled = lesson.trainable & (lesson.answered == UNKNOWN)
    rng = np.random.default_rng(lesson.settings.seed)
    labels = lesson.answered.copy()
    for label, sure, count in (
        (NORMAL, pool.suspicion < -2, 300),
        (ANOMALOUS, pool.suspicion > 2, 100),
    ):
        labels[rng.permutation(np.flatnonzero(sure & unlabelled))[:count]] = label
    model = plain.fit(lesson, labels, np.where(unlabelled, 0.1, 1.0))
    probability = model.probability(pool.features, pool.suspicion)
    sure = unlabelled & (np.abs(probability - 0.5) > 0.4)
    return Round(
        lesson, model, probability, np.where(sure, probability > 0.5, UNKNOWN).astype(np.int8)
    )
