"""What the classic strategies rank windows by."""

import numpy as np

from ssal_core.learning.windows.state import LoopState
from ssal_core.learning.windows.strategies.nearest import nearest_other


def margins(state: LoopState, windows: np.ndarray) -> np.ndarray:
    """|p(normal) − p(anomalous)|, rounded so that 9 votes of 20 tie with 11."""
    return np.abs(2 * state.probability[windows].astype(float) - 1).round(6)


def utilities(state: LoopState, candidates: np.ndarray) -> np.ndarray:
    """For each candidate, the number of other unlabelled windows whose nearest candidate it is."""
    nearest = nearest_other(
        state.training.pool.features, np.flatnonzero(state.unlabelled), candidates
    )
    return np.bincount(nearest[nearest >= 0], minlength=len(candidates))


def highest(windows: np.ndarray, scores: np.ndarray, rng: np.random.Generator) -> int:
    """The window with the top score. A tie is drawn by lot, so that no series is favoured."""
    return int(rng.choice(windows[scores == scores.max()]))


def most_useful(state: LoopState, candidates: np.ndarray, rng: np.random.Generator) -> int:
    return highest(candidates, utilities(state, candidates), rng)
