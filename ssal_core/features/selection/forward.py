"""One step of forward selection, which reports after each candidate and can be stopped there."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
lazy from sklearn.base import BaseEstimator

from ssal_core.features.selection.scoring import Fold, run_folds


@dataclass(frozen=True, eq=False)
class Addition:
    column: int
    f1: np.ndarray  # of each fold, with the column added


def best_addition(
    features: np.ndarray,
    labels: np.ndarray,
    folds: list[Fold],
    estimator: BaseEstimator,
    chosen: Sequence[int],
    candidates: Sequence[int],
    report: Callable[[float], None],
) -> Addition:
    """The candidate that gives the best F1 beside `chosen`. A tie goes to the earlier one."""
    additions = []
    for candidate in candidates:
        columns = features[:, sorted([*chosen, candidate])]
        f1 = run_folds(columns, labels, folds, estimator, tick=lambda: None)
        additions.append(Addition(candidate, f1))
        report(len(additions) / len(candidates))
    return max(additions, key=lambda addition: addition.f1.mean())
