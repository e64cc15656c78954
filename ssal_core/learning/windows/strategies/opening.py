"""The starting set, for a person: no hidden label says where the first anomalies are."""

import numpy as np

from ssal_core.learning.settings import Settings
from ssal_core.learning.verdicts import ANOMALOUS, NORMAL
from ssal_core.learning.windows.state import LoopState, Pick


def starting_counts(settings: Settings) -> tuple[int, int]:
    """How many normal and anomalous windows the starting set holds: at least one of each."""
    if settings.start_count == 0:
        return 0, 0
    anomalous = round(settings.start_count * settings.start_anomalous)
    anomalous = min(max(anomalous, 1), settings.start_count - 1)
    return settings.start_count - anomalous, anomalous


def pick(state: LoopState, offered: np.ndarray) -> Pick | None:
    """The most or least suspicious window while the starting set lacks that class."""
    training = state.training
    normal, anomalous = starting_counts(training.settings)
    if anomalous > np.count_nonzero(training.answered == ANOMALOUS):
        window = offered[training.pool.suspicion[offered].argmax()]
        return Pick(int(window), "The most suspicious window: the model needs to see an anomaly.")
    if normal > np.count_nonzero(training.answered == NORMAL):
        window = offered[training.pool.suspicion[offered].argmin()]
        return Pick(int(window), "The calmest window: the model needs to see what is normal.")
    return None
