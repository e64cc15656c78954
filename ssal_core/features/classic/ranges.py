"""Means, SDs and medians of many ranges `values[start:stop]` at once. An empty range gives 0."""

from collections.abc import Callable

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from scipy.ndimage import median_filter

BLOCK = 1 << 16  # values copied at a time: little memory, and it stays in the processor's cache


def over_short_ranges(
    statistic: Callable[[np.ndarray, np.ndarray], np.ndarray],
    values: np.ndarray,
    stops: np.ndarray,
    length: int,
) -> np.ndarray:
    """`statistic` of the last `length` values before each of the ascending `stops`."""
    length = max(min(length, len(values)), 1)
    ending_at = sliding_window_view(np.concatenate([np.zeros(length), values]), length)
    counts = np.minimum(stops, length)
    step = max(BLOCK // length, 1)
    blocks = (slice(first, first + step) for first in range(0, len(stops), step))
    return np.concatenate([statistic(ending_at[stops[block]], counts[block]) for block in blocks])


# A statistic gets rows of its own to overwrite. Only the last `counts` of each row are values.


def mean(rows: np.ndarray, counts: np.ndarray) -> np.ndarray:
    return rows.sum(axis=1) / np.maximum(counts, 1)


def sd(rows: np.ndarray, counts: np.ndarray) -> np.ndarray:
    rows -= rows[:, -1:].copy()  # so that a flat range gives exactly 0
    _pad(rows, counts, 0)
    return _sd(rows.sum(axis=1), np.einsum("ij,ij->i", rows, rows), counts)


def median(rows: np.ndarray, counts: np.ndarray) -> np.ndarray:
    _pad(rows, counts, np.inf)
    rows.sort(axis=1)
    each = np.arange(len(rows))
    return np.where(counts > 0, (rows[each, (counts - 1) // 2] + rows[each, counts // 2]) / 2, 0)


def _pad(rows: np.ndarray, counts: np.ndarray, filler: float) -> None:
    length = rows.shape[1]
    short = counts.searchsorted(length)
    rows[:short][np.arange(length) < length - counts[:short, None]] = filler


def _sd(sums: np.ndarray, squares: np.ndarray, counts: np.ndarray) -> np.ndarray:
    counts = np.maximum(counts, 1)
    return np.sqrt(np.maximum(squares / counts - (sums / counts) ** 2, 0))


def prefix_means(values: np.ndarray, stops: np.ndarray) -> np.ndarray:
    """The mean of `values[:stop]` for each stop above 0."""
    return values[0] + _prefix_sums(values - values[0], stops) / stops


def prefix_sds(values: np.ndarray, stops: np.ndarray) -> np.ndarray:
    shifted = values - values[0]
    return _sd(_prefix_sums(shifted, stops), _prefix_sums(shifted**2, stops), stops)


def _prefix_sums(values: np.ndarray, stops: np.ndarray) -> np.ndarray:
    return np.where(stops > 0, values.cumsum()[stops - 1], 0)


def prefix_medians(values: np.ndarray, stops: np.ndarray) -> np.ndarray:
    """The median of `values[:stop]` for each stop, in n log n steps.

    A running median as wide as the series slides in from a lead of alternating infinities, which
    cancel in pairs. At an even stop one is left over, and tips it to one of the two middle values.
    """
    width = len(values) | 1
    lead = np.full(width, np.inf)
    lead[::2] = -np.inf

    def middles(lead: np.ndarray) -> np.ndarray:
        running = median_filter(np.concatenate([lead, values]), width, origin=width // 2)
        return np.where(stops > 0, running[width - 1 + stops], 0)

    lower = middles(lead)
    return lower if (stops % 2).all() else (lower + middles(-lead)) / 2
