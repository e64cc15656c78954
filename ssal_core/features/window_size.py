"""A window size that suits the data's own rhythm."""

from collections.abc import Sequence
from statistics import median_low

import numpy as np

from ssal_core.features.residual.season import find_period
from ssal_core.features.spec import FeatureSpec
from ssal_core.features.tracks import bridge_gaps

SMALLEST, LARGEST = 12, 72  # fewer points show no shape, and more hide where the anomaly is


def suggest_window(values: Sequence[np.ndarray]) -> tuple[int, int]:
    """The usual period (0 if none), and a window of whole periods or of an even part of one."""
    sample = values[:: len(values) // 30 + 1]
    period = median_low(find_period(bridge_gaps(each[:, 0])) for each in sample)
    if period == 0:
        return 0, FeatureSpec.window
    if period <= LARGEST:
        return period, period * -(-SMALLEST // period)
    parts = next((n for n in (2, 4, 12, 24) if period / n <= LARGEST), period / LARGEST)
    return period, round(period / parts)
