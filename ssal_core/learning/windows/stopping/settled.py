"""The default stop hint. It needs no ground truth, and no memory of earlier rounds."""

from collections.abc import Sequence

import numpy as np

from ssal_core.learning.windows.state import LoopState, Retraining

FEWEST_ANSWERS = 30  # before that, the model may be sure only because nobody has corrected it
SURE = 0.85
DOUBT = 0.07  # doubtful windows for each flagged one: settling so few can hardly move F1
PATIENCE = 150  # answers. Doubt that outlasts them is mostly noise, so more of it is accepted


def check(state: LoopState, steps: Sequence[Retraining]) -> str | None:
    answers = steps[-1].answers
    if answers < FEWEST_ANSWERS:
        return None
    unsure = (state.probability < SURE) & (state.probability > 1 - SURE)
    doubtful = np.count_nonzero(unsure & state.unlabelled)
    flagged = np.count_nonzero(state.flags & state.training.trainable)
    if doubtful > DOUBT * max(1, answers / PATIENCE) * flagged:
        return None
    if doubtful == 0:
        return "The model is no longer in doubt about any window."
    return (
        f"The model finds {flagged:,} anomalous windows and is in doubt about only {doubtful:,}, "
        "so more answers would change little."
    )
