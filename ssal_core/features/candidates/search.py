"""Search one variable: the network scores its readings, and the judge its stretches."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from scipy.ndimage import minimum_filter1d

from ssal_core.features.candidates.deviations import UNMATCHED, Deviations, find_deviations
from ssal_core.features.candidates.extremes import OFF_SEASON, blatancy, towering
from ssal_core.features.candidates.inputs import inputs_of, stacked
from ssal_core.features.candidates.network import judge_stretches, score_readings
from ssal_core.features.candidates.readings import Readings
from ssal_core.features.candidates.stretches import find_stretches
from ssal_core.features.candidates.traits import Stretches, Traits, network_traits, traits_of
from ssal_core.features.residual.robust import median_of_seven

PART = 32_000  # readings. A longer series is searched in parts, and again at a coarser grain
LONGEST_IN_A_PART = 256
GRAIN = 12  # readings in one mean
LONG = 2400  # readings, from which the network also gets an overview in such means
FEWEST = 8  # readings; from fewer, nothing can be said about what is usual
HOPELESS = -7.5  # the log-odds under which a stretch is not kept


@dataclass(frozen=True, eq=False)
class Found:
    """What one search of some readings found."""

    ranges: np.ndarray  # in rows of the series
    traits: Traits  # with the judge's "prior" and "fit"
    rows: np.ndarray
    log_odds: np.ndarray  # of each of those rows

    def keeping(self, kept: np.ndarray) -> Found:
        traits = {name: values[kept] for name, values in self.traits.items()}
        return Found(self.ranges[kept], traits, self.rows, self.log_odds)


def search(readings: Readings) -> Iterator[Found]:
    """Where a few readings tower over the rest, the rest are searched again without them."""
    if len(readings) < FEWEST:
        return
    huge = towering(readings.values)
    if not huge.any() or len(readings) - huge.sum() < FEWEST:
        yield from _in_parts(readings)
        return
    for found in _in_parts(readings):
        # Huge readings distort what is expected beside them, so this search speaks only of them.
        huge_before = readings.rows[huge].searchsorted(found.ranges)
        yield found.keeping(huge_before[:, 1] > huge_before[:, 0])
    yield from _in_parts(readings[~huge])


def described(readings: Readings) -> tuple[np.ndarray, Stretches, Traits]:
    """Each reading's log-odds, the stretches, and all that the judge is told of them."""
    deviations = find_deviations(readings)
    least = np.maximum(
        blatancy(readings.values), blatancy(deviations.signed[UNMATCHED], OFF_SEASON)
    )
    log_odds = np.maximum(_scored(deviations), least)
    if len(readings) >= LONG:
        log_odds = np.logaddexp(log_odds, _overview(readings))
    stretches = Stretches(find_stretches(deviations, log_odds), len(log_odds))
    traits = traits_of(deviations, stretches) | network_traits(log_odds, stretches)
    traits["blatancy"] = stretches.inside(np.r_[0, np.maximum(least, 0).cumsum()])
    return log_odds, stretches, traits


def _scored(deviations: Deviations) -> np.ndarray:
    return score_readings(stacked(inputs_of(deviations)))


def _overview(readings: Readings) -> np.ndarray:
    """Log-odds of long incidents. It stops short of their edges, which means would blur."""
    coarse = median_of_seven(_scored(find_deviations(readings.coarsened(GRAIN))))
    return minimum_filter1d(coarse, 3).repeat(GRAIN)[: len(readings)]


def _in_parts(readings: Readings, end: int | None = None) -> Iterator[Found]:
    """`end` is given where each reading is a mean that lasts until the next, or until `end`."""
    parts = -(-len(readings) // PART)
    stops = readings.rows + 1 if end is None else np.append(readings.rows[1:], end)
    cuts = np.linspace(0, len(readings), parts + 1).astype(int)
    # Parts overlap, so that a stretch at a cut is seen whole, with what lies around it.
    margin, longest = (
        (2 * LONGEST_IN_A_PART, LONGEST_IN_A_PART) if parts > 1 else (0, len(readings))
    )
    shortest = 1 if end is None else GRAIN // 2
    for first, last in pairwise(cuts):
        offset = max(first - margin, 0)
        log_odds, stretches, traits = described(readings[offset : last + margin])
        prior, fit = judge_stretches(traits).T
        prior = np.where(traits["blatancy"] > 1, np.maximum(prior, traits["blatancy"]), prior)
        traits |= {"prior": prior, "fit": fit, "crowd": stretches.crowd}
        start, stop = stretches.start + offset, stretches.stop + offset
        ranges = np.column_stack([readings.rows[start], stops[stop - 1]])
        own = np.arange(first, last if end is None else first)  # a mean's score is no row's
        found = Found(ranges, traits, readings.rows[own], log_odds[own - offset])
        kept = (prior > HOPELESS) & (start >= first) & (start < last)
        yield found.keeping(kept & (stop - start >= shortest) & (stop - start <= longest))
    if parts > 1:
        yield from _in_parts(readings.coarsened(GRAIN), int(stops[-1]))
