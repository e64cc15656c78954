"""The default stop hint. It needs no ground truth."""

from collections.abc import Sequence

import numpy as np

from ssal_core.learning.state import Round, Step


def check(state: Round, steps: Sequence[Step]) -> str | None:
    unsure = state.unlabelled & (np.abs(state.probability - 0.5) < 0.1)
    if steps[-1].answers >= 50 and not unsure.any():
        return "The model is no longer unsure about any window."
    return None
