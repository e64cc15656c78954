"""What answers about ranges say about windows."""

from collections.abc import Iterator, Sequence

import numpy as np

from ssal_core.data.answers import Answer
from ssal_core.features.extract import WindowPool
from ssal_core.learning.verdicts import ANOMALOUS, EXCLUDED, NORMAL, UNKNOWN, corrects, resolve


def label_windows(
    labels: np.ndarray, pool: WindowPool, series: int, answers: Sequence[Answer], implication: bool
) -> None:
    """Write into `labels` what one series' answers say about its windows."""
    windows = pool.windows
    labels[windows.of(series)] = UNKNOWN
    for verdicts in map(resolve, [answers] if implication else _one_by_one(answers)):
        for start, stop in verdicts.spans(NORMAL):
            labels[windows.inside(series, start, stop)] = NORMAL
        for start, stop in verdicts.spans(ANOMALOUS):
            labels[windows.touching(series, start, stop)] = ANOMALOUS
        for start, stop in verdicts.spans(EXCLUDED):
            labels[windows.touching(series, start, stop)] = UNKNOWN
        for start, stop, _ in verdicts.vague:
            around = windows.around(series, start, stop)
            if around.start < around.stop:
                labels[around] = ANOMALOUS
            else:  # answered at another window size: the likeliest window stands for it
                near = windows.touching(series, start, stop)
                labels[near.start + pool.suspicion[near].argmax()] = ANOMALOUS


def _one_by_one(answers: Sequence[Answer]) -> Iterator[list[Answer]]:
    """Each answer by itself, but for the corrections that were made to it."""
    ordered = sorted(answers, key=lambda answer: answer.rank)
    for index, answer in enumerate(ordered, 1):
        yield [answer, *(later for later in ordered[index:] if corrects(later, answer))]
