"""Query strategies. Each is a plain function that picks one of the offered windows."""

from collections.abc import Callable
from functools import partial

import numpy as np

from ssal_core.learning.windows.state import LoopState, Pick
from ssal_core.learning.windows.strategies import boundary, combined, simple
from ssal_core.learning.windows.strategies.balance import balanced

# Gets the round, the ids that may be asked (ascending, never empty) and a seeded generator.
Strategy = Callable[[LoopState, np.ndarray, np.random.Generator], Pick]

STRATEGIES: dict[str, Strategy] = {
    "boundary": boundary.pick,
    "random": simple.random,
    "uncertainty": simple.uncertainty,
    "utility": simple.utility,
    "uncertainty-utility-1": partial(balanced, combined.uncertainty_first),
    "uncertainty-utility-2": partial(balanced, combined.weighed_equally),
}
