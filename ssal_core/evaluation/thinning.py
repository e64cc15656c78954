"""Few enough points to draw, with every spike still among them."""

import numpy as np


def thin(column: np.ndarray, start: int, stop: int, most: int) -> np.ndarray:
    """About `most` rows of the range: the lowest and highest of each bucket, and both ends."""
    if stop - start <= most:
        return np.arange(start, stop)
    size = -(-2 * (stop - start) // most)
    buckets = np.pad(column[start:stop], (0, (start - stop) % size), "edge").reshape(-1, size)
    gaps = np.isnan(buckets)
    low, high = np.where(gaps, np.inf, buckets), np.where(gaps, -np.inf, buckets)
    firsts = np.arange(start, stop, size)
    return np.unique([start, stop - 1, *(firsts + low.argmin(1)), *(firsts + high.argmax(1))])
