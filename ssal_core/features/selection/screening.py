"""Quick mode's shortlist: which features explain the mistakes that the chosen ones still make?"""

import numpy as np

BINS = 12
BELIEF_EDGES = (0.025, 0.2, 0.5, 0.8, 0.975)
PRIOR_ROWS = 5  # a cell of few rows is trusted little


def promise(features: np.ndarray, labels: np.ndarray, belief: np.ndarray) -> np.ndarray:
    """For each column, how much squared error it takes away from the out-of-fold `belief`.

    No classifier is fitted. Rows fall into cells by belief and by the value in the column, and each
    row's error is predicted from the other rows of its cell.
    """
    band = np.digitize(belief, BELIEF_EDGES)
    error = labels - belief
    error -= (np.bincount(band, error) / np.maximum(np.bincount(band), 1))[band]
    gains = []
    for column in features.T:
        # Half of the edges follow each class, or the rare anomalies would share one bin.
        levels = np.linspace(0, 1, BINS // 2 + 2)[1:-1]
        edges = np.unique([np.quantile(column[labels == label], levels) for label in (0, 1)])
        cell = band * (BINS + 1) + edges.searchsorted(column)
        others = np.bincount(cell, error)[cell] - error
        predicted = others / (np.bincount(cell)[cell] - 1 + PRIOR_ROWS)
        gains.append(np.sum(error**2 - (error - predicted) ** 2))
    return np.array(gains)
