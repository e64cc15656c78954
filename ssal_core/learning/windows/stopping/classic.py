"""The published stop rule: most windows are classified, and self-training has dried up."""

from collections.abc import Sequence

import numpy as np

from ssal_core.learning.verdicts import UNKNOWN
from ssal_core.learning.windows.state import LoopState, Retraining

QUIET_ANSWERS = 5


def check(state: LoopState, steps: Sequence[Retraining]) -> str | None:
    if not state.unlabelled.any():
        return "Every window has a label."
    classified = state.labels[state.training.trainable] != UNKNOWN
    # The starting set is given, not asked for, so it does not count as quiet rounds.
    quiet_since = max(
        [state.training.settings.start_count, *(s.answers for s in steps if s.classified)]
    )
    if np.mean(classified) > 0.5 and steps[-1].answers - quiet_since >= QUIET_ANSWERS:
        return (
            f"Over half of the windows have a label, and the last {QUIET_ANSWERS} answers "
            "let the model label no more."
        )
    return None
