"""More rows of a series that is already known: which are new, which differ, and the whole."""

from collections import defaultdict
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from ssal_core.data.clock import usual_step
from ssal_core.data.series import UNLABELLED, Labels, Outside, Series
from ssal_core.errors import SsalError

# What to do with data that does not look like more of the series whose name it has.
IfDifferent = Literal["separate", "replace", "append"]
ENOUGH = 8  # rows; fewer are no evidence that data is another series'
MANY = 100  # rows, which show what is usual for them
OTHER_PACE = 4  # times the usual step
FAR_OFF = 100  # times the range of all values so far


class OtherData(SsalError):
    """The rows are plainly not this series'. The message says why."""


@dataclass(frozen=True, eq=False)
class Merged:
    series: Series
    stored: Series  # as it was before
    old_rows: np.ndarray  # where each stored row is now
    new_rows: np.ndarray  # and each row that came
    added: np.ndarray  # bool a row
    changed: np.ndarray  # bool a row: it was stored with another value, or a blank
    agreeing: int  # rows that came with the values that were stored

    @property
    def moves(self) -> bool:
        """Whether any new row lies before a stored one."""
        return bool(self.added[: len(self.old_rows)].any())


def merge(stored: Series, new: Series, if_different: IfDifferent | None = None) -> Merged:
    """Rows pair up by their times. The newer value wins, but a blank never replaces one."""
    try:
        merged = by_times(stored, new)
        _check_alike(stored, new, merged)
    except OtherData:
        if counts_rows(new) and (first := _overlap_at(stored, new)) is not None:
            return by_times(stored, _timed_from(stored, new, first))
        if if_different == "append":
            if not counts_rows(new):
                raise OtherData("it has times of its own, so it cannot just follow") from None
            return following(stored, named_like(new, stored.variables))
        if if_different == "replace":
            return _paired(stored, named_like(new, stored.variables))
        raise
    return merged


def by_times(stored: Series, new: Series) -> Merged:
    """Refuses only what contradicts the stored rows, however unusual the others are."""
    own, theirs = set(stored.variables), set(new.variables)
    if not (own <= theirs or theirs <= own):
        names = [", ".join(series.variables) for series in (new, stored)]
        raise OtherData(f"it holds {names[0]} instead of {names[1]}")
    merged = _paired(stored, new)
    shared = len(stored) + len(new) - len(merged.series)
    if shared >= min(ENOUGH, len(stored)) and 2 * merged.agreeing < shared:
        raise OtherData(f"its values differ at {shared - merged.agreeing:,} of {shared:,} times")
    return merged


def following(stored: Series, new: Series) -> Merged:
    """Rows without times go on from where they repeat the stored ones, or else from the end."""
    first = _overlap_at(stored, new)
    return by_times(stored, _timed_from(stored, new, len(stored) if first is None else first))


def counts_rows(series: Series) -> bool:
    """Whether it came without times."""
    return not series.dated and np.array_equal(series.times, np.arange(len(series)))


def named_like(series: Series, variables: tuple[str, ...]) -> Series:
    """With these names for its variables, if it has as many under others."""
    renamed = len(series.variables) == len(variables) and set(series.variables) != set(variables)
    return replace(series, variables=variables) if renamed else series


def placed(part: np.ndarray, rows: np.ndarray, length: int, blank: float) -> np.ndarray:
    """An array of `length` rows, with `part` at `rows`."""
    whole = np.full((length, *part.shape[1:]), blank, part.dtype)
    whole[rows] = part
    return whole


def placed_labels(labels: Labels, rows: np.ndarray, own: Series, whole: Series) -> Labels:
    """The labels of `own` on the rows and variables of `whole`."""
    marks = labels.by_variable
    if marks is not None:
        marks = placed(_columns(marks, own, whole.variables, False), rows, len(whole), False)
    return Labels(placed(labels.codes, rows, len(whole), UNLABELLED), labels.types, marks)


