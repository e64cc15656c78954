"""How far each point lies from eight baselines, as a difference and as a ratio."""

from dataclasses import dataclass

import numpy as np

from ssal_core.features.residual.linear import linear_baseline
from ssal_core.features.residual.robust import median_of_seven, quantile, sample, typical
from ssal_core.features.residual.season import find_period, seasonal_baseline
from ssal_core.features.trimming import starts_at_zero

BASELINES = ("near", "wide", "linear", "season", "season_near", "season_wide", "previous", "median")
RESIDUALS = (*BASELINES, *(f"{name}_ratio" for name in BASELINES))


@dataclass(frozen=True, eq=False)
class Residuals:
    signed: np.ndarray  # float32, RESIDUALS × points, each in units of its own scale
    scales: np.ndarray
    period: int  # 0 if there is none
    has_ratios: bool  # with negative values a ratio means nothing, and the differences stand in
    zero: np.ndarray  # whether each value is exactly 0


def find_residuals(values: np.ndarray) -> Residuals:
    values = values / (np.abs(values).max() or 1.0)
    if starts_at_zero(values, running_from=2):
        values[0] = values[1]
    # Within ±1 around the median, single precision is enough whatever the unit and the offset.
    median = float(quantile(values, 0.5)[0])
    extent = max(float(np.abs(values - median).max()), 1e-9)
    centred = ((values - median) / extent).astype(np.float32)
    period = find_period(centred)
    baselines = _baselines(centred, period)

    signed = np.empty((len(RESIDUALS), len(values)), np.float32)
    differences, ratios = np.split(signed, 2)
    np.subtract(centred, baselines, out=differences)
    lowest = float(values.min())
    has_ratios = lowest >= 0 and bool(values.any())
    if has_ratios:
        # The small offset keeps the ratio to zero finite.
        gain = extent / (median + 0.02 * float(values.mean()))
        floored = np.maximum(baselines, (lowest / 2 - median) / extent)
        np.subtract(np.log1p(centred * gain), np.log1p(floored * gain), out=ratios)
        ratios /= min(gain, 1.0)
    else:
        ratios[:] = differences
    scales = typical(np.abs(sample(signed)))
    signed /= scales
    return Residuals(signed, scales[:, 0], period, has_ratios, values == 0)


def _baselines(values: np.ndarray, period: int) -> np.ndarray:
    near = median_of_seven(values)
    season = seasonal_baseline(values, near, period)
    off_season = median_of_seven(values - season)
    season_near, season_wide = season + off_season, season + median_of_seven(off_season, 7)
    closer = min(near, season_near, key=lambda each: typical(np.abs(sample(values - each)))[0])
    linear = linear_baseline(values, closer, period)
    previous = np.concatenate([values[:1], values[:-1]])
    wide, median = median_of_seven(near, 7), np.zeros_like(values)
    return np.array([near, wide, linear, season, season_near, season_wide, previous, median])
