"""Centres and scales that anomalies cannot drag along. All work along the last axis."""

import numpy as np

TINY = 1e-6  # the smallest scale, on values that lie within ±1
SAMPLED_POINTS = 4000


def sample(values: np.ndarray) -> np.ndarray:
    """Enough evenly spaced points to estimate from."""
    return values[..., :: values.shape[-1] // SAMPLED_POINTS | 1]


def quantile(values: np.ndarray, share: float) -> np.ndarray:
    """The nearest-rank quantile, keeping the axis: far cheaper to call than NumPy's."""
    rank = round(share * (values.shape[-1] - 1))
    return np.partition(values, rank)[..., rank : rank + 1]


def typical(sizes: np.ndarray) -> np.ndarray:
    """About one standard deviation, from absolute residuals. The mean steps in where most are 0."""
    floor = sizes.sum(axis=-1, keepdims=True) * (0.1 / sizes.shape[-1]) + TINY
    return np.maximum(quantile(sizes, 0.7), floor)


def shifted(values: np.ndarray, step: int, reach: int) -> list[np.ndarray]:
    """`values` as seen from -`reach` to `reach` steps away, mirrored by whole steps at the ends."""
    length = values.shape[-1]
    step = min(step, length)
    depths = [min(k, length // step - 1) * step for k in range(1, reach + 1)]
    before = [values[..., depth : depth + step] for depth in reversed(depths)]
    after = [values[..., length - depth - step : length - depth] for depth in depths]
    padded = np.concatenate([*before, values, *after], axis=-1)
    return [padded[..., k * step : k * step + length] for k in range(2 * reach + 1)]


def middle_neighbours(values: np.ndarray, step: int) -> tuple[np.ndarray, np.ndarray]:
    """The middle two of the six values that lie one, two and three steps to either side."""
    seen = shifted(values, step, 3)
    return middle_of_six(*seen[:3], *seen[4:])


def middle_of_six(*six: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    # With each three sorted, pairing the lowest with the highest splits the six in half.
    pairs = list(zip(_sorted(*six[:3]), reversed(_sorted(*six[3:])), strict=True))
    low = [np.minimum(*pair) for pair in pairs]
    high = [np.maximum(*pair) for pair in pairs]
    return np.maximum(np.maximum(*low[:2]), low[2]), np.minimum(np.minimum(*high[:2]), high[2])


def median_of_others(values: np.ndarray, step: int) -> np.ndarray:
    low, high = middle_neighbours(values, step)
    return (low + high) / 2


def median_of_seven(values: np.ndarray, step: int = 1) -> np.ndarray:
    """Removes what lasts up to three steps, and keeps the edge of what lasts longer."""
    low, high = middle_neighbours(values, step)
    return np.minimum(np.maximum(values, low), high)


def _sorted(a: np.ndarray, b: np.ndarray, c: np.ndarray) -> list[np.ndarray]:
    low, high = np.minimum(a, b), np.maximum(a, b)
    return [np.minimum(low, c), np.maximum(low, np.minimum(high, c)), np.maximum(high, c)]
