"""The classic strategies that go by one thing."""

import numpy as np

from ssal_core.learning.windows.state import LoopState, Pick
from ssal_core.learning.windows.strategies.ranking import highest, margins, most_useful


def random(state: LoopState, offered: np.ndarray, rng: np.random.Generator) -> Pick:
    return Pick(int(rng.choice(offered)), "This window was picked at random.")


def uncertainty(state: LoopState, offered: np.ndarray, rng: np.random.Generator) -> Pick:
    window = highest(offered, -margins(state, offered), rng)
    return Pick(window, "No other window leaves the model more in doubt than this one.")


def utility(state: LoopState, offered: np.ndarray, rng: np.random.Generator) -> Pick:
    window = most_useful(state, offered, rng)
    return Pick(window, "This window is the closest match for the most unlabelled windows.")
