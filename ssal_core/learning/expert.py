"""The simulated expert: the only way in which a hidden label reaches the learner."""

from collections.abc import Sequence

import numpy as np

from ssal_core.data.answers import Answer
from ssal_core.data.series import UNTYPED, Series, Source
from ssal_core.features.windows import Windows

EXPERT = "simulated expert"


def expert_answer(series: Series, start: int, stop: int, wrong: bool = False) -> Answer:
    """The hidden verdict on a window, with its type and variables but no exact range."""
    truth = series.truth
    if truth is None:
        return Answer(series.name, start, stop, "skip", who=EXPERT, source=Source.SIMULATED)
    codes = truth.codes[start:stop]
    typed = codes.any() and not wrong
    kind = truth.types[np.bincount(codes)[1:].argmax()] if typed else UNTYPED
    return Answer(
        series.name,
        start,
        stop,
        "anomalous" if codes.any() != wrong else "normal",
        type="" if kind == UNTYPED else kind,
        variables=truth.variables_in(start, stop, series.variables) if typed else (),
        who=EXPERT,
        source=Source.SIMULATED,
    )


def true_windows(dataset: Sequence[Series], windows: Windows) -> np.ndarray:
    """Whether each window holds a point with a hidden anomalous label."""
    return windows.holding(
        [np.zeros(len(s), bool) if s.truth is None else s.truth.anomalous for s in dataset]
    )
