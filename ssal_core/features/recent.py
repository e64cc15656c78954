"""How much of a series' past it takes to judge its newest rows."""

import numpy as np

from ssal_core.data.series import Series

FEWEST, MOST = 2000, 30_000  # rows
CONTEXT = np.timedelta64(36, "D")  # enough to hold the same working day of the month before


def context_rows(series: Series) -> int:
    if not series.dated:
        return FEWEST
    recent = len(series) - series.times.searchsorted(series.times[-1] - CONTEXT, "right")
    return int(np.clip(recent, FEWEST, MOST))
