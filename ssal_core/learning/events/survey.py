"""Events as verdicts on windows, so that both learners can be scored alike."""

import numpy as np

from ssal_core.data.ranges import Timeline, covered, members
from ssal_core.features.windows import Windows
from ssal_core.learning.learner import Guesses, Survey
from ssal_core.learning.said import Said
from ssal_core.learning.verdicts import ANOMALOUS, NORMAL, THRESHOLD, UNKNOWN


def survey(
    windows: Windows, timeline: Timeline, said: Said, guesses: list[Guesses], pseudo: np.ndarray
) -> Survey:
    """`pseudo` holds the ranges that self-training learned from."""
    offset = timeline.starts[windows.series]
    starts, stops = windows.starts + offset, windows.stops + offset

    def touched_by(ranges: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        return stops.searchsorted(ranges[:, 0], "right"), starts.searchsorted(ranges[:, 1])

    probability = np.zeros(len(windows), np.float32)
    for each in guesses:
        first, last = touched_by(each.ranges)
        np.maximum.at(probability, members(first, last), each.chance.repeat(last - first))
    answered, labelled = np.full((2, len(windows)), UNKNOWN, np.int8)
    answered[covered(said.normal, starts, stops) == stops - starts] = NORMAL
    vague_middles = said.vague.sum(axis=1, keepdims=True) // 2 + [0, 1]
    answered[members(*touched_by(np.r_[said.events, vague_middles]))] = ANOMALOUS
    labelled[members(*touched_by(pseudo))] = ANOMALOUS
    labelled[(answered != UNKNOWN) | (probability <= THRESHOLD)] = UNKNOWN
    return Survey(probability, answered, labelled)
