"""How right the exported labels are, against the work that they took.

Work is counted in actions: one for each screenful looked at, and one for each event dragged.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ssal_core.data.answers import Answer
from ssal_core.data.ranges import Range, Timeline, as_ranges, covered, joined, without
from ssal_core.data.series import Series, runs
from ssal_core.evaluation.metrics import HALF, Counts, Matches
from ssal_core.learning.learner import Learner

SCREEN = 500  # points that one action looks at
ACCEPTED = 0.8  # the overlap from which a person takes a proposal as it is
NONE = as_ranges([])


class LabelScores(NamedTuple):
    point_f1: float
    event_f1: float  # an event is found, or a labelled range right, if half of it is shared


class Truth:
    """The hidden labels of all series, as ranges on the timeline."""

    def __init__(self, dataset: Sequence[Series], timeline: Timeline) -> None:
        self._length = timeline.length
        labelled = [(s.truth, timeline.start_of(s.name)) for s in dataset if s.truth]
        self.events = np.concatenate([NONE, *(runs(each.anomalous) + at for each, at in labelled)])
        self.known = np.concatenate([NONE, *(runs(each.known) + at for each, at in labelled)])

    def score(self, labels: np.ndarray, excluded: np.ndarray = NONE) -> LabelScores:
        """Over all points that have a hidden label and are not excluded as bad data."""
        everything = as_ranges([(0, self._length)])
        unscored = np.r_[without(everything, self.known, self._length), excluded]
        flagged, events = (without(each, unscored, self._length) for each in (labels, self.events))
        hits = int(covered(events, *flagged.T).sum())
        false, missed = (int(np.diff(each).sum()) - hits for each in (flagged, events))
        return LabelScores(Counts(hits, false, missed).f1, Matches.of(flagged, events, HALF).f1)

    def by_hand(self) -> list[tuple[int, LabelScores]]:
        """After each page: the actions so far, with every event dragged, and the labels' scores."""
        pages = np.concatenate([np.arange(start, stop, SCREEN) for start, stop in self.known])
        page = pages.searchsorted(self.events[:, 0], "right") - 1
        drags, points = (
            np.r_[0, np.bincount(page, weights, len(pages)).cumsum()]
            for weights in (None, np.diff(self.events)[:, 0])
        )
        scores = (
            (2 * found / np.maximum(found + found[-1], 1)).tolist() for found in (points, drags)
        )
        actions = (drags + np.arange(len(drags))).tolist()
        return list(zip(actions, map(LabelScores, *scores, strict=True), strict=True))


def labels_of(learner: Learner) -> np.ndarray:
    """The anomalous ranges that an export would hold, where every answer has taught."""
    timeline, said = learner.timeline, learner.said
    vague = (timeline.span(*each) for each in said.vague)
    chosen = timeline.place((span[0], *each) for span in vague for each in learner.proposal(span))
    return np.r_[said.events, chosen, learner.events().ranges]


def match(ranges: Sequence[Range], proposed: Sequence[Range]) -> float:
    """The points that the two share, as a share of their union."""
    given, offered = joined(as_ranges(ranges)), joined(as_ranges(proposed))
    either = np.diff(joined(np.r_[given, offered])).sum()
    return float(covered(given, *offered.T).sum() / either) if either else 1.0


def actions_for(answer: Answer, proposed: Sequence[Range], accepted: float = ACCEPTED) -> int:
    """Ranges that `match` the proposal this well go with the key; others are each dragged."""
    looks = -(-(answer.stop - answer.start) // SCREEN)
    return looks if match(answer.ranges, proposed) >= accepted else looks + len(answer.ranges)
