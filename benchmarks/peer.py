"""The peer: scikit-activeml's uncertainty sampling on a 20-tree forest, plugged into our loop."""

import time
from dataclasses import replace

import numpy as np
from skactiveml.classifier import SklearnClassifier
from skactiveml.pool import UncertaintySampling
from sklearn.ensemble import RandomForestClassifier

from ssal_core.learning.self_training import SELF_TRAINING
from ssal_core.learning.settings import PRESETS
from ssal_core.learning.state import UNKNOWN, Lesson, Pick, Round
from ssal_core.learning.strategies import STRATEGIES

SETTINGS = replace(
    PRESETS["classic"], self_training="peer", strategy="peer", stop_rule="none", holdout=0.3
)
# Processor time spent scoring windows for our tables, which is no part of the peer's own step.
scoring_seconds = 0.0


def train(lesson: Lesson, previous: Round | None) -> Round:
    global scoring_seconds
    features, seed = lesson.pool.features, lesson.settings.seed
    forest = RandomForestClassifier(20, random_state=seed)
    model = SklearnClassifier(forest, classes=[0, 1], missing_label=UNKNOWN, random_state=seed)
    probability = np.zeros(len(features), np.float32)
    if (lesson.answered != UNKNOWN).any():
        model.fit(features[lesson.trainable], lesson.answered[lesson.trainable])
        began = time.process_time()
        probability[:] = model.predict_proba(features)[:, 1]
        scoring_seconds += time.process_time() - began
    return Round(lesson, model, probability, np.full_like(lesson.answered, UNKNOWN))


def pick(state: Round, offered: np.ndarray, rng: np.random.Generator) -> Pick:
    lesson = state.lesson
    sampler = UncertaintySampling(missing_label=UNKNOWN, random_state=int(rng.integers(2**31)))
    pool = np.flatnonzero(lesson.trainable)
    chosen = sampler.query(lesson.pool.features[pool], lesson.answered[pool], state.model, False)
    return Pick(int(pool[chosen[0]]), "The peer is least sure about this window.")


SELF_TRAINING["peer"], STRATEGIES["peer"] = train, pick
