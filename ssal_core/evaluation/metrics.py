"""Precision, recall and F1, from counts that can be added up. What is undefined is NaN."""

from dataclasses import dataclass

import numpy as np

from ssal_core.data.ranges import covered


@dataclass(frozen=True)
class Counts:
    hits: int = 0
    false_alarms: int = 0
    misses: int = 0

    @classmethod
    def of(cls, flags: np.ndarray, truth: np.ndarray) -> Counts:
        hits = int(np.count_nonzero(flags & truth))
        return cls(hits, int(np.count_nonzero(flags)) - hits, int(np.count_nonzero(truth)) - hits)

    def __add__(self, other: Counts) -> Counts:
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
        return f1_of(self.precision, self.recall)


@dataclass(frozen=True)
class Matches:
    """True events against unbroken stretches of flags. They need not match one to one."""

    found: int = 0
    missed: int = 0
    right: int = 0
    false: int = 0

    @classmethod
    def of(cls, flagged: np.ndarray, events: np.ndarray, least: float) -> Matches:
        """A range matches if the other kind covers any of it, and at least the share `least`."""
        found, right = (
            int(np.sum(covered(others, *own.T) >= np.maximum(least * np.diff(own)[:, 0], 1)))
            for own, others in ((events, flagged), (flagged, events))
        )
        return cls(found, len(events) - found, right, len(flagged) - right)

    def __add__(self, other: Matches) -> Matches:
        pairs = zip(vars(self).values(), vars(other).values(), strict=True)
        return Matches(*map(sum, pairs))

    @property
    def f1(self) -> float:
        precision = share(self.right, self.right + self.false)
        return f1_of(precision, share(self.found, self.found + self.missed))

    @property
    def incident_f1(self) -> float:
        """Unlike `f1`, it counts an event once, however many scattered flags fall in it."""
        return Counts(self.found, self.false, self.missed).f1


# How much of an event must be flagged. Evaluation asks if it was noticed, and labels must be whole.
ANY_OVERLAP, HALF = 0.0, 0.5


def share(part: float, whole: float) -> float:
    return part / whole if whole else np.nan


def f1_of(precision: float, recall: float) -> float:
    """Undefined where there is nothing to find, and 0 where none of it is found."""
    if np.isnan(recall):
        return np.nan
    return 2 * precision * recall / (precision + recall) if recall else 0.0


def average_precision(truth: np.ndarray, scores: np.ndarray) -> float:
    """As scikit-learn's, which would take a second to import: the precision at each anomaly."""
    everything, anomalous = np.sort(scores), np.sort(scores[truth])
    hits, flags = (len(each) - each.searchsorted(anomalous) for each in (anomalous, everything))
    return share(float((hits / flags).sum()), len(anomalous))
