"""How far each reading lies from what is expected of it, from the nearest view to the widest."""

from dataclasses import dataclass

import numpy as np
from scipy.ndimage import uniform_filter1d

from ssal_core.features.candidates.readings import Readings
from ssal_core.features.candidates.season import find_season
from ssal_core.features.residual.linear import linear_baseline
from ssal_core.features.residual.robust import TINY, median_of_seven, quantile, sample

# From the neighbours (also against the noise nearby), from the medians of about 50 and 350
# points, from the season (also as a ratio, and from the cycle that comes closest), and from the
# level of the whole series.
VIEWS = ("local", "near", "wide", "broad", "season", "ratio", "unmatched", "level")
LOCAL, NEAR, WIDE, BROAD, SEASON, RATIO, UNMATCHED, LEVEL = range(len(VIEWS))
ROUTINE = 60  # a routine is brief if it takes under three parts in this many of the period
NOISE_REACH = 61  # readings
BASELINE_ERROR = 0.004  # of the level's spread: on a curve without noise, this must not look huge
NEAR_ZERO = 0.02  # of the median; keeps a ratio to zero finite
TREND_BLOCKS = 12
HOLE = 3  # slots


@dataclass(frozen=True, eq=False)
class Deviations:
    signed: np.ndarray  # float32, VIEWS × readings, each in units of its own spread
    spreads: np.ndarray
    values: np.ndarray  # the readings around their median, within ±1
    change: np.ndarray  # the logarithm of the ratio to the season, or 0 where that means nothing
    zero: np.ndarray
    still: np.ndarray  # the same as the reading before
    straight: np.ndarray  # on a sloping line through its neighbours, as where a gap was filled
    after_hole: np.ndarray
    period: int  # in slots; 0 if there is none


def find_deviations(readings: Readings) -> Deviations:
    raw = readings.values / (np.abs(readings.values).max() or 1.0)
    median = float(quantile(raw, 0.5)[0])
    extent = max(float(np.abs(raw - median).max()), 1e-9)
    values = ((raw - median) / extent).astype(np.float32)
    slots = readings.grid.slots - readings.grid.slots[0]
    jumps = np.diff(slots, prepend=-1)
    level = values - _trend(values, slots)

    found = find_season(level, readings.grid)
    season = level - found.expected
    unmatched = np.copysign(np.abs(level - found.peers).min(axis=0), season)
    gentle = found.expected if found.period else np.zeros_like(level)  # without brief routines
    for step in (1, 4, 12):
        if found.period > ROUTINE * step:
            gentle = median_of_seven(gentle, step)

    own_near, off_near = median_of_seven(level), median_of_seven(level - gentle)
    own_wide, off_wide = median_of_seven(own_near, 7), median_of_seven(off_near, 7)
    rough = _closest(level, own_near, found.expected + median_of_seven(season))
    near = level - linear_baseline(level, rough, found.period if (jumps == 1).all() else 0)
    wide = level - _closest(level, own_wide, gentle + off_wide)
    broad = level - gentle - median_of_seven(off_wide, 49)

    change = np.zeros_like(season)
    if raw.min() >= 0 and raw.any():
        floor = NEAR_ZERO * (median or raw.mean())
        usual = np.maximum(raw - season * extent, raw.min() / 2)
        change = np.log((raw + floor) / (usual + floor)).astype(np.float32)
    ratio = _within_one(change) if change.any() else season
    noise = uniform_filter1d(median_of_seven(np.abs(near)), NOISE_REACH)
    least_noise = spread(sample(near)) / 5 + BASELINE_ERROR / 2 * spread(sample(level))
    local = _within_one(near / (noise + least_noise))

    signed = np.array([local, near, wide, broad, season, ratio, unmatched, level], np.float32)
    spreads = spread(sample(signed))
    exact = [NEAR, WIDE, BROAD, SEASON]
    spreads[exact] = np.maximum(spreads[exact], BASELINE_ERROR * spreads[LEVEL])
    spreads[UNMATCHED] = spreads[SEASON]
    steps = np.diff(raw, prepend=raw[0])
    bends = np.abs(np.diff(steps, append=0))
    return Deviations(
        signed=signed / spreads,
        spreads=spreads[:, 0],
        values=values,
        change=change,
        zero=raw == 0,
        still=steps == 0,
        straight=(steps != 0) & (bends < 0.01 * quantile(sample(bends), 0.5)),
        after_hole=jumps > HOLE,
        period=found.period,
    )


def spread(residuals: np.ndarray) -> np.ndarray:
    """About one standard deviation, even if a third is anomalous or most residuals are zero."""
    sizes = np.abs(residuals)
    floor = np.add.reduce(sizes, axis=-1, keepdims=True) * (0.3 / sizes.shape[-1]) + TINY
    middle = 1.2 * quantile(sizes, 0.6)
    return np.where(middle > floor / 30, middle, floor)


def _within_one(values: np.ndarray) -> np.ndarray:
    return values / max(np.abs(values).max(), TINY)


def _closest(values: np.ndarray, first: np.ndarray, second: np.ndarray) -> np.ndarray:
    misses = spread(sample(values) - np.array([sample(first), sample(second)]))
    return first if misses[0, 0] <= misses[1, 0] else second


def _trend(values: np.ndarray, slots: np.ndarray) -> np.ndarray | float:
    """The Theil–Sen line through the medians of some blocks, where it explains much."""
    size = len(values) // TREND_BLOCKS
    if size == 0 or slots[-1] == 0:
        return 0.0
    levels = quantile(values[: TREND_BLOCKS * size].reshape(TREND_BLOCKS, size), 0.5)[:, 0]
    places = slots[size // 2 :: size][:TREND_BLOCKS]
    apart = places[:, None] - places
    slopes = (levels[:, None] - levels)[apart > 0] / apart[apart > 0]
    if len(slopes) == 0:
        return 0.0
    slope = quantile(slopes, 0.5)
    rest = levels - slope * places
    rest -= quantile(rest, 0.5)
    if quantile(np.abs(rest), 0.6) >= 0.6 * quantile(np.abs(levels), 0.6):
        return 0.0
    line = (slope * slots).astype(np.float32)
    return line + quantile(sample(values - line), 0.5)
