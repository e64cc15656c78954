"""From overlapping candidates to whole incidents."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from ssal_core.data.ranges import Timeline
from ssal_core.learning.events.edges import Habits, onset_of
from ssal_core.learning.events.profiles import Profiles
from ssal_core.learning.events.tuning import Tuning
from ssal_core.learning.verdicts import THRESHOLD

FAINTEST = 0.012  # the probability under which a candidate is not worth a place


@dataclass(frozen=True, eq=False)
class Sites:
    """The best candidate at each place where there is one, in the order of the timeline."""

    ids: np.ndarray
    ranges: np.ndarray  # as people would draw them
    focus: np.ndarray  # the point to show: the middle, or the onset of a lasting change
    chance: np.ndarray
    fit: np.ndarray

    def __getitem__(self, rows: np.ndarray | slice) -> Self:
        return type(self)(**{name: array[rows] for name, array in vars(self).items()})

    @property
    def flagged(self) -> Self:
        return self[self.chance > THRESHOLD]


def choose(ranges: np.ndarray, chance: np.ndarray, fit: np.ndarray, least: float) -> np.ndarray:
    """Candidates that do not overlap. The likely go first, and of them the best fitting."""
    ids = np.flatnonzero(chance > least)
    ids = ids[np.argsort(-(chance * fit + (chance > THRESHOLD))[ids], kind="stable")]
    # Each pass takes the best of every cluster of overlapping ones, and drops those that it meets.
    places, chosen = np.argsort(ranges[ids, 0], kind="stable"), [ids[:0]]
    while len(places):
        start, stop = ranges[ids[places]].T
        begins = np.r_[True, start[1:] >= np.maximum.accumulate(stop)[:-1]]
        chosen.append(ids[np.minimum.reduceat(places, np.flatnonzero(begins))])
        first, last = ranges[chosen[-1]][begins.cumsum() - 1].T
        places = places[(stop <= first) | (start >= last)]
    return np.sort(np.concatenate(chosen))


def decode(
    ranges: np.ndarray,
    profiles: Profiles,
    chance: np.ndarray,
    fit: np.ndarray,
    habits: Habits,
    timeline: Timeline,
    tuning: Tuning,
) -> Sites:
    ids = choose(ranges, chance, fit, FAINTEST)
    series, lasting = timeline.series_at(ranges[ids, 0]), profiles.traits["lasting"][ids]
    drawn = timeline.confine(habits.drawn(ranges[ids], profiles.folder[ids], lasting), ranges[ids])
    # A gap that is short beside the incidents on both sides of it is no recovery.
    likely = np.flatnonzero(chance[ids] > THRESHOLD)
    left, right, lengths = likely[:-1], likely[1:], drawn[:, 1] - drawn[:, 0]
    gaps = drawn[right, 0] - drawn[left, 1]
    bridged = (gaps > 0) & (gaps <= tuning.bridged * (lengths[left] + lengths[right]))
    bridged &= series[left] == series[right]
    drawn[left[bridged], 1] = drawn[right[bridged], 0]
    onset = onset_of(ranges[ids], lasting).clip(drawn[:, 0], drawn[:, 1] - 1)
    focus = np.where(lasting != 0, onset, drawn.sum(axis=1) // 2)
    return Sites(ids, drawn, focus, chance[ids], fit[ids])[lengths > 0]
