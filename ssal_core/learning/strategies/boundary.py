"""The default strategy: ask where normal turns into anomalous."""

import numpy as np

from ssal_core.learning.state import Pick, Round


def pick(state: Round, offered: np.ndarray, rng: np.random.Generator) -> Pick:
    margin = np.abs(state.probability[offered] - 0.5) + 0.02 * rng.random(len(offered))
    return Pick(int(offered[margin.argmin()]), "The model is least sure about this window.")
