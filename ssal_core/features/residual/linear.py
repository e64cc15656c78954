"""Predict each point from its neighbours on both sides."""

import numpy as np

from ssal_core.features.residual.robust import sample, shifted, typical

REACH = 6


def linear_baseline(values: np.ndarray, rough: np.ndarray, period: int) -> np.ndarray:
    """A least-squares fit on the nearest points, and those half a period and a period away.

    Outliers are replaced, first by the `rough` baseline and then by the fit itself, so that
    they do not smear over their neighbours.
    """
    if len(values) < 10 * REACH:
        return rough
    baseline = rough
    for _ in range(2):
        sizes = np.abs(values - baseline)
        cleaned = np.where(sizes > 4 * typical(sample(sizes)), baseline, values)
        near = shifted(cleaned, 1, REACH)
        pairs = [near[REACH - lag] + near[REACH + lag] for lag in range(1, REACH + 1)]
        for lag in (period // 2, period):
            if lag > REACH:
                before, _, after = shifted(cleaned, lag, 1)
                pairs.append(before + after)
        # Relative to the nearest pair, the weights add up to one: no level leaks in.
        nearest = pairs[0] / 2
        others = np.array(pairs[1:]) - pairs[0]
        rows = sample(others).astype(np.float64)
        gram = rows @ rows.T
        gram += (1e-6 * gram.trace() + 1e-20) * np.eye(len(gram))
        weights = np.linalg.solve(gram, rows @ sample(cleaned - nearest))
        baseline = nearest + weights.astype(np.float32) @ others
    return baseline
