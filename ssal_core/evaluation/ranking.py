"""VUS-PR: how well scores rank anomalous points, with credit for those that come close.

It is the measure of Paparrizos et al., "Volume Under the Surface" (2022), with the choices of the
TSB-AD benchmark: 250 thresholds at even ranks, and a tolerance taken from the series' period.
"""

import numpy as np
from scipy.signal import correlate

from ssal_core.data.ranges import joined, members
from ssal_core.data.series import runs

THRESHOLDS = 250
SHORTEST_PERIOD, LONGEST_PERIOD, LONGEST_TRIED, NO_PERIOD = 6, 303, 400, 125  # points
FIRST_POINTS = 20_000  # that the period is sought in


def tolerance(values: np.ndarray) -> int:
    """The lag at which the autocorrelation has its highest peak, if that is plausible."""
    first = values[:FIRST_POINTS]
    first = np.nan_to_num(first - np.nanmean(first))
    by_lag = correlate(first, first, method="fft")[len(first) - 1 :][: LONGEST_TRIED + 1]
    lags = np.arange(4, len(by_lag) - 1)
    peaks = lags[by_lag[lags] > np.maximum(by_lag[lags - 1], by_lag[lags + 1])]
    period = int(max(peaks, key=by_lag.__getitem__, default=0))
    return period if SHORTEST_PERIOD <= period <= LONGEST_PERIOD else NO_PERIOD


def vus_pr(scores: np.ndarray, anomalous: np.ndarray, widest: int) -> float:
    """The mean area under the precision–recall curve, over tolerances from 0 to `widest`."""
    ranks = np.linspace(0, len(scores) - 1, THRESHOLDS).astype(int)
    thresholds = np.sort(scores)[::-1][ranks]
    # The number of thresholds that lie above each score: from the next one on, it is flagged.
    steps = THRESHOLDS - thresholds[::-1].searchsorted(scores, "right")
    return float(np.mean([_area(steps, anomalous, width) for width in range(widest + 1)]))


def _area(steps: np.ndarray, anomalous: np.ndarray, width: int) -> float:
    def by_threshold(own_steps: np.ndarray, weights: np.ndarray | None = None) -> np.ndarray:
        return np.bincount(own_steps, weights, THRESHOLDS).cumsum()

    incidents, reach = runs(anomalous), width // 2
    zones = joined((incidents + np.array([-reach, reach])).clip(0, len(steps)), gap=-1)
    inside = members(*zones.T)
    credit = np.maximum(_nearness(incidents, width, len(steps))[inside], anomalous[inside])
    right = by_threshold(steps[inside], credit)
    nearly_right = right - by_threshold(steps[anomalous])
    zones_met = by_threshold(np.array([steps[start:stop].min() for start, stop in zones]))
    recall = np.minimum(right / (anomalous.sum() + nearly_right / 2), 1) * zones_met / len(zones)
    return float(np.diff(recall, prepend=0) @ (right / by_threshold(steps)))


def _nearness(incidents: np.ndarray, width: int, length: int) -> np.ndarray:
    """From 0 to 1 for each point: it falls off over half the `width` beside each incident."""
    distances = np.arange(1, width // 2 + 1)
    points = np.r_[incidents[:, :1] - distances, incidents[:, 1:] - 1 + distances]
    worth = np.broadcast_to(np.sqrt(1 - distances / max(width, 1)), points.shape)
    there = (points >= 0) & (points < length)
    return np.minimum(np.bincount(points[there], worth[there], length), 1)
