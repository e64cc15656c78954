"""Where in one series the hits, misses and false alarms are, as a granularity counts them."""

import numpy as np

from ssal_core.data.series import Series
from ssal_core.evaluation.tally import cells_at_fault


def outcomes(series: Series, flags: np.ndarray, granularity: str) -> dict[str, np.ndarray]:
    """A mask of points × variables for each outcome; with one column, unless by variable."""
    truth = series.truth
    assert truth is not None
    flagged = flags.reshape(len(series), -1) & truth.known[:, None]
    if granularity == "variable":
        wanted = cells_at_fault(truth, len(series.variables))
    else:
        flagged, wanted = flagged.any(axis=1, keepdims=True), truth.anomalous[:, None]
    if granularity == "series" and flagged.any() and wanted.any():
        return {"hit": flagged, "anomaly": wanted & ~flagged}  # any flag finds the series
    return {"hit": flagged & wanted, "miss": ~flagged & wanted, "false_alarm": flagged & ~wanted}
