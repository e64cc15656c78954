"""What the answers say about the candidates that they touch."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.special import expit

from ssal_core.data.ranges import covered, joined, members
from ssal_core.learning.events.tuning import Tuning
from ssal_core.learning.said import Said

BACKGROUND = 300  # unanswered candidates
SEEN = 0.6  # the share of a candidate that must be answered for it to count as normal
GLANCE = 250  # or this many points, where a question shows only a part of a long one
MATCHING = 0.3  # the overlap from which a range is about an incident or an answer
LONE = 0.3  # the weight of an incident that may be a slip of the hand
VERSIONS = 3  # of an incident, that count in full towards the fit


@dataclass(frozen=True, eq=False)
class Coverage:
    """The candidates that answers touch, and how many of their points were answered each way."""

    ids: np.ndarray
    ranges: np.ndarray
    normal: np.ndarray
    anomalous: np.ndarray
    excluded: np.ndarray

    @property
    def lengths(self) -> np.ndarray:
        return self.ranges[:, 1] - self.ranges[:, 0]

    @property
    def judged(self) -> np.ndarray:
        """Bad data is no incident, so what lies in it counts as normal."""
        cleared = self.normal + self.excluded >= np.minimum(SEEN * self.lengths, GLANCE)
        return cleared | (self.anomalous > 0)

    @property
    def spent(self) -> np.ndarray:
        """Those that can no longer be an event. Of a long one, a short part may be answered."""
        unfinished = (self.normal == 0) & (3 * self.anomalous < self.lengths)
        return (self.judged & ~unfinished) | (self.normal + self.excluded > 0.2 * self.lengths)


def coverage(ranges: np.ndarray, said: Said) -> Coverage:
    counts = np.array(
        [covered(each, *ranges.T) for each in (said.normal, said.events, said.excluded)]
    )
    ids = np.flatnonzero(counts.any(axis=0))
    return Coverage(ids, ranges[ids], *counts[:, ids])


def best_match(ranges: np.ndarray, events: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For each range: the event that it matches best, and their overlap."""
    firsts = events[:, 1].searchsorted(ranges[:, 0], "right").clip(0, len(events) - 1)
    lasts = np.maximum(events[:, 0].searchsorted(ranges[:, 1]), firsts + 1)
    owner, event = np.arange(len(ranges)).repeat(lasts - firsts), members(firsts, lasts)
    match = overlap(*ranges[owner].T, *events[event].T)
    best = np.lexsort((match, owner))[(lasts - firsts).cumsum() - 1]
    return event[best], match[best]


def overlap(start: np.ndarray, stop: np.ndarray, first: np.ndarray, last: np.ndarray) -> np.ndarray:
    """The points that two ranges share, as a share of their union."""
    shared = np.maximum(np.minimum(stop, last) - np.maximum(start, first), 0)
    return shared / np.maximum(stop - start + last - first - shared, 1)


@dataclass(frozen=True, eq=False)
class Examples:
    ids: np.ndarray
    anomalous: np.ndarray
    weight: np.ndarray  # 1 for an incident
    match: np.ndarray  # its overlap with its incident
    match_weight: np.ndarray

    @classmethod
    def of(cls, ids: np.ndarray, *columns: np.ndarray | float) -> Self:
        return cls(ids, *(np.full(len(ids), each, np.float32) for each in columns))

    def __getitem__(self, rows: np.ndarray | slice) -> Self:
        return type(self)(**{name: array[rows] for name, array in vars(self).items()})

    def __add__(self, more: Self) -> Self:
        pairs = zip(vars(self).values(), vars(more).values(), strict=True)
        return type(self)(*map(np.concatenate, pairs))


def examples_of(
    touched: Coverage,
    drawn: np.ndarray,
    said: Said,
    crowd: np.ndarray,
    prior: np.ndarray,
    tuning: Tuning,
) -> Examples:
    """`drawn` is how each touched candidate would be proposed, with the edges learned so far.

    An incident weighs 1 whatever its length, and that goes to the candidates that match it best.
    Spikes inside an outage are thus no examples of spikes, and one long drag floods nothing.
    """
    events, anomalous = said.events, 2 * touched.anomalous >= touched.lengths
    weight = crowd[touched.ids] ** -tuning.crowding
    match, match_weight = np.zeros((2, len(touched.ids)))
    if len(cleared := joined(np.r_[said.normal, said.excluded])):
        singled_out = best_match(touched.ranges, cleared)[1] >= MATCHING
        weight *= np.where(singled_out, tuning.singled_out, 1)
    if len(near := np.flatnonzero(touched.anomalous)):
        event, match[near] = best_match(drawn[near], events)
        anomalous[near] |= match[near] > 0.5
        best = np.full(len(events), MATCHING)  # an incident that nothing matches teaches little
        np.maximum.at(best, event, match[near])
        standing, inside = match[near] / best[event], anomalous[near]
        claim = standing**3 * inside
        share = claim / np.maximum(np.bincount(event, claim)[event], 1)
        # One unlike all others in length may be a slip, the more so if the prior sees nothing.
        trust = LONE * (LONE + 2 * expit(prior[touched.ids[near]]))
        share *= np.where(_alone(events)[event], trust, 1)
        weight[near] = np.where(inside, share, weight[near] * (1 - standing))
        versions = np.maximum(np.bincount(event, inside)[event] / VERSIONS, 1)
        match_weight[near] = tuning.edges * inside / versions
    return Examples.of(touched.ids, anomalous, weight, match, match_weight)[touched.judged]


def _alone(events: np.ndarray) -> np.ndarray:
    sizes = np.log(events[:, 1] - events[:, 0])
    ordered = np.sort(sizes)
    return ordered.searchsorted(sizes + 1) - ordered.searchsorted(sizes - 1) == 1


def background(unanswered: np.ndarray, prior: np.ndarray, tuning: Tuning) -> Examples:
    """A sample of the unanswered candidates, labelled by the prior, and each weighing little.

    It holds the model in place where candidates are many, so that a few answers of one kind
    change the verdict on what resembles them and not on everything.
    """
    ids = unanswered[:: len(unanswered) // BACKGROUND + 1]
    return Examples.of(ids, expit(prior[ids]), tuning.background / BACKGROUND, 0, 0)


def vague_examples(vague: np.ndarray, ranges: np.ndarray, prior: np.ndarray) -> Examples:
    """Where an answer gave no points, the likeliest candidate within it is the example."""
    inside = np.flatnonzero(2 * covered(vague, *ranges.T) > ranges[:, 1] - ranges[:, 0])
    inside = inside[np.argsort(-prior[inside], kind="stable")]
    _, first = np.unique(vague[:, 1].searchsorted(ranges[inside].mean(axis=1)), return_index=True)
    return Examples.of(inside[first], 1, 1, 0, 0)
