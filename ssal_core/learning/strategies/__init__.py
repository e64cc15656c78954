"""Query strategies. Each is a plain function that picks one of the offered windows."""

from collections.abc import Callable

import numpy as np

from ssal_core.learning.state import Pick, Round
from ssal_core.learning.strategies import boundary

# Gets the round, the ids that may be asked (ascending, never empty) and a seeded generator.
Strategy = Callable[[Round, np.ndarray, np.random.Generator], Pick]

STRATEGIES: dict[str, Strategy] = {
    "boundary": boundary.pick,
}
