"""Each window's nearest candidate in feature space, without a matrix of all distances."""

import numpy as np
from scipy.spatial import KDTree


def nearest_other(features: np.ndarray, windows: np.ndarray, candidates: np.ndarray) -> np.ndarray:
    if len(candidates) == 1:
        return np.where(windows == candidates[0], -1, 0)
    _, near = KDTree(features[candidates]).query(features[windows], k=2)
    return np.where(candidates[near[:, 0]] == windows, near[:, 1], near[:, 0])
