"""The default features: how far each point lies from what its surroundings predict."""

from dataclasses import dataclass

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from ssal_core.features.residual.linear import linear_residual
from ssal_core.features.residual.robust import quantile, rolling_median, standardise, typical_size
from ssal_core.features.residual.season import find_period, seasonal_residual

RESIDUALS = ("spike", "season", "season_spike", "linear", "level")
VIEWS = ("", "_local", "_against_highest", "_against_usual")
NAMES = tuple(residual + view for residual in RESIDUALS for view in VIEWS)


@dataclass(frozen=True, eq=False)
class Analysis:
    features: np.ndarray  # float32, windows × NAMES
    suspicion: np.ndarray  # float32 a window: unsupervised log-odds, comparable across series
    point_scores: np.ndarray  # float32 a point, never negative, comparable across variables


def analyse(values: np.ndarray, starts: np.ndarray, size: int) -> Analysis:
    """Describe the windows of one variable. `values` is finite and at least `size` long."""
    values = standardise(values)
    period = find_period(values)
    spike = values - rolling_median(values, 7)
    season = seasonal_residual(values, period)
    season_spike = season - rolling_median(season, 7)
    outlier = np.abs(season_spike) > 4 * typical_size(np.abs(season_spike))
    linear = linear_residual(values, values - outlier * season_spike, period)
    columns = []
    for residual in (spike, season, season_spike, linear, values):
        sizes = np.abs(residual)
        scale = typical_size(sizes)
        local = sizes / np.maximum(1.5 * rolling_median(sizes, 97), scale / 2)
        top, local_top = (
            np.log1p(sliding_window_view(scores, size)[starts].max(axis=1))
            for scores in (sizes / scale, local)
        )
        columns += [top, local_top, top - top.max(), top - quantile(top, 0.8)]
    features = np.array(columns, np.float32).T
    suspicion = 6 * (features[:, NAMES.index("linear_local")] - 2)
    point_scores = np.abs(linear) / typical_size(np.abs(linear))
    return Analysis(features, suspicion, point_scores.astype(np.float32))
