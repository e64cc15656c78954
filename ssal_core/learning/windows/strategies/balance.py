"""The balance filter: steer the questions so that anomalies stay a set share of the labels."""

from collections.abc import Callable

import numpy as np

from ssal_core.learning.verdicts import ANOMALOUS, NORMAL, THRESHOLD
from ssal_core.learning.windows.state import LoopState, Pick
from ssal_core.learning.windows.strategies.ranking import most_useful

REASONS = {
    NORMAL: "The model needs more normal examples, and this window is among the likeliest.",
    ANOMALOUS: "The model needs more anomalies to learn from, and this is among the likeliest.",
}


def balanced(
    strategy: Callable[[LoopState, np.ndarray, np.random.Generator], Pick],
    state: LoopState,
    offered: np.ndarray,
    rng: np.random.Generator,
) -> Pick:
    """Let `strategy` choose among the windows predicted to be of the class that is short."""
    wanted = _scarce_class(state)
    if wanted is None:
        return strategy(state, offered, rng)
    probability = state.probability[offered]
    predicted = offered[(probability > THRESHOLD) == wanted]
    if len(predicted):
        return strategy(state, predicted, rng)
    likeliest = probability.max() if wanted == ANOMALOUS else probability.min()
    return Pick(most_useful(state, offered[probability == likeliest], rng), REASONS[wanted])


def _scarce_class(state: LoopState) -> int | None:
    settings = state.training.settings
    if not settings.balance:
        return None
    labels = state.labels[state.training.trainable & ~state.unlabelled]
    if len(labels) == 0:
        return None
    share = np.mean(labels == ANOMALOUS)
    if share < settings.balance_low:
        return ANOMALOUS
    return NORMAL if share > settings.balance_high else None
