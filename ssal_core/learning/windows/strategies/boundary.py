"""The default strategy: ask where normal turns into anomalous, and spread the questions."""

import numpy as np
from scipy.special import logit

from ssal_core.learning.verdicts import THRESHOLD, UNKNOWN
from ssal_core.learning.windows.state import LoopState, Pick

SHORTLIST = 2000
# What counts against a window, in the log-odds by which it could as well be further from 50%.
SAME_SERIES = 0.5  # times the logarithm of the windows already dealt with in its series
SAME_EVENT = 1.5  # the same, for those within NEARBY windows
NEARBY = 6
JITTER = 1.0


def pick(state: LoopState, offered: np.ndarray, rng: np.random.Generator) -> Pick:
    windows = state.training.pool.windows
    shortlist = _least_sure(state.probability, offered)
    # Skipped windows and those already queued are not on offer, and count like answered ones.
    taken = state.unlabelled | (state.training.answered != UNKNOWN)
    taken[offered] = False
    dealt = np.flatnonzero(taken)
    first, last = (windows.offsets[windows.series[shortlist] + end] for end in (0, 1))
    in_series = dealt.searchsorted(last) - dealt.searchsorted(first)
    nearby = dealt.searchsorted(np.minimum(shortlist + NEARBY + 1, last))
    nearby -= dealt.searchsorted(np.maximum(shortlist - NEARBY, first))

    cost = np.abs(logit(state.probability[shortlist].clip(1e-6, 1 - 1e-6)))
    cost += SAME_SERIES * np.log1p(in_series) + SAME_EVENT * np.log1p(nearby)
    best = (cost + JITTER * rng.random(len(cost))).argmin()
    return Pick(int(shortlist[best]), _reason(state, shortlist[best], in_series[best] == 0))


def _least_sure(probability: np.ndarray, offered: np.ndarray) -> np.ndarray:
    if len(offered) <= SHORTLIST:
        return offered
    margin = np.abs(probability[offered] - THRESHOLD)
    return offered[margin <= np.partition(margin, SHORTLIST)[SHORTLIST]]


def _reason(state: LoopState, window: int, new_series: bool) -> str:
    chance, odd = state.probability[window], state.training.pool.suspicion[window] > 0
    if chance < 0.15:
        return "This looks normal, but few doubtful windows are left, so it is worth a check."
    if chance > 0.85:
        return "This looks anomalous, and your answer checks that the model is right to think so."
    if odd and chance < 0.4:
        return "This stands out, but it resembles windows that were answered as normal."
    if not odd and chance > 0.6:
        return "This hardly stands out, but it resembles windows that were answered as anomalous."
    if new_series and len(state.training.pool.windows.offsets) > 2:
        return "The model cannot tell whether this is anomalous, and has no answer on this series."
    return "The model cannot tell whether this is anomalous, so your answer teaches it the most."
