"""What a list of answers says about points and windows, once corrections are applied."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from ssal_core.data.answers import Answer
from ssal_core.data.series import runs
from ssal_core.features.extract import Pool
from ssal_core.learning.state import ANOMALOUS, NORMAL, UNKNOWN


@dataclass(frozen=True, eq=False)
class Verdicts:
    """One series, cut at `edges` into stretches that the answers treat alike."""

    answers: Sequence[Answer]
    edges: np.ndarray
    state: np.ndarray  # a stretch: NORMAL, ANOMALOUS (exactly) or UNKNOWN
    owner: np.ndarray  # a stretch: the position in `answers` of the one that decided it, or -1
    # Anomalous answers without exact ranges, each with the span that is not cleared as normal.
    vague: list[tuple[int, int, Answer]]

    def spans(self, state: int) -> np.ndarray:
        return self.edges[runs(self.state == state)]

    def stretches(self) -> list[tuple[int, int, int, Answer]]:
        """(start, stop, state, answer) of each stretch that an answer decided."""
        return [
            (start, stop, state, self.answers[owner])
            for (start, stop), state, owner in zip(
                pairwise(self.edges.tolist()), self.state.tolist(), self.owner, strict=True
            )
            if state != UNKNOWN
        ]


def resolve(answers: Sequence[Answer]) -> Verdicts:
    """Combine one series' answers: the higher rank wins, and then the later answer."""
    ordered = sorted((a for a in answers if a.verdict != "skip"), key=lambda a: a.rank)
    cuts = sorted({cut for a in ordered for span in ((a.start, a.stop), *a.ranges) for cut in span})
    edges = np.array(cuts or [0])
    position = {cut: index for index, cut in enumerate(cuts)}
    state = np.full(len(edges) - 1, UNKNOWN, np.int8)
    owner = np.full(len(edges) - 1, -1)
    vague: dict[tuple[int, int], Answer] = {}
    for index, answer in enumerate(ordered):
        judged = slice(position[answer.start], position[answer.stop])
        if answer.verdict == "normal" or answer.ranges:
            state[judged], owner[judged] = NORMAL, index
            for start, stop in answer.ranges:
                exact = slice(position[start], position[stop])
                state[exact], owner[exact] = ANOMALOUS, index
        else:
            # A normal neighbour narrows down where the anomaly is, unless it leaves no room.
            if (state[judged] == NORMAL).all():
                state[judged], owner[judged] = UNKNOWN, -1
            vague[judged.start, judged.stop] = answer
    standing = []
    for (first, last), answer in vague.items():
        uncleared = first + np.flatnonzero(state[first:last] != NORMAL)
        if len(uncleared) and not (state[first:last] == ANOMALOUS).any():
            standing.append((cuts[uncleared[0]], cuts[uncleared[-1] + 1], answer))
    return Verdicts(ordered, edges, state, owner, standing)


def label_windows(
    labels: np.ndarray, pool: Pool, series: int, answers: Sequence[Answer], implication: bool
) -> None:
    """Write into `labels` what one series' answers say about its windows."""
    windows = pool.windows
    labels[windows.of(series)] = UNKNOWN
    groups = [answers] if implication else [[a] for a in sorted(answers, key=lambda a: a.rank)]
    for verdicts in map(resolve, groups):
        for start, stop in verdicts.spans(NORMAL):
            labels[windows.inside(series, start, stop)] = NORMAL
        for start, stop in verdicts.spans(ANOMALOUS):
            labels[windows.touching(series, start, stop)] = ANOMALOUS
        for start, stop, _ in verdicts.vague:
            around = windows.around(series, start, stop)
            if around.start < around.stop:
                labels[around] = ANOMALOUS
            else:  # answered at another window size: the likeliest window stands for it
                near = windows.touching(series, start, stop)
                labels[near.start + pool.suspicion[near].argmax()] = ANOMALOUS
