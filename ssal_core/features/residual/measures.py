"""Sum up the residuals in each window, then compare each window with others of its series."""

import numpy as np
from scipy.ndimage import uniform_filter1d

from ssal_core.features.residual.residuals import RESIDUALS, Residuals
from ssal_core.features.residual.robust import median_of_others, shifted

SUSTAINED = ("previous", "previous_ratio", "season", "season_ratio", "linear")
DIRECTED = ("season", "season_ratio", "median", "median_ratio")
LEANING = ("near", "wide", "linear", "season_near", "season_wide")
MEASURES = (
    *(f"peak_from_{name}" for name in RESIDUALS),
    *(f"mean_from_{name}" for name in SUSTAINED),
    *(f"shift_from_{name}" for name in DIRECTED),
    *(f"lean_from_{name}" for name in LEANING),
    "highest",
    "lowest",
    "share_zero",
    "share_unchanged",
)
_ROW = {name: row for row, name in enumerate(RESIDUALS)}


def measure(residuals: Residuals, starts: np.ndarray, size: int) -> np.ndarray:
    """MEASURES × windows, on logarithmic scales so that a huge spike does not swamp the rest."""
    points = starts + np.arange(size)[:, None]
    signed = residuals.signed.take(points, axis=1)  # residuals × place in the window × windows
    highest, lowest = signed.max(axis=1), -signed.min(axis=1)
    up, down = np.log1p(np.maximum(highest, 0)), np.log1p(np.maximum(lowest, 0))
    return np.vstack(
        [
            np.maximum(up, down),
            np.log(0.05 + np.abs(signed[[_ROW[name] for name in SUSTAINED]]).mean(axis=1)),
            np.arcsinh(signed[[_ROW[name] for name in DIRECTED]].mean(axis=1)),
            (up - down)[[_ROW[name] for name in LEANING]],
            np.arcsinh([highest[_ROW["median_ratio"]], lowest[_ROW["median_ratio"]]]),
            residuals.zero[points].mean(axis=0),
            (signed[_ROW["previous"]] == 0).mean(axis=0),
        ],
        dtype=np.float32,
    )


def compare(
    measures: np.ndarray, residuals: Residuals, starts: np.ndarray, size: int
) -> np.ndarray:
    """The prior's inputs × windows: the measures, their lead over yardsticks, and the series."""
    count = len(starts)
    step = int(starts[1] - starts[0]) if count > 1 else size
    period = residuals.period
    cycle = period * (1 + 47 // period) if period else 4 * size
    ordered = np.sort(measures)
    median, high, higher, top = (ordered[:, [round(q * (count - 1))]] for q in (0.5, 0.9, 0.98, 1))
    nearby = shifted(measures, 1, 4)
    same_phase = median_of_others(measures, max(round(cycle / step), 1))
    yardsticks = (
        top,
        higher,
        high,
        *(nearby[4 + offset] for offset in (-4, -1, 1, 4)),
        median_of_others(measures, 2),
        same_phase,
    )
    scales = residuals.scales
    clarity = np.log(scales[_ROW["median"]] / scales[[_ROW["linear"], _ROW["season"]]])
    series = [
        period > 0,
        residuals.has_ratios,
        step < size,
        np.log(size / 24).clip(-2, 2),
        np.log(count / 100).clip(-3, 3) / 2,
        *clarity.clip(-2, 6) / 2,
    ]
    return np.vstack(
        [
            measures,
            *(measures - yardstick for yardstick in yardsticks),
            uniform_filter1d(measures, 25) - median,
            2 * uniform_filter1d(measures - same_phase, 13),
            np.broadcast_to(np.array(series, np.float32)[:, None], (len(series), count)),
        ]
    )
