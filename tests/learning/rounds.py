"""Small pools and rounds, made directly from numbers."""

from dataclasses import replace

import numpy as np

from ssal_core.data.answers import Answer
from ssal_core.features.extract import WindowPool
from ssal_core.features.windows import Windows
from ssal_core.learning.settings import PRESETS
from ssal_core.learning.verdicts import UNKNOWN
from ssal_core.learning.windows.loop import Loop
from ssal_core.learning.windows.state import LoopState, TrainingSet

SIZE = 4


def classic(**changes):
    return replace(PRESETS["classic"], window=SIZE, overlap=False, **changes)


def pool_of(features):
    """One series, "s", whose windows do not overlap. The first feature is the suspicion."""
    features = np.array(features, np.float32).reshape(len(features), -1)
    points = SIZE * len(features)
    names = tuple(f"f{column}" for column in range(features.shape[1]))
    windows = Windows.over([points], SIZE, overlap=False)
    return WindowPool(windows, names, features, features[:, 0], [np.ones((points, 1), np.float32)])


def loop_of(features, answers=(), **changes):
    return Loop(pool_of(features), ["s"], classic(**changes), answers=answers)


def answer(window, anomalous):
    return Answer("s", SIZE * window, SIZE * (window + 1), "anomalous" if anomalous else "normal")


def round_of(features, probability, answered=None, pseudo=None, **changes):
    """A round with the given probabilities. Labels are dictionaries by window."""

    def labels(given):
        return np.array([(given or {}).get(w, UNKNOWN) for w in range(len(features))], np.int8)

    trainable = np.ones(len(features), bool)
    training = TrainingSet(pool_of(features), classic(**changes), trainable, labels(answered))
    return LoopState(
        training, None, np.array(probability, np.float32), labels(pseudo), permanent=True
    )


def two_clouds(count=200, seed=0):
    """Features and true labels: a quarter anomalous, and some overlap. Window 0 is anomalous."""
    truth = np.arange(count) % 4 == 0
    return np.random.default_rng(seed).normal(size=(count, 3)) + 2 * truth[:, None], truth
