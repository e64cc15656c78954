"""Where windows lie. A window's id is its row in the pool and never changes."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ssal_core.data.ranges import Span


def window_starts(points: int, size: int, overlap: bool) -> np.ndarray:
    """Starts at 0, step, 2·step…, then one window that ends on the last point if any remain.

    A series shorter than `size` has one short window.
    """
    last = max(points - size, 0)
    step = max(size // 2, 1) if overlap else size
    return np.append(np.arange(0, last, step), last)


def any_in_windows(mask: np.ndarray, starts: np.ndarray, stops: np.ndarray) -> np.ndarray:
    """Whether each window holds a point where `mask` is true."""
    marked = np.flatnonzero(mask)
    return np.searchsorted(marked, stops) > np.searchsorted(marked, starts)


@dataclass(frozen=True, eq=False)
class Windows:
    """All windows of a data set, series after series."""

    series: np.ndarray  # each window's series, as a position in the data set
    starts: np.ndarray
    stops: np.ndarray
    offsets: np.ndarray  # series i owns the ids offsets[i] to offsets[i + 1]

    @classmethod
    def over(cls, lengths: Sequence[int], size: int, overlap: bool) -> Windows:
        each = [window_starts(length, size, overlap) for length in lengths]
        counts = [len(starts) for starts in each]
        series = np.repeat(np.arange(len(each)), counts)
        starts = np.concatenate(each)
        stops = np.minimum(starts + size, np.asarray(lengths)[series])
        return cls(series, starts, stops, np.cumsum([0, *counts]))

    def __len__(self) -> int:
        return len(self.starts)

    def span(self, window: int, names: Sequence[str]) -> Span:
        return names[self.series[window]], int(self.starts[window]), int(self.stops[window])

    def of(self, series: int) -> slice:
        return slice(int(self.offsets[series]), int(self.offsets[series + 1]))

    def touching(self, series: int, start: int, stop: int) -> slice:
        """The windows that share a point with the range."""
        own = self.of(series)
        first = own.start + np.searchsorted(self.stops[own], start, side="right")
        return slice(int(first), int(own.start + np.searchsorted(self.starts[own], stop)))

    def inside(self, series: int, start: int, stop: int) -> slice:
        """The windows that lie wholly in the range."""
        own = self.of(series)
        last = own.start + np.searchsorted(self.stops[own], stop, side="right")
        return slice(int(own.start + np.searchsorted(self.starts[own], start)), int(last))

    def around(self, series: int, start: int, stop: int) -> slice:
        """The windows that hold the whole range."""
        return self.touching(series, stop - 1, start + 1)

    def holding(self, masks: Sequence[np.ndarray]) -> np.ndarray:
        """Whether each window holds a marked point, given one mask for each series."""
        owned = map(self.of, range(len(masks)))
        return np.concatenate(
            [
                any_in_windows(mask, self.starts[own], self.stops[own])
                for mask, own in zip(masks, owned, strict=True)
            ]
        )
