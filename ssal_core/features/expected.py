"""What is normal for a variable at each time, to draw behind it and to compare it with."""

from dataclasses import dataclass

import numpy as np
from scipy.ndimage import uniform_filter1d

from ssal_core.data.clock import DAY, ticks, usual_step
from ssal_core.features.candidates.calendar import Grid
from ssal_core.features.candidates.deviations import spread
from ssal_core.features.candidates.readings import counting_steps
from ssal_core.features.candidates.season import find_season
from ssal_core.features.residual.robust import sample

MOST_POINTS = 40_000  # that one expectation is worked out from
SPREADS = 3  # to each side of the expected value


@dataclass(frozen=True, eq=False)
class Expected:
    first: int  # the row that the arrays begin at
    usual: np.ndarray
    reach: np.ndarray  # of the normal band, to each side
    period: float  # in the units of the times, microseconds for dates; 0 if there is none


def expectation(
    column: np.ndarray, times: np.ndarray, unusual: np.ndarray, start: int, stop: int
) -> Expected | None:
    """For the rows `start` to `stop` at least, from the points around them that are not `unusual`.

    None for a counter, for too long a range, and where too little is left to go by.
    """
    first = max(min((start + stop - MOST_POINTS) // 2, len(column) - MOST_POINTS), 0)
    part = slice(first, first + MOST_POINTS)
    values, known = column[part], ~np.isnan(column[part])
    calm = known & ~unusual[part]
    if stop - start > MOST_POINTS or calm.sum() < 12 or counting_steps(values[known]) is not None:
        return None
    middle, extent = np.median(values[calm]), np.ptp(values[calm]) or 1.0
    scaled = ((values[calm] - middle) / extent).astype(np.float32)
    season = find_season(scaled, Grid.of(times[part]), calm)
    usual = uniform_filter1d(season.expected, season.period // 150 | 1)
    misses = scaled - usual[calm]
    # Many signals are noisier where they are higher, so each fifth of the levels has a spread.
    order = np.array_split(np.argsort(usual[calm]), 5 if calm.sum() > 500 else 1)
    levels = [usual[calm][rows[len(rows) // 2]] for rows in order]
    reach = np.interp(usual, levels, [SPREADS * spread(sample(misses[rows]))[0] for rows in order])
    # A coarse sensor mostly repeats one reading, and its next one is normal too.
    reach = np.maximum(reach, np.quantile(np.abs(misses), 0.85))
    period = season.period * usual_step(times[part])
    return Expected(first, middle + extent * usual.astype(float), extent * reach, period)


def echoes(
    column: np.ndarray, times: np.ndarray, rows: np.ndarray, period: float
) -> dict[str, np.ndarray]:
    """By name, the values at the same time on other days and weeks, or in the next periods."""
    dated = times.dtype.kind == "M"
    clock = ticks(times)
    step = usual_step(times[rows[0] : rows[0] + 999]) or 1
    lags = {"Period before": -period, "Period after": period}
    if dated and step < DAY / 2 and clock[-1] - clock[0] > 2 * DAY and not 0 < period < 0.9 * DAY:
        middle, lags = clock[rows[len(rows) // 2]], {}
        for unit, lag in (("Day", DAY), ("Week", 7 * DAY)):
            lags |= {f"{unit} before": -lag} if middle - lag >= clock[0] else {f"{unit} after": lag}
    elif not period:
        width = (clock[rows[-1]] - clock[rows[0]]) / 3
        lags = {"Stretch before": -width, "Stretch after": width}
    found = {}
    for name, lag in lags.items():
        then = clock.searchsorted((clock[rows] + lag - step / 2).astype(clock.dtype), "right")
        then = then.clip(0, len(clock) - 1)
        there = np.abs(clock[then] - clock[rows] - lag) <= step
        if there.any():
            found[name] = np.where(there, column[then], np.nan)
    return found
