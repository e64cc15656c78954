"""Pseudo-labels drawn afresh each round, so that a mistake is never locked in."""

import numpy as np

from ssal_core.learning.self_training import plain
from ssal_core.learning.state import UNKNOWN, Lesson, Round


def train(lesson: Lesson, previous: Round | None) -> Round:
    first = plain.train(lesson, None)
    sure = first.unlabelled & (np.abs(first.probability - 0.5) > 0.4)
    pseudo = np.where(sure, first.probability > 0.5, UNKNOWN).astype(np.int8)
    return Round(lesson, first.model, first.probability, pseudo)
