"""A time series and its labels. Every per-point array is in time order."""

from dataclasses import dataclass, replace
from enum import IntEnum

import numpy as np

UNTYPED = "anomaly"  # the type of an anomaly that nobody has named
UNLABELLED = -1  # the code of a point that nobody has labelled yet


@dataclass(frozen=True, eq=False)
class Labels:
    """Which points are anomalous, of what type and, where known, on which variables."""

    codes: np.ndarray  # int16 a point: 0 is normal, k is `types[k - 1]`, or `UNLABELLED`
    types: tuple[str, ...] = (UNTYPED,)
    by_variable: np.ndarray | None = None  # bool, points × variables

    @property
    def anomalous(self) -> np.ndarray:
        return self.codes > 0

    @property
    def known(self) -> np.ndarray:
        """The points that have a label. The others are neither anomalous nor normal."""
        return self.codes != UNLABELLED

    def variables_in(self, start: int, stop: int, names: tuple[str, ...]) -> tuple[str, ...]:
        """Those of `names` that are at fault somewhere in the range; none if that is unknown."""
        if self.by_variable is None:
            return ()
        return tuple(names[i] for i in np.flatnonzero(self.by_variable[start:stop].any(axis=0)))


@dataclass(frozen=True, eq=False)
class Outside:
    """What the user's own detector says: float32 a point, and NaN where it says nothing."""

    flags: np.ndarray  # 1 is an alarm
    score: np.ndarray  # on any scale; higher is more anomalous

    @classmethod
    def of(cls, flags: np.ndarray | None, score: np.ndarray | None) -> Outside | None:
        """`flags` may have a column for each variable."""
        if (given := score if flags is None else flags) is None:
            return None
        both = np.full((2, len(given)), np.nan, np.float32)
        if flags is not None:
            both[0] = flags.reshape(len(flags), -1).max(axis=1)
        if score is not None:
            both[1] = np.where(np.isfinite(score), score, np.nan)
        return cls(*both)


@dataclass(frozen=True, eq=False)
class Series:
    name: str
    variables: tuple[str, ...]
    values: np.ndarray  # float64, points × variables; NaN is a gap
    times: np.ndarray  # datetime64[us] in UTC or without a zone; numbers where time is in steps
    truth: Labels | None = None  # hidden: for the simulated expert and evaluation only
    generated: bool = False
    outside: Outside | None = None
    settled: int = 0  # of a series that grows: its first rows, which recent additions left alone
    uncleaned: np.ndarray | None = None  # the values with their bad data, where that is blanked

    def __len__(self) -> int:
        return len(self.values)

    def bare(self, rows: slice) -> Series:
        """Some rows' values and times, and nothing else that is known of them."""
        part = replace(self, values=self.values[rows], times=self.times[rows])
        uncleaned = None if self.uncleaned is None else self.uncleaned[rows]
        return replace(part, truth=None, outside=None, settled=0, uncleaned=uncleaned)

    def from_row(self, first: int) -> Series:
        """The rest of it, without hidden labels."""
        own = self.outside and Outside(self.outside.flags[first:], self.outside.score[first:])
        return replace(self.bare(slice(first, None)), outside=own)

    @property
    def folder(self) -> str:
        return self.name.rpartition("/")[0]

    @property
    def dated(self) -> bool:
        return self.times.dtype.kind == "M"


class Source(IntEnum):
    """Who decided a label. A higher source beats a lower one."""

    MODEL = 0
    SIMULATED = 1
    PERSON = 2
    EXCLUDED = 3  # of a point that a person called bad data; never of an answer


@dataclass(frozen=True, eq=False)
class FinalLabels:
    """The product's result for one series."""

    labels: Labels  # `by_variable` is always given
    score: np.ndarray  # float32 a point, 0 to 1: the model's belief that it is anomalous
    source: np.ndarray  # uint8 a point: a `Source`
    notes: tuple[tuple[int, int, str], ...] = ()  # each with the range that it is about


def runs(mask: np.ndarray) -> np.ndarray:
    """The stretches where `mask` is true, as rows of (start, stop), stop excluded."""
    return np.flatnonzero(np.diff(mask, prepend=False, append=False)).reshape(-1, 2)
