"""Ranges of points. A range counts from 0 in time order, and its stop is excluded.

Many ranges are an array with a row of (start, stop) for each.
"""

from collections.abc import Iterable, Sequence

import numpy as np

from ssal_core.data.series import Series

Range = tuple[int, int]
Span = tuple[str, int, int]  # a range of the series with this name


def as_ranges(ranges: Iterable[Sequence[int]]) -> np.ndarray:
    return np.array(list(ranges), int).reshape(-1, 2)


def as_list(ranges: np.ndarray) -> list[Range]:
    return [(start, stop) for start, stop in ranges.tolist()]


def meet(one: Span, other: Span) -> bool:
    return one[0] == other[0] and one[1] < other[2] and one[2] > other[1]


def enclosing(span: Span, ranges: Iterable[Range]) -> Span:
    starts, stops = zip(span[1:], *ranges, strict=True)
    return span[0], min(starts), max(stops)


def touching(ranges: np.ndarray, start: int, stop: int) -> np.ndarray:
    return ranges[(ranges[:, 0] < stop) & (ranges[:, 1] > start)]


def joined(ranges: np.ndarray, gap: int = 0) -> np.ndarray:
    """In order, and made one wherever they overlap or at most `gap` points lie between them."""
    if len(ranges) == 0:
        return ranges
    starts, stops = ranges[np.argsort(ranges[:, 0], kind="stable")].T
    stops = np.maximum.accumulate(stops)
    apart = starts[1:] - stops[:-1] > gap
    return np.column_stack([starts[np.r_[True, apart]], stops[np.r_[apart, True]]])


def between(ranges: np.ndarray, length: int) -> np.ndarray:
    """What joined `ranges` leave free of the points 0 to `length`."""
    free = np.r_[0, ranges.ravel(), length].reshape(-1, 2)
    return free[free[:, 0] < free[:, 1]]


def without(ranges: np.ndarray, taken: np.ndarray, length: int) -> np.ndarray:
    """The parts of `ranges` that `taken` does not cover, where all lie within `length` points."""
    return between(joined(np.r_[between(joined(ranges), length), taken]), length)


def covered(ranges: np.ndarray, starts: np.ndarray, stops: np.ndarray) -> np.ndarray:
    """How many points from each start to its stop lie in the joined `ranges`."""
    if len(ranges) == 0:
        return np.zeros(len(starts), int)
    before = np.r_[0, np.diff(ranges).cumsum()].repeat(2)[1:-1]
    up_to_start, up_to_stop = (np.interp(at, ranges.ravel(), before) for at in (starts, stops))
    return np.rint(up_to_stop - up_to_start).astype(int)


def members(starts: np.ndarray, stops: np.ndarray) -> np.ndarray:
    """Every number in each range, one range after another."""
    lengths = stops - starts
    return np.arange(lengths.sum()) + np.repeat(stops - lengths.cumsum(), lengths)


class Timeline:
    """All series end to end, so that one array can hold ranges of them all.

    A spare point follows each series, which keeps the ranges of two series from meeting.
    """

    def __init__(self, dataset: Sequence[Series]) -> None:
        self.names = [series.name for series in dataset]
        self.positions = {name: position for position, name in enumerate(self.names)}
        lengths = np.array([len(series) for series in dataset])
        self.stops = (lengths + 1).cumsum() - 1
        self.starts = self.stops - lengths
        self.length = int(self.stops[-1]) + 1

    def start_of(self, name: str) -> int:
        return int(self.starts[self.positions[name]])

    def series_at(self, points: np.ndarray) -> np.ndarray:
        return self.stops.searchsorted(points)

    def confine(self, moved: np.ndarray, ranges: np.ndarray) -> np.ndarray:
        """Keep each of `moved` within the series of the range that it came from."""
        series = self.series_at(ranges[:, 0])
        return moved.clip(self.starts[series, None], self.stops[series, None])

    def place(self, spans: Iterable[Span]) -> np.ndarray:
        return as_ranges((at + a, at + b) for name, a, b in spans for at in [self.start_of(name)])

    def span(self, start: int, stop: int) -> Span:
        position = int(self.stops.searchsorted(start))
        at = int(self.starts[position])
        return self.names[position], int(start) - at, int(stop) - at


def blanked_in(array: np.ndarray, ranges: Iterable[Sequence[int]], blank: float) -> np.ndarray:
    """A copy with `blank` in the rows of these ranges."""
    array = array.copy()
    array[members(*as_ranges(ranges).T)] = blank
    return array
