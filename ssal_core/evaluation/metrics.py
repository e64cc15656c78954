"""Precision, recall and F1, from counts that can be added up."""

from dataclasses import dataclass

import numpy as np


@dataclass(frozen=True)
class Counts:
    hits: int = 0
    false_alarms: int = 0
    misses: int = 0

    @classmethod
    def of(cls, flags: np.ndarray, truth: np.ndarray) -> "Counts":
        hits = int(np.count_nonzero(flags & truth))
        return cls(hits, int(np.count_nonzero(flags)) - hits, int(np.count_nonzero(truth)) - hits)

    def __add__(self, other: "Counts") -> "Counts":
        return Counts(
            self.hits + other.hits,
            self.false_alarms + other.false_alarms,
            self.misses + other.misses,
        )

    @property
    def precision(self) -> float:
        return share(self.hits, self.hits + self.false_alarms)

    @property
    def recall(self) -> float:
        return share(self.hits, self.hits + self.misses)

    @property
    def f1(self) -> float:
        return share(2 * self.hits, 2 * self.hits + self.false_alarms + self.misses)


def share(part: float, whole: float) -> float:
    """part / whole, and 0 where there is no whole, as scikit-learn has it."""
    return part / whole if whole else 0.0
