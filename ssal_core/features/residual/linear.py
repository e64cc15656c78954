"""Predict each point from its neighbours on both sides."""

import numpy as np

from ssal_core.features.residual.robust import typical_size

FITTED_POINTS = 3000


def linear_residual(values: np.ndarray, cleaned: np.ndarray, period: int) -> np.ndarray:
    """`cleaned` has its outliers replaced, so that they do not smear over their neighbours."""
    points = len(values)
    lags = sorted({1, 2, 3, 4, 5, 6, period // 2, period} - {0})
    reach = lags[-1]
    if points < 10 * len(lags):
        return values - cleaned
    for _ in range(2):
        padded = np.pad(cleaned, reach, mode="reflect")
        if period > 6:
            padded[:reach] = cleaned[:reach] + cleaned[:3].mean() - cleaned[reach:][:3].mean()
            padded[-reach:] = cleaned[-reach:] + cleaned[-3:].mean() - cleaned[:-reach][-3:].mean()
        pairs = np.array(
            [padded[reach - k :][:points] + padded[reach + k :][:points] for k in lags]
        )
        step = 1 + points // FITTED_POINTS
        sample = pairs[:, ::step]
        gram = sample @ sample.T + 1e-9 * np.eye(len(lags))
        predicted = np.linalg.solve(gram, sample @ cleaned[::step]) @ pairs
        residual = values - predicted
        sizes = np.abs(residual)
        cleaned = np.where(sizes > 4 * typical_size(sizes), predicted, values)
    return residual