def _paired(stored: Series, new: Series) -> Merged:
    if stored.dated != new.dated:
        raise OtherData("one has dates and the other has none")
    variables = tuple(dict.fromkeys(stored.variables + new.variables))
    had, given = (_columns(each.values, each, variables, np.nan) for each in (stored, new))
    twins = _twins(stored.times, had, new.times, given)
    fresh = twins < 0
    at = stored.times.searchsorted(new.times[fresh], "right")
    added = np.insert(np.zeros(len(stored), bool), at, True)
    old_rows = np.flatnonzero(~added)
    new_rows = old_rows[twins]
    new_rows[fresh] = np.flatnonzero(added)

    times = np.empty(len(added), np.result_type(stored.times, new.times))
    times[old_rows], times[new_rows] = stored.times, new.times
    values = placed(had, old_rows, len(added), np.nan)
    before = values[new_rows]
    differs = ~np.isnan(given) & ~_same(before, given)
    values[new_rows] = np.where(differs, given, before)
    changed = placed(differs.any(axis=1) & ~fresh, new_rows, len(added), False)
    agreeing = int((~fresh & ~(differs & ~np.isnan(before)).any(axis=1)).sum())

    whole = replace(stored, variables=variables, values=values, times=times)
    sources = (stored, old_rows), (new, new_rows)
    truths = [placed_labels(s.truth, rows, s, whole) for s, rows in sources if s.truth]
    outsides = [(s.outside, rows) for s, rows in sources if s.outside]
    whole = replace(whole, truth=_later_labels(truths), outside=_later_outside(outsides, whole))
    return Merged(whole, stored, old_rows, new_rows, added, changed, agreeing)


def _columns(cells: np.ndarray, of: Series, variables: tuple[str, ...], blank: float) -> np.ndarray:
    if of.variables == variables:
        return cells
    places = np.array([variables.index(name) for name in of.variables])
    return placed(cells.T, places, len(variables), blank).T


def _same(one: np.ndarray, other: np.ndarray) -> np.ndarray:
    """But for the rounding of a number that was written out and read again."""
    return np.isclose(one, other, rtol=1e-12, atol=0, equal_nan=True)


def same_times(times: np.ndarray, wanted: np.ndarray) -> np.ndarray:
    """The row of `times` for each of `wanted`, or -1. Rows that share a time pair up in order."""
    repeat = np.arange(len(wanted)) - wanted.searchsorted(wanted)
    rows = times.searchsorted(wanted) + repeat
    return np.where(rows < times.searchsorted(wanted, "right"), rows, -1)


def _twins(times: np.ndarray, had: np.ndarray, wanted: np.ndarray, given: np.ndarray) -> np.ndarray:
    """A file may hold only some of the rows at one time, so there equal values pair up first."""
    twins = same_times(times, wanted)
    unequal = wanted[(twins >= 0) & ~_same(had[twins], given).all(axis=1)]
    repeated = np.r_[times[1:][times[1:] == times[:-1]], wanted[1:][wanted[1:] == wanted[:-1]]]
    for time in np.intersect1d(unequal, repeated):
        own, theirs = (
            range(t.searchsorted(time), t.searchsorted(time, "right")) for t in (times, wanted)
        )
        by_values = defaultdict(list)
        for row in reversed(own):
            by_values[had[row].tobytes()].append(row)
        for row in theirs:
            twins[row] = (by_values[given[row].tobytes()] or [-1]).pop()
        left = sorted(row for rows in by_values.values() for row in rows)
        for row, twin in zip([row for row in theirs if twins[row] < 0], left, strict=False):
            twins[row] = twin
    return twins


