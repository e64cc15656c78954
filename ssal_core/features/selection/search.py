"""Forward selection, from all the features to the chosen few."""

from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass
from functools import partial

import numpy as np
lazy from sklearn.base import BaseEstimator

from ssal_core.errors import SsalError
from ssal_core.features.selection import correlation
from ssal_core.features.selection.forward import Addition, best_addition
from ssal_core.features.selection.scoring import (
    FOLDS,
    Score,
    run_folds,
    series_folds,
    shuffled_folds,
)
from ssal_core.features.selection.screening import Screen
from ssal_core.parallel import Progress, no_progress

LEAST_GAIN = 0.001
SHORTLISTS = (1, 1, 2, 2)  # quick mode tries the next few only while it has found no gain
TICKS_A_STAGE = 100


@dataclass(frozen=True)
class SelectionStep:
    size: int
    added: str
    f1: float
    f1_sd: float
    f1_by_series: float | None
    f1_by_series_sd: float | None


@dataclass(frozen=True)
class Selection:
    dropped: list[str]  # constant or correlated
    steps: list[SelectionStep]  # from size 1; the last may be the one that gained too little
    chosen: list[str]  # in the order added


def select_features(
    features: np.ndarray,
    names: Sequence[str],
    labels: np.ndarray,
    groups: np.ndarray,
    estimator: BaseEstimator,
    *,
    sizes: tuple[int, int] = (1, 15),
    quick: bool = True,
    tsfel: bool = False,
    seed: int = 0,
    progress: Progress = no_progress,
) -> Selection:
    """Choose between `sizes[0]` and `sizes[1]` columns, as far as that many are left.

    `labels` are 0 or 1, and `groups` name each row's series. `quick` cross-validates only the most
    promising candidates. `tsfel` drops the correlated by TSFEL's own rule.
    """
    least, most = sizes
    if not 1 <= least <= most:
        raise SsalError(f"Sizes must run upwards from at least 1, not from {least} to {most}.")
    labels = np.asarray(labels, int)
    shuffled, by_series = shuffled_folds(labels, seed), series_folds(labels, groups, seed)
    meter = _Meter(progress, stages=most + 1)
    judge = correlation.quick_judge(estimator, seed) if quick else estimator
    kept = correlation.uncorrelated(features, labels, judge, tsfel, seed, meter.report)
    table = features[:, kept]

    chosen: list[int] = []
    steps: list[SelectionStep] = []
    screen = Screen(table, labels, seed)
    while len(chosen) < min(most, len(kept)):
        meter.next_stage()
        enough = steps[-1].f1 + LEAST_GAIN if len(chosen) >= least else 0
        left = [column for column in range(len(kept)) if column not in chosen]
        folds = [*shuffled, *by_series]
        if quick:
            leaves = screen.leaves(chosen)
            left, fitted = screen.rank(leaves, left), screen.worth_fitting(leaves)
            folds = [(train[fitted[train]], test) for train, test in folds]
        best_of = partial(
            best_addition, table, labels, folds[:FOLDS], estimator, chosen, report=meter.report
        )
        best = _first_gain(best_of, left, enough) if quick else best_of(left)
        columns = table[:, sorted([*chosen, best.column])]
        score = Score.of(best.f1, run_folds(columns, labels, folds[FOLDS:], estimator, meter.tick))
        steps.append(SelectionStep(len(steps) + 1, names[kept[best.column]], **asdict(score)))
        if score.f1 < enough:
            break
        chosen.append(best.column)
    meter.finish()
    dropped = [name for column, name in enumerate(names) if column not in kept]
    return Selection(dropped, steps, [step.added for step in steps[: len(chosen)]])


def _first_gain(
    best_of: Callable[[list[int]], Addition], ranked: list[int], enough: float
) -> Addition:
    """The best of the first shortlist that reaches `enough`, or else of all that were tried."""
    tried = []
    for count in SHORTLISTS:
        tried.append(best_of(ranked[:count]))
        ranked = ranked[count:]
        if tried[-1].f1.mean() >= enough or not ranked:
            break
    return max(tried, key=lambda addition: addition.f1.mean())


class _Meter:
    """Progress that only moves forwards, through stages that may end early."""

    def __init__(self, progress: Progress, stages: int) -> None:
        self._progress, self._total = progress, stages * TICKS_A_STAGE
        self._stage = self._done = 0

    def report(self, share: float) -> None:
        self._done = max(self._done, int((self._stage + 0.99 * share) * TICKS_A_STAGE))
        self.tick()

    def tick(self) -> None:
        self._progress(self._done, self._total)

    def next_stage(self) -> None:
        self._stage += 1
        self.report(0)

    def finish(self) -> None:
        self._progress(self._total, self._total)
