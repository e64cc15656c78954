"""The result for one series: the model's point flags, with the answers laid over them."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ssal_core.data.answers import Answer
from ssal_core.data.series import UNTYPED, FinalLabels, Labels, Series, Source
from ssal_core.features.tracks import bridge_gaps
from ssal_core.learning.points import suspect_points
from ssal_core.learning.verdicts import ANOMALOUS, EXCLUDED, NORMAL, resolve


@dataclass(frozen=True, eq=False)
class ModelOutput:
    """A detector's own view of one series."""

    flags: np.ndarray  # bool: points × variables, or one a point
    score: np.ndarray | None = None  # a point; higher is more anomalous
    blame: np.ndarray | None = None  # points × variables, 0 to 1: where an anomaly would be


def apply_answers(series: Series, detection: ModelOutput, answers: Sequence[Answer]) -> FinalLabels:
    """An answer always beats the model. Only answers give types here.

    "Anomalous somewhere in here" leaves the points to the model, so they stay credited to it.
    """
    assert detection.score is not None and detection.blame is not None
    flags, blame = detection.flags.copy(), detection.blame
    source = np.zeros(len(series), np.uint8)
    codes = np.ones(len(series), np.int16)
    types, notes = [UNTYPED], []

    def give_type(part: slice, answer: Answer) -> None:
        if answer.type and answer.type not in types:
            types.append(answer.type)
        codes[part] = types.index(answer.type or UNTYPED) + 1

    verdicts = resolve(answers)
    for start, stop, _ in verdicts.vague:
        flags[start:stop] = False
    for start, stop, answer in verdicts.vague:
        flags[start:stop] |= _suspects(series, blame, slice(start, stop), answer)
        give_type(slice(start, stop), answer)
    for start, stop, state, answer in verdicts.stretches():
        part = slice(start, stop)
        flags[part] = state == ANOMALOUS and _suspects(series, blame, part, answer).any(axis=0)
        source[part] = Source.EXCLUDED if state == EXCLUDED else answer.source
        if answer.note and state != NORMAL:
            notes.append((start, stop, answer.note))
        give_type(part, answer)
    labels = Labels(codes * flags.any(axis=1), tuple(types), flags)
    return FinalLabels(labels, detection.score, source, tuple(notes))


def _suspects(series: Series, blame: np.ndarray, part: slice, answer: Answer) -> np.ndarray:
    """Where in the range the anomaly is, keeping to the variables that the answer names."""
    scores = blame[part]
    if not scores.any():  # the model sees nothing here, so the furthest from the usual it is
        values = np.column_stack([bridge_gaps(column) for column in series.values.T])
        scores = np.abs(values[part] - np.median(values[part], axis=0))
        scores /= np.ptp(values, axis=0) + np.finfo(float).tiny
        scores /= 2 * scores.max() or 1
    named = np.isin(series.variables, answer.variables)
    if not named.any():
        return suspect_points(scores)
    return np.outer(suspect_points(scores[:, named]).any(axis=1), named)
