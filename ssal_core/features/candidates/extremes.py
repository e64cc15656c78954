"""Readings that lie far beyond all the others. No model is needed to see those."""

import numpy as np

from ssal_core.data.series import runs
from ssal_core.features.residual.robust import quantile

FAR = 1.9  # times as far from the median as every other reading
OFF_SEASON = 3  # the same for departures from the season, which are less sure
TOWERING = 10  # the same, from which all the others would look alike beside them
FURTHEST = 100  # no more counts
MOST_FAR, MOST_TOWERING = 0.15, 0.03  # as shares of the readings
MOST_PLACES = 3  # what happens more often may be a routine, which is for the network to judge


def blatancy(values: np.ndarray, far: float = FAR) -> np.ndarray:
    """For each reading, the least log-odds that it is anomalous; −∞ for all but the far-off."""
    least = np.full(len(values), -np.inf, np.float32)
    for beyond, times in _gaps(values, MOST_FAR, far):
        places = runs(beyond)
        if len(places) <= MOST_PLACES:
            for start, stop in places:  # surer the further off it is, and the longer it stays
                own = 2 * np.log(times) + np.log(min(stop - start, FURTHEST))
                least[start:stop] = np.maximum(least[start:stop], own)
    return least


def towering(values: np.ndarray) -> np.ndarray:
    """The few readings, such as −9999, that would hide the other incidents of their series."""
    gaps = _gaps(values, MOST_TOWERING, TOWERING)
    varied = [beyond for beyond, _ in gaps if np.ptp(values[~beyond]) > 0]
    return varied[0] if varied else np.zeros(len(values), bool)


def _gaps(values: np.ndarray, share: float, least: float) -> list[tuple[np.ndarray, float]]:
    """From the outermost gap inwards: the readings beyond it, and how many times as far out."""
    if len(values) < 4:
        return []
    sizes = np.abs(values - quantile(values, 0.5))
    count = int(share * len(sizes)) + 2
    largest = np.sort(np.partition(sizes, -count)[-count:])[::-1]
    outer, inner = largest[:-1], largest[1:]
    return [
        (sizes > inner[gap], outer[gap] / max(inner[gap], outer[gap] / FURTHEST))
        for gap in np.flatnonzero(outer > least * inner)
    ]
