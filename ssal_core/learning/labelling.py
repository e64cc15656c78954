"""The result for one series: the model's point flags, with the answers laid over them."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ssal_core.data.answers import Answer
from ssal_core.data.series import UNTYPED, Labelling, Labels, Series
from ssal_core.features.extract import Pool
from ssal_core.learning.points import flag_points
from ssal_core.learning.state import ANOMALOUS
from ssal_core.learning.verdicts import resolve


@dataclass(frozen=True, eq=False)
class Detection:
    """A detector's own view of one series."""

    flags: np.ndarray  # bool: points × variables, or one a point
    score: np.ndarray | None = None  # a point; higher is more anomalous


def detect(pool: Pool, probability: np.ndarray, position: int) -> Detection:
    """The model's flags and scores for one series of the pool, before any answer is applied."""
    own = pool.windows.of(position)
    starts, stops, chance = pool.windows.starts[own], pool.windows.stops[own], probability[own]
    point_scores = pool.point_scores[position]
    flags = flag_points(point_scores, starts[chance > 0.5], stops[chance > 0.5])
    belief = np.zeros(len(point_scores), np.float32)
    for offset in range(stops[0] - starts[0]):
        belief[starts + offset] = np.maximum(belief[starts + offset], chance)
    # Flagged points score above a half and the others below, each ranked by how far it stands out.
    strength = point_scores.max(axis=1)
    above = 0.5 + np.maximum(belief - 0.5, 0) * (0.8 + 0.2 * strength)
    score = np.where(flags.any(axis=1), above, 0.5 * belief * strength)
    return Detection(flags, score.astype(np.float32))


def suspect_points(scores: np.ndarray) -> np.ndarray:
    """The flags that a plain "anomalous" stands for, given the point scores of its range."""
    return flag_points(scores, np.array([0]), np.array([len(scores)]))


def apply_answers(
    series: Series, point_scores: np.ndarray, detection: Detection, answers: Sequence[Answer]
) -> Labelling:
    """An answer always beats the model. Only answers give types here."""
    assert detection.score is not None
    flags = detection.flags.copy()
    source = np.zeros(len(series), np.uint8)
    codes = np.ones(len(series), np.int16)
    types = [UNTYPED]

    def mark(start: int, stop: int, answer: Answer) -> None:
        if answer.type and answer.type not in types:
            types.append(answer.type)
        codes[start:stop] = types.index(answer.type or UNTYPED) + 1
        source[start:stop] = np.maximum(source[start:stop], answer.source)

    verdicts = resolve(answers)
    for start, stop, _ in verdicts.vague:
        flags[start:stop] = False
    for start, stop, answer in verdicts.vague:
        flags[start:stop] |= _suspects(series, point_scores[start:stop], answer)
        mark(start, stop, answer)
    for start, stop, state, answer in verdicts.stretches():
        flags[start:stop] = False
        mark(start, stop, answer)
        if state == ANOMALOUS:
            flags[start:stop] = _suspects(series, point_scores[start:stop], answer).any(axis=0)
    labels = Labels(codes * flags.any(axis=1), tuple(types), flags)
    return Labelling(labels, detection.score, source)


def _suspects(series: Series, scores: np.ndarray, answer: Answer) -> np.ndarray:
    """Where in the range the anomaly is, keeping to the variables that the answer names."""
    named = np.isin(series.variables, answer.variables)
    if not named.any():
        return suspect_points(scores)
    return np.outer(suspect_points(scores[:, named]).any(axis=1), named)
