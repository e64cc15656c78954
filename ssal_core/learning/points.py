"""From anomalous windows to the exact points and variables."""

import numpy as np


def flag_points(point_scores: np.ndarray, starts: np.ndarray, stops: np.ndarray) -> np.ndarray:
    """Flags (points × variables) within the given anomalous ranges, at least one in each."""
    flags = np.zeros(point_scores.shape, bool)
    for start, stop in zip(starts, stops, strict=True):
        scores = point_scores[start:stop]
        flags[start:stop] |= scores >= scores.max() / 2
    return flags