def _later_labels(layers: list[Labels]) -> Labels | None:
    if len(layers) < 2:
        return next(iter(layers), None)
    old, new = layers
    types = tuple(dict.fromkeys(old.types + new.types))
    recoded = np.array([0, *(types.index(name) + 1 for name in new.types), UNLABELLED], np.int16)
    codes = np.where(new.known, recoded[new.codes], old.codes)
    if old.by_variable is None and new.by_variable is None:
        return Labels(codes, types)
    marks = (False if each.by_variable is None else each.by_variable for each in (new, old))
    return Labels(codes, types, np.where(new.known[:, None], *marks))


def _later_outside(layers: list[tuple[Outside, np.ndarray]], whole: Series) -> Outside | None:
    if not layers:
        return None
    flags, score = np.full((2, len(whole)), np.nan, np.float32)
    for outside, rows in layers:
        for all_rows, given in ((flags, outside.flags), (score, outside.score)):
            all_rows[rows] = np.where(np.isnan(given), all_rows[rows], given)
    return Outside(flags, score)


def _check_alike(stored: Series, new: Series, merged: Merged) -> None:
    """Where no shared rows vouch for it, new data must at least resemble the old."""
    if merged.agreeing >= ENOUGH or min(len(stored), merged.added.sum()) < ENOUGH:
        return
    steps = sorted(map(_pace, (stored, new)))
    among = (new.times > stored.times[0]) & (new.times < stored.times[-1])
    if steps[0] and steps[1] > OTHER_PACE * steps[0] and not among.all():
        raise OtherData("its rows come at quite another pace")
    # An outage follows on from what came before it. Far from that, less speaks for other data.
    gap = max(new.times[0] - stored.times[-1], stored.times[0] - new.times[-1])
    detached = gap > np.ptp(stored.times) / 10 and len(new) >= MANY
    for column in merged.series.values.T:
        known = ~np.isnan(column)
        old, fresh = column[known & ~merged.added], column[known & merged.added]
        if min(len(old), len(fresh)) < ENOUGH:
            continue
        far_off = np.abs(fresh - np.median(old)).min() > FAR_OFF * (np.ptp(old) or np.inf)
        if far_off or (detached and _lie_apart(old, fresh)):
            raise OtherData("its values are of quite another size")
        jumps, between = np.abs(np.diff(column[known])), np.diff(merged.added[known])
        usual = np.abs(np.diff(old)).mean()
        if between.sum() > len(fresh) and np.median(jumps[between]) > OTHER_PACE * usual:
            raise OtherData("its rows lie between the stored ones, and are unlike them")


def _lie_apart(old: np.ndarray, fresh: np.ndarray) -> bool:
    """Both vary, and between their usual ranges is more room than either takes."""
    (low, high), (bottom, top) = (np.quantile(each, [0.05, 0.95]) for each in (old, fresh))
    widths = high - low, top - bottom
    return bool(min(widths) > 0 and max(bottom - high, low - top) > max(widths))


def _pace(series: Series) -> float:
    return usual_step(series.times[-1000:])


def _overlap_at(stored: Series, new: Series) -> int | None:
    """The stored row from which `new` repeats the stored values, if it unmistakably does."""
    if stored.variables != new.variables or len(np.unique(new.values[: 8 * ENOUGH])) < 2:
        return None
    for first in np.flatnonzero(_same(stored.values, new.values[0]).all(axis=1)).tolist():
        shared = min(len(stored) - first, len(new))
        if shared >= ENOUGH and all(
            _same(stored.values[first : first + rows], new.values[:rows]).all()
            for rows in (ENOUGH, shared)  # the first is quick to fail
        ):
            return first if len(np.unique(new.values[:shared], axis=0)) > 2 else None
    return None


def _timed_from(stored: Series, new: Series, first: int) -> Series:
    known = stored.times[first : first + len(new)]
    later = (_pace(stored) or 1) * np.arange(1, len(new) - len(known) + 1)
    later = later.astype("m8[us]" if stored.dated else stored.times.dtype)
    return replace(new, times=np.r_[known, stored.times[-1] + later])
