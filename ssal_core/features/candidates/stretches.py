"""Every stretch that could be an incident, whatever its length, with its edges to the point.

Each row of evidence is positive where a reading looks odd in one way. A stretch is where the
running sum of that evidence is above its floor when read from either end (Page's CUSUM, forwards
and backwards), so a gap is bridged if it is short beside the parts that it separates.
"""

import numpy as np
from scipy.ndimage import uniform_filter1d

from ssal_core.features.candidates.deviations import LEVEL, NEAR, SEASON, WIDE, Deviations, spread
from ssal_core.features.residual.robust import sample

# The network's log-odds. Each gives another version of an incident, from its skirts to its core.
THRESHOLDS = np.array([-5.5, -4, -2.7, -1.5, -0.5, 0.7, 2.2], np.float32)[:, None]
LOOSE_THRESHOLDS = THRESHOLDS[[2, 4]]  # these also give fits and starts as one stretch
LOOSE_GAP = 0.15  # what a calm reading then takes from the evidence, where an odd one adds 1
PLAIN = 2.5  # spreads
SHIFT_SHARES = (10, 50)  # shifts are sought in means over one part in this many of the series
READINGS_A_STRETCH = 400  # a row gives its best few stretches, and one more for each so many
FEWEST = 3
SHARP = 5  # spreads of the step from one reading to the next
FURTHEST_EDGE, EDGE_SHARE = 12, 8  # an edge moves by so many readings, or one part in so many
FAINT = 1.3  # spreads from the season, which only a run of readings can show
PLAIN_SHARE = 0.3  # as many from a row that does not come from the network


def find_stretches(deviations: Deviations, log_odds: np.ndarray) -> np.ndarray:
    """Rows of (start, stop) among the readings, sorted and distinct. They may overlap."""
    length = len(log_odds)
    wanted = FEWEST + length / READINGS_A_STRETCH
    believed = _best_runs(_by_the_network(log_odds), wanted * 2)
    plain = _best_runs(_by_the_views(deviations.signed), wanted * PLAIN_SHARE)
    faint = _best_runs(_past(_both_ways(deviations.signed[[SEASON]]), FAINT), wanted)
    # The longest runs of one value are among them too, so no series is without a stretch.
    changes = np.r_[0, np.flatnonzero(~deviations.still), length]
    longest = np.argsort(-np.diff(changes), kind="stable")[:2]
    start, stop = np.hstack([believed, plain, faint, [changes[longest], changes[longest + 1]]])
    long = stop - start >= EDGE_SHARE
    start[long], stop[long] = _at_sharp_edges(deviations.values, start[long], stop[long])
    # Nothing marks off a part of such a run, so a stretch within one becomes all of it.
    run = changes.searchsorted(start, "right")
    flat = stop <= changes[run]
    start, stop = np.where(flat, changes[run - 1], start), np.where(flat, changes[run], stop)
    found = np.unique(start * (length + 1) + stop)
    return np.column_stack(np.divmod(found, length + 1))


def _at_sharp_edges(values: np.ndarray, start: np.ndarray, stop: np.ndarray) -> np.ndarray:
    """Where the values leap close to an edge of a long stretch, that is where the edge belongs."""
    leaps = np.zeros(len(values) + 1, np.float32)
    leaps[1:-1] = np.abs(values[1:] - values[:-1])
    sharp = SHARP * spread(sample(leaps))[0]
    leaps[[0, -1]] = sharp  # and so is an end of the series
    inwards = np.arange(-FURTHEST_EDGE, FURTHEST_EDGE + 1)
    places = np.array([start + inwards[:, None], stop - inwards[:, None]])
    sizes = leaps.take(places, mode="clip") * ((places >= 0) & (places <= len(values)))
    sizes *= np.abs(inwards)[:, None] <= (stop - start) // EDGE_SHARE
    clear = sizes >= np.maximum(sizes.max(axis=1, keepdims=True) / 2, sharp)
    moves = inwards[clear.argmax(axis=1)] * clear.any(axis=1)  # to the outermost clear leap
    return np.array([start + moves[0], stop - moves[1]])


def _by_the_network(log_odds: np.ndarray) -> np.ndarray:
    tight = np.minimum(2 * (log_odds - THRESHOLDS), 1)
    loose = np.where(log_odds > LOOSE_THRESHOLDS, np.float32(1), np.float32(-LOOSE_GAP))
    return np.vstack([tight, loose])


def _by_the_views(signed: np.ndarray) -> np.ndarray:
    """What merely stands out, so that answers can teach what the network does not know."""
    views, level = _both_ways(signed[[NEAR, WIDE, SEASON]]), signed[[LEVEL, SEASON]]
    half_way = np.maximum(views.max(axis=1, keepdims=True) / 2, PLAIN)
    rows = [_past(_both_ways(signed[[NEAR, WIDE]]), PLAIN), _past(views, half_way)]
    for share in SHIFT_SHARES:
        means = _both_ways(uniform_filter1d(level, level.shape[1] // share + 3))
        shift = np.maximum(means.max(axis=1, keepdims=True) / 2, 0.05)
        rows.append(_past(_both_ways(level), shift, most=2))
    return np.concatenate(rows)


def _both_ways(views: np.ndarray) -> np.ndarray:
    return np.concatenate([views, -views])


def _past(views: np.ndarray, limit: np.ndarray | float, most: float = 1) -> np.ndarray:
    """Evidence that is bounded, so that no one reading makes or breaks a long stretch."""
    return (views / limit - 1).clip(-2, most)


def _best_runs(evidence: np.ndarray, count: float) -> np.ndarray:
    """A row of starts and one of stops, for up to `count` runs of each row."""
    row, start, stop, total = supported_runs(evidence[evidence.max(axis=1) > 0])
    order = np.lexsort((-total, row))
    best = order[np.arange(len(order)) - row.searchsorted(row) < count]
    return np.array([start[best], stop[best]])


def supported_runs(evidence: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    """The row, start, stop and total of each run with positive sums reaching it from both sides."""
    rows, length = evidence.shape
    sums = np.zeros((rows, length + 1), evidence.dtype)
    np.cumsum(evidence, axis=1, out=sums[:, 1:])
    floor = np.minimum.accumulate(sums, axis=1)
    ceiling = np.maximum.accumulate(sums[:, ::-1], axis=1)[:, ::-1]
    inside = np.zeros((rows, length + 2), bool)
    inside[:, 1:-1] = (sums[:, 1:] > floor[:, :-1]) & (ceiling[:, 1:] > sums[:, :-1])
    edges = np.flatnonzero(inside[:, 1:] != inside[:, :-1])
    first, last = edges[::2], edges[1::2]
    row, start = np.divmod(first, length + 1)
    return row, start, start + last - first, sums.ravel()[last] - sums.ravel()[first]
