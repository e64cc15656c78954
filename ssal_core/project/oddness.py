"""Say what is odd about a range, in the data's own units, and where else it was odd just then."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from ssal_core.data.clock import DAY, ticks, usual_step
from ssal_core.data.notes import counted
from ssal_core.data.ranges import Range, Span
from ssal_core.data.series import Series
from ssal_core.features.expected import Expected
from ssal_core.project.snapshot import Snapshot

UNITS = (("d", DAY), ("h", 3600e6), ("min", 60e6), ("s", 1e6), ("ms", 1e3))
SUSPECT = 0.2  # the probability from which another series counts as odd
SHARED = 0.3  # of the time that two incidents span together


@dataclass(frozen=True)
class Companion:
    span: Span
    chance: float
    answered: bool
    rose: bool


def describe(series: Series, variable: int, where: Range, expected: Expected | None) -> str:
    """Such as "62% below the usual for this hour (12 against 31), for 3 h 10 min"."""
    values, lasting = series.values[slice(*where), variable], f"for {duration(series, where)}"
    known = ~np.isnan(values)
    if not known.any():
        return f"No values {lasting}"
    if known.sum() > 9 and np.ptp(values[known]) == 0:
        return f"Stays at {_number(values[known][0])} {lasting}"
    if expected is None:
        change = values[known][-1] - values[known][0]
        return f"Changes by {_number(change)} in {duration(series, where)}"
    own = slice(where[0] - expected.first, where[1] - expected.first)
    values, usual, reach = values[known], expected.usual[own][known], expected.reach[own][known]
    off = values - usual
    # A short event is as large as its peak, and a long one as its bulk.
    peak = np.abs(off).argmax()
    short = len(off) <= 12 or abs(np.median(off)) < abs(off[peak]) / 6
    at = peak if short else np.argsort(off)[len(off) // 2]
    if len(off) > 12 and abs(off.mean()) < np.abs(off).mean() / 3:
        times = 3 * off.std() / reach.mean()
        if times > 1.5 or times < 0.67:
            return f"Swings {times:.2g} times as widely as usual {lasting}"
    daily = series.dated and expected.period >= 0.9 * DAY
    than = "the usual for this hour" if daily else "the usual"
    side = "above" if off[at] > 0 else "below"
    size = f"{_number(abs(off[at]))} {side}"
    if usual[at] > 0 and values[at] >= 0 and (ratio := values[at] / usual[at]) < 1000:
        percent = f"{abs(ratio - 1):.{0 if abs(ratio - 1) >= 0.02 else 1}%} {side}"
        size = f"{_number(ratio, 2)} times" if ratio >= 3 else percent
    if short and len(off) > 1:
        size = f"Up to {size}"
    digits = int(np.clip(np.log10(abs(usual[at]) / (abs(off[at]) or 1) + 1) + 3, 3, 9))
    pair = f"{_number(values[at], digits)} against {_number(usual[at], digits)}"
    return f"{size} {than} ({pair}), {lasting}"


def duration(series: Series, where: Range) -> str:
    start, stop = where
    if not series.dated or len(series) < 2:
        return counted(stop - start, "point")
    clock = ticks(series.times)
    left = clock[stop - 1] - clock[start] + usual_step(clock[max(stop - 9, 0) : stop + 9])
    parts = []
    for unit, size in [each for each in UNITS if each[1] <= left][:2]:
        count, left = divmod(left, size)
        parts += [f"{count:.0f}\N{NO-BREAK SPACE}{unit}"] if count else []
    return " ".join(parts) or counted(stop - start, "point")


def companions(snapshot: Snapshot, span: Span) -> list[Companion]:
    """For each other series that was odd at that time, its best matching range; likeliest first."""
    name, timeline = span[0], snapshot.learner.timeline
    if not snapshot.series(name).dated:
        return []
    ranges, chance, times = _timed_suspects(snapshot)
    began, ended = _times(snapshot.series(name), np.array([span[1:]]))[0]
    shared = np.minimum(times[:, 1], ended) - np.maximum(times[:, 0], began)
    match = shared / np.maximum(np.maximum(times[:, 1], ended) - np.minimum(times[:, 0], began), 1)
    found: dict[str, Companion] = {}
    for index in sorted(np.flatnonzero(match >= SHARED), key=lambda i: -match[i]):
        other = timeline.span(*ranges[index])
        if other[0] != name and other[0] not in found:
            answered = bool(chance[index] > 1)
            found[other[0]] = Companion(
                other, float(chance[index]), answered, rose(snapshot, other)
            )
    return sorted(found.values(), key=lambda companion: -companion.chance)


def also(others: list[Companion]) -> str:
    ways = {companion.rose for companion in others}
    verb = "were odd" if len(ways) > 1 else "rose" if True in ways else "dipped"
    return f"{len(others):,} other series {verb} then too"


def rose(snapshot: Snapshot, span: Span) -> bool:
    _, start, stop = span
    column = snapshot.suspect_values(span)
    reach = stop - start + 5
    around = np.r_[column[max(start - reach, 0) : start], column[stop : stop + reach]]
    around = around[~np.isnan(around)]
    return bool(len(around) and np.nansum(column[start:stop] - np.median(around)) > 0)


@lru_cache(maxsize=2)
def _timed_suspects(snapshot: Snapshot) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Ranges, probabilities (2 where answered), and times, which are 0 without dates."""
    near, answered = (
        snapshot.near_misses[snapshot.near_misses.chance > SUSPECT],
        snapshot.said.events,
    )
    ranges = np.r_[snapshot.flagged.ranges, near.ranges, answered]
    chance = np.r_[snapshot.flagged.chance, near.chance, np.full(len(answered), 2)]
    order = ranges[:, 0].argsort()
    ranges, times, timeline = ranges[order], np.zeros((len(ranges), 2)), snapshot.learner.timeline
    edges = ranges[:, 0].searchsorted(np.r_[timeline.starts, timeline.length])
    for position in np.flatnonzero(np.diff(edges)).tolist():
        series, own = snapshot.dataset[position], slice(*edges[position : position + 2])
        if series.dated:
            times[own] = _times(series, ranges[own] - timeline.starts[position])
    return ranges, chance[order], times


def _times(series: Series, ranges: np.ndarray) -> np.ndarray:
    """From the first point to the one after the last."""
    return ticks(series.times)[np.minimum(ranges, len(series) - 1)]


def _number(value: float, digits: int = 3) -> str:
    return f"{value:,.0f}" if 10**digits <= abs(value) < 1e12 else f"{value:.{digits}g}"
