"""The classic strategies that weigh uncertainty against utility."""

import numpy as np

from ssal_core.learning.windows.state import LoopState, Pick
from ssal_core.learning.windows.strategies.ranking import highest, margins, most_useful, utilities

UNCERTAIN_SHARE = 0.2


def uncertainty_first(state: LoopState, offered: np.ndarray, rng: np.random.Generator) -> Pick:
    margin = margins(state, offered)
    window = most_useful(state, offered[margin == margin.min()], rng)
    return Pick(window, "Of the windows that the model doubts most, this one is the most typical.")


def weighed_equally(state: LoopState, offered: np.ndarray, rng: np.random.Generator) -> Pick:
    margin = margins(state, offered)
    uncertain = margin <= np.quantile(margin, UNCERTAIN_SHARE, method="inverted_cdf")
    candidates = offered[uncertain]
    share = utilities(state, candidates) / max(np.count_nonzero(state.unlabelled), 1)
    cost = 0.5 * margin[uncertain] + 0.5 * (1 - share)
    window = highest(candidates, -cost, rng)
    return Pick(window, "This window best combines doubt in the model with likeness to others.")
