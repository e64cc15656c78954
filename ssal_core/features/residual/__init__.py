"""The default features: how far each point lies from what its surroundings predict."""

from dataclasses import dataclass

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from scipy.ndimage import median_filter

WIDTHS = (7, 25, 97)
NAMES = tuple(f"from_median_{width}" for width in WIDTHS)


@dataclass(frozen=True, eq=False)
class Analysis:
    features: np.ndarray  # float32, windows × NAMES
    suspicion: np.ndarray  # float32 a window: the unsupervised score, comparable across series
    point_scores: np.ndarray  # float32 a point, never negative, comparable across variables


def analyse(values: np.ndarray, starts: np.ndarray, size: int) -> Analysis:
    """Describe the windows of one variable. `values` is finite and at least `size` long."""
    residuals = np.abs([values - median_filter(values, w, mode="mirror") for w in WIDTHS])
    scores = residuals / (np.quantile(residuals, 0.9, axis=1, keepdims=True) + 1e-12)
    tops = sliding_window_view(scores, size, axis=1)[:, starts].max(axis=2).T
    features = np.log1p(tops).astype(np.float32)
    return Analysis(features, features[:, 0], scores[0].astype(np.float32))
