"""The centres, reaches and shapes that the pool is made of. Each is computed when first used."""

from collections.abc import Callable, Iterator
from functools import cached_property

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from ssal_core.features.classic import ranges
from ssal_core.features.classic.ranges import over_short_ranges
from ssal_core.features.tracks import Track


class Statistics:
    """One signal of one track. `stats[name]` is one number, or one for each window."""

    def __init__(self, track: Track, signal: str, overlap: bool) -> None:
        self.size, self.overlap, self.starts = track.size, overlap, track.starts
        # n points have n - 1 differences; a lone point counts as no change.
        self.lost = int(signal == "differences" and track.size > 1)
        self.signal = track.values
        if signal == "differences":
            self.signal = np.abs(np.diff(track.values)) if self.lost else np.zeros(1)
        self.width = track.size - self.lost
        self.stops = track.starts + self.width
        self.before = np.maximum(track.starts - self.lost, 0)  # where earlier points' signal ends
        self._known: dict[str, np.ndarray] = {}

    def __getitem__(self, name: str) -> np.ndarray:
        if name not in self._known:
            self._known[name] = DEFINITIONS[name](self)
        return self._known[name]

    def blocks(self, values: int = ranges.BLOCK) -> Iterator[tuple[slice, np.ndarray]]:
        """The windows' signal as rows, about `values` numbers at a time."""
        rows = sliding_window_view(self.signal, self.width)
        step = max(values // self.width, 1)
        for first in range(0, len(self.starts), step):
            block = slice(first, first + step)
            yield block, rows[self.starts[block]]

    @cached_property
    def own(self) -> dict[str, np.ndarray]:
        """What each window's own signal gives."""
        summary = np.hstack([_summarise(rows) for _, rows in self.blocks()])
        return dict(zip(("min", "max", "median", "mean", "sd", "skew"), summary, strict=True))

    def recent(self, statistic: Callable, stops: np.ndarray, windows: float) -> np.ndarray:
        length = int(windows * self.size) - self.lost
        return over_short_ranges(statistic, self.signal, stops, length)

    def recent_median_of_means(self) -> np.ndarray:
        count, gap = (10, 1) if self.overlap else (5, 0)
        stops = np.maximum(np.arange(len(self.starts)) - gap, 0)
        return over_short_ranges(ranges.median, self.own["mean"], stops, count)

    def relative(self, statistic: str, floor: np.ndarray | float) -> np.ndarray:
        """Where a window's statistic lies between `floor` and its maximum."""
        span = self.own["max"] - floor
        halves = np.full(len(span), 0.5)
        return np.divide(self.own[statistic] - floor, span, out=halves, where=span != 0)


def _summarise(rows: np.ndarray) -> np.ndarray:
    rows.sort(axis=1)
    width, lowest = rows.shape[1], rows[:, 0]
    median = (rows[:, (width - 1) // 2] + rows[:, width // 2]) / 2
    centred = rows - lowest[:, None]  # so that a flat window's SD is exactly 0
    rise = centred.sum(axis=1) / width
    centred -= rise[:, None]
    sd = np.sqrt(np.einsum("ij,ij->i", centred, centred) / width)
    centred /= np.where(sd > 0, sd, 1)[:, None]
    skew = np.einsum("ij,ij,ij->i", centred, centred, centred) / width
    return np.array([lowest, rows[:, -1], median, lowest + rise, sd, skew])


DEFINITIONS: dict[str, Callable[[Statistics], np.ndarray]] = {
    "series_mean": lambda s: s.signal[0] + (s.signal - s.signal[0]).mean(),
    "series_median": lambda s: np.median(s.signal),
    "series_median_of_means": lambda s: np.median(s.own["mean"]),
    "series_max_of_means": lambda s: s.own["mean"].max(),
    "history_mean": lambda s: ranges.prefix_means(s.signal, s.stops),
    "history_median": lambda s: ranges.prefix_medians(s.signal, s.stops),
    "history_median_of_means": lambda s: ranges.prefix_medians(
        s.own["mean"], np.arange(len(s.starts))
    ),
    "recent_mean": lambda s: s.recent(ranges.mean, s.stops, 6),
    "recent_median": lambda s: s.recent(ranges.median, s.stops, 6),
    "recent_median_of_means": Statistics.recent_median_of_means,
    "window_mean": lambda s: s.own["mean"],
    "window_median": lambda s: s.own["median"],
    "mean_sd": lambda s: s.own["sd"].mean(),
    "max_sd": lambda s: s.own["sd"].max(),
    "history_sd": lambda s: ranges.prefix_sds(s.signal, s.before),
    "recent_sd": lambda s: s.recent(ranges.sd, s.before, 5.5 if s.overlap else 5),
    "window_sd": lambda s: s.own["sd"],
    "mean_in_range": lambda s: s.relative("mean", s.own["min"]),
    "mean_over_max": lambda s: s.relative("mean", 0),
    "median_in_range": lambda s: s.relative("median", s.own["min"]),
    "median_over_max": lambda s: s.relative("median", 0),
    "skew_gap": lambda s: s.own["skew"].mean() - s.own["skew"],
    "skew": lambda s: s.own["skew"],
}
