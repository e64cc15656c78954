"""Where people put the edges of an incident, against where the candidates put them.

Some label a spike with a point on each side, and some a fault from when its cause began. Where a
level changes for good, some label all that follows, and some only the onset. These are habits of
whoever labels one kind of series, so each folder has its own.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.special import expit

from ssal_core.learning.events.examples import Coverage, best_match, overlap
from ssal_core.learning.events.profiles import Profiles

SIZE_STEP = 0.5
SIZES = np.arange(0, 12.1, SIZE_STEP)  # logarithms of lengths
MOST_EVENTS = 400
CHOICES = 15  # margins that are tried on each side
RELUCTANCE = 0.85  # the weight of a vote for no margins, where an answered incident has up to 1.5
ACCEPTABLE = 0.8  # the overlap from which a proposal is likely to be taken as it is
SLIGHT_POINTS, SLIGHT_SHARE = 2, 0.3  # one answer may add margins up to their sum
ONSET_SHARE = 0.4  # an incident at the onset of a lasting change takes at most this much of it
ONSET_VOTES = 2  # the lead that it takes, since a wrong habit would cut every lasting incident
ONSET_SLACK = 3  # points by which it may miss that onset


@dataclass(frozen=True, eq=False)
class Habits:
    folders: np.ndarray  # their codes, in order. Any other folder has no habits
    margins: np.ndarray  # folders × SIZES × 2: the points to add before and after
    onsets: np.ndarray  # folders × 2: the points before and after an onset; 0 for the whole change

    @classmethod
    def none(cls, folders: np.ndarray) -> Self:
        count = len(folders)
        return cls(folders, np.zeros((count, len(SIZES), 2), int), np.zeros((count, 2), int))

    def drawn(self, ranges: np.ndarray, folder: np.ndarray, lasting: np.ndarray) -> np.ndarray:
        """Candidates' ranges, as the people of their folders would draw them."""
        row = self.folders.searchsorted(folder).clip(0, len(self.folders) - 1)
        size = np.rint(np.log(ranges[:, 1] - ranges[:, 0]) / SIZE_STEP).astype(int)
        whole = ranges + self.margins[row, np.minimum(size, len(SIZES) - 1)] * [-1, 1]
        onset = onset_of(ranges, lasting)[:, None] + self.onsets[row] * [-1, 1]
        only_onset = (lasting != 0) & self.onsets[row].any(axis=1)
        known = self.folders[row] == folder
        return np.where(known[:, None], np.where(only_onset[:, None], onset, whole), ranges)


def onset_of(ranges: np.ndarray, lasting: np.ndarray) -> np.ndarray:
    return np.where(lasting < 0, ranges[:, 1], ranges[:, 0])


def learn_habits(
    touched: Coverage, events: np.ndarray, profiles: Profiles, folders: np.ndarray
) -> Habits:
    habits = Habits.none(folders)
    if len(events) == 0:
        return habits
    ids, ranges = touched.ids, touched.ranges
    folder, lasting = profiles.folder[ids], profiles.traits["lasting"][ids]
    merit = expit(profiles.prior[ids]) * profiles.fit[ids]
    for code in np.unique(folder[touched.anomalous > 0]):
        row, own = folders.searchsorted(code), folder == code
        # Only a change that would have been proposed can have been cut back.
        changes = own & (lasting != 0) & (profiles.prior[ids] > 0)
        habits.onsets[row] = _onset_habit(ranges[changes], lasting[changes], merit[changes], events)
        near = own & (touched.anomalous > 0) & ~(changes & habits.onsets[row].any())
        if near.any():
            habits.margins[row] = _margins(*_best_versions(ranges[near], merit[near], events))
    return habits


def _onset_habit(
    ranges: np.ndarray, lasting: np.ndarray, merit: np.ndarray, events: np.ndarray
) -> np.ndarray:
    """Each incident at the onset of one of these lasting changes is a vote: for it, or for all."""
    onset = onset_of(ranges, lasting)
    around = np.column_stack([onset - ONSET_SLACK, onset + ONSET_SLACK])
    event, match = best_match(around, events)
    voters = np.flatnonzero(match > 0)
    voters = voters[np.argsort(-merit[voters], kind="stable")]
    voters = voters[np.unique(event[voters], return_index=True)[1]]
    start, stop = events[event[voters]].T
    brief = stop - start < ONSET_SHARE * np.diff(ranges[voters])[:, 0]
    if np.where(brief, 1, -1).sum() < ONSET_VOTES:
        return np.zeros(2, int)
    reaches = np.column_stack([onset[voters] - start, stop - onset[voters]])[brief]
    return reaches[np.argsort(reaches.sum(axis=1), kind="stable")[(len(reaches) - 1) // 2]]


def _best_versions(
    ranges: np.ndarray, merit: np.ndarray, events: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """For the incidents that these candidates touch: the one that stands for each, and its own."""
    event, match = best_match(ranges, events)
    order = np.argsort(-merit * np.sqrt(match), kind="stable")
    event, first = np.unique(event[order], return_index=True)
    few = slice(None, None, len(event) // MOST_EVENTS + 1)
    return ranges[order[first]][few], events[event[few]]


def _margins(found: np.ndarray, given: np.ndarray) -> np.ndarray:
    """For each of SIZES, the margins that would have matched the answers best."""
    (start, stop), (true_start, true_stop) = found.T, given.T
    before, after = _choices(start - true_start), _choices(true_stop - stop)
    match = overlap(start - before[:, None, None], stop + after[:, None], true_start, true_stop)
    worth = (match + 0.5 * (match >= ACCEPTABLE)).reshape(-1, len(start))
    nearness = np.exp(-((SIZES[:, None] - np.log(stop - start)) ** 2) / 2)
    margins = np.stack(np.meshgrid(before, after, indexing="ij"), axis=-1).reshape(-1, 2)
    lengths, change = np.exp(SIZES)[:, None], np.abs(margins).sum(axis=1)
    gain = nearness @ worth.T + RELUCTANCE * lengths / (lengths + change)
    # A bold change, or a cut, must hold without its best witness: one drag may be a slip.
    bold = (change > SLIGHT_POINTS + SLIGHT_SHARE * lengths) | (margins < 0).any(axis=1)
    support = (worth - worth[change == 0]).astype(np.float32)
    best_witness = [(support * near).max(axis=1) for near in nearness.astype(np.float32)]
    gain -= bold * np.array(best_witness)
    gain[np.minimum(margins, 0).sum(axis=1) < -lengths / 2] = -1
    return margins[gain.argmax(axis=1)]


def _choices(seen: np.ndarray) -> np.ndarray:
    ranks = np.linspace(0, len(seen) - 1, CHOICES).round().astype(int)
    return np.union1d([0], np.sort(seen)[ranks])
