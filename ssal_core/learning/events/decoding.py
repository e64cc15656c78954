"""From overlapping candidates to whole events."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from ssal_core.data.ranges import Timeline
from ssal_core.features.candidates import Candidates
from ssal_core.learning.events.edges import with_margins
from ssal_core.learning.final_labels import ModelOutput
from ssal_core.learning.verdicts import THRESHOLD

BRIDGED = 0.14  # a gap between two events, as a share of their lengths
FAINTEST = 0.012  # the probability under which a candidate is not worth a place


@dataclass(frozen=True, eq=False)
class Sites:
    """The best candidate at each place where there is one, in the order of the timeline."""

    ids: np.ndarray
    ranges: np.ndarray  # with the margins that people give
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
    ranges: np.ndarray, chance: np.ndarray, fit: np.ndarray, margins: np.ndarray, timeline: Timeline
) -> Sites:
    ids = choose(ranges, chance, fit, FAINTEST)
    series = timeline.series_at(ranges[ids, 0])
    drawn = timeline.confine(with_margins(ranges[ids], margins), ranges[ids])
    # A gap that is short beside the events on both sides of it is no recovery.
    likely = np.flatnonzero(chance[ids] > THRESHOLD)
    left, right, lengths = likely[:-1], likely[1:], drawn[:, 1] - drawn[:, 0]
    gaps = drawn[right, 0] - drawn[left, 1]
    bridged = (gaps > 0) & (gaps <= BRIDGED * (lengths[left] + lengths[right]))
    bridged &= series[left] == series[right]
    drawn[left[bridged], 1] = drawn[right[bridged], 0]
    return Sites(ids, drawn, chance[ids], fit[ids])


def paint(
    values: np.ndarray, sites: Sites, candidates: Candidates, chance: np.ndarray
) -> ModelOutput:
    """One series' sites as points. `chance` is that of each of its candidates."""
    ranges, variable, related = (candidates[name] for name in ("range", "variable", "related"))
    chance = chance / (1 + related)  # a broken relation does not tell which variable broke it
    blame, score = np.zeros(values.shape, np.float32), np.zeros(len(values), np.float32)
    flags = np.zeros(values.shape, bool)
    lively = np.flatnonzero(chance > FAINTEST)
    for index in lively[chance[lively].argsort()].tolist():
        blame[slice(*ranges[index]), variable[index]] = chance[index]
    for index in sites.chance.argsort().tolist():
        part, own = slice(*sites.ranges[index]), variable[sites.ids[index]]
        score[part] = sites.chance[index]
        if sites.chance[index] > THRESHOLD:
            flags[part] |= (blame[part] > THRESHOLD).mean(axis=0) >= 0.3
            flags[part, own] |= not (related[sites.ids[index]] and flags[part].any(axis=1).all())
    blank = np.isnan(values).all(axis=1)
    flags[blank], score[blank], blame[blank] = False, 0, 0
    return ModelOutput(flags, score, blame)
