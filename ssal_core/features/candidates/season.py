"""What each time predicts: a slow level, and the same phase of the nearest cycles of its kind."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from scipy.ndimage import uniform_filter1d

from ssal_core.features.candidates.calendar import (
    WEEK,
    Grid,
    is_weekend,
    monthly_days,
    on_local_clock,
)
from ssal_core.features.residual.robust import median_of_seven, middle_of_six, quantile
from ssal_core.features.residual.season import find_period

FEWEST_CYCLES = 2.6
FEWEST_OF_A_KIND = 3  # cycles; with two, each would excuse the other
FEWEST_PER_DAY = 4  # readings, for a day to have a shape
PEERS = 6
SLOWEST_LEVEL = 24  # a level is smoothed over this many slots at least
CLEARLY_BETTER = 0.9  # the share of a simpler season's error that a finer one must get under
MONTHLY = 0.6  # the same for a day of the month, which has few peers


@dataclass(frozen=True, eq=False)
class Season:
    period: int  # in slots; 0 if there is none
    expected: np.ndarray  # for each reading
    peers: np.ndarray  # PEERS × readings: what each of the nearest cycles would have it be


def find_season(values: np.ndarray, grid: Grid, known: np.ndarray | slice = slice(None)) -> Season:
    """For every reading of the grid, from the `known` ones, whose values are given."""
    grid = on_local_clock(grid, values, known)
    first = int(grid.slots[0]) - (int(grid.slots[0]) % grid.per_day if grid.per_day else 0)
    first_day = first // grid.per_day if grid.per_day else 0
    slots = grid.slots - first
    length, places = int(slots[-1]) + 1, slots[known]
    filled = _bridged(values, places, length)
    smooth = median_of_seven(filled)

    level = _slow_level(smooth, max(length // SLOWEST_LEVEL, 1))
    best, least = Season(0, level, np.broadcast_to(level, (PEERS, length))), np.inf
    # Errors are capped where routines still count in full, and a few outliers do not.
    cycles = length // (grid.per_day if grid.per_day >= FEWEST_PER_DAY else length)
    cap = quantile(np.abs(values - level[places]), 1 - max(cycles / 2, 2) / len(values))
    for period, kinds in _cycles(filled[places[0] :], length, grid.per_day, first_day):
        level, season = _fit(values, places, smooth, period, kinds)
        error = _error(values - season.expected[places], cap)
        if error < min(CLEARLY_BETTER * least, _error(values - level[places], cap)):
            best, least = season, error

    expected, peers = best.expected[slots], best.peers[:, slots]
    if grid.per_day:
        monthly = _monthly(values - best.expected[places], places, grid.per_day, first_day, length)
        expected, peers = expected + monthly[slots], peers + monthly[slots]
    return Season(best.period, expected, peers)


def _cycles(
    filled: np.ndarray, length: int, per_day: int, first_day: int
) -> Iterator[tuple[int, np.ndarray]]:
    """Each period worth trying, with the kind of each of its cycles. The simpler come first."""
    found = find_period(filled, FEWEST_CYCLES)
    daily = per_day >= FEWEST_PER_DAY and len(filled) >= FEWEST_CYCLES * per_day
    periods = [per_day] if daily else []
    if found and not (daily and found in (per_day, WEEK * per_day)):
        periods.append(found)
    for period in periods:
        numbers = np.arange(-(-length // period))
        yield period, np.zeros_like(numbers)
        if period == per_day:
            weekend = is_weekend(first_day + numbers).astype(int)
            if np.bincount(weekend, minlength=2).min() >= FEWEST_OF_A_KIND:
                yield period, weekend
        if (period == per_day or not per_day) and len(numbers) >= FEWEST_OF_A_KIND * WEEK:
            yield period, numbers % WEEK


def _fit(
    values: np.ndarray, places: np.ndarray, smooth: np.ndarray, period: int, kinds: np.ndarray
) -> tuple[np.ndarray, Season]:
    """The level alone, and the season with it."""
    length = len(smooth)
    cells = (period * kinds[:, None] + np.arange(period)).ravel()  # each slot's kind and phase
    counts = np.maximum(np.bincount(cells[places], minlength=cells.max() + 1), 1)

    def usual(known: np.ndarray) -> np.ndarray:
        return (np.bincount(cells[places], known, len(counts)) / counts).astype(np.float32)[cells]

    if kinds.any() or len(places) < length:  # neither weekends nor holes may pull at the level
        shape = usual(smooth[places])
        smooth = _bridged(smooth[places] - shape[places], places, length) + shape.mean()
    level = _slow_level(smooth, period * -(-SLOWEST_LEVEL // period))
    rest = values - level[places]
    cycles = usual(rest)  # holes are filled with the usual shape
    cycles[places] = rest
    peers = cycles.reshape(-1, period)[nearest_peers(kinds)].reshape(PEERS, -1)[:, :length] + level
    return level, Season(period, _median(peers), peers)


def nearest_peers(kinds: np.ndarray) -> np.ndarray:
    """PEERS × cycles: the nearest others of the same kind, repeated where there are too few."""
    order = np.argsort(kinds, kind="stable")
    sizes = np.bincount(kinds)
    count, start = sizes[kinds], (sizes.cumsum() - sizes)[kinds]
    own = order.argsort() - start
    first = np.minimum(np.maximum(own - PEERS // 2, 0), np.maximum(count - PEERS - 1, 0))
    others = first + np.arange(PEERS)[:, None] % (count - 1)
    return order[start + others + (others >= own)]


def _monthly(
    rest: np.ndarray, places: np.ndarray, per_day: int, first_day: int, length: int
) -> np.ndarray:
    """For each slot, what the same day of other months adds, where they agree."""
    added = np.zeros((-(-length // per_day), per_day), np.float32)
    days = added.copy()
    days.ravel()[places] = rest
    errors = np.abs(days).sum(axis=1)
    odd = errors * MONTHLY > quantile(errors, 0.5)
    routines = monthly_days(first_day, len(days)) & (errors > 0)
    for chosen in routines[(routines & odd).sum(axis=1) >= 2]:
        own = days[chosen]
        usual = _median(own[nearest_peers(np.zeros(len(own), int))])
        if np.abs(own - usual).sum() < MONTHLY * np.abs(own).sum():
            added[chosen] += usual
            days[chosen] -= usual
    return added.ravel()


def _median(six: np.ndarray) -> np.ndarray:
    low, high = middle_of_six(*six)
    return (low + high) / 2


def _slow_level(smooth: np.ndarray, span: int) -> np.ndarray:
    return median_of_seven(uniform_filter1d(smooth, span), span)


def _bridged(values: np.ndarray, places: np.ndarray, length: int) -> np.ndarray:
    if len(values) == length and bool(np.diff(places).all()):
        return values
    return np.interp(np.arange(length), places, values).astype(np.float32)


def _error(misses: np.ndarray, cap: np.ndarray) -> float:
    capped = np.minimum(np.abs(misses), cap)
    return float(capped @ capped)
