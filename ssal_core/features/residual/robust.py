"""Centres and scales that anomalies cannot drag along."""

import numpy as np
from scipy.ndimage import median_filter

TINY = 1e-6  # the smallest scale, on values that `standardise` has put within ±1


def standardise(values: np.ndarray) -> np.ndarray:
    """Centre on the median and shrink to ±1, so that the unit of measurement does not matter."""
    shrunk = values / (np.abs(values).max() or 1.0)
    centred = shrunk - quantile(shrunk, 0.5)
    return centred / max(np.abs(centred).max(), 1e-9)


def quantile(values: np.ndarray, share: float) -> np.ndarray:
    """The nearest-rank quantile along the last axis: far cheaper to call than NumPy's."""
    rank = round(share * (values.shape[-1] - 1))
    return np.partition(values, rank, axis=-1)[..., rank]


def typical_size(sizes: np.ndarray) -> float:
    """A standard deviation, from absolute residuals. The mean steps in where most are zero."""
    return max(float(quantile(sizes, 0.7)), 0.1 * float(sizes.mean()), TINY)


def rolling_median(values: np.ndarray, width: int) -> np.ndarray:
    """The median of the `width` points around each one, mirrored at the ends."""
    return median_filter(values, min(width, len(values) - 1) | 1, mode="mirror")
