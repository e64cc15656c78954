"""One step of MLXtend's forward selection, taken in parts so that it can report and be stopped."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
from joblib import effective_n_jobs

from ssal_core.features.selection.scoring import Fold

if TYPE_CHECKING:
    from sklearn.base import BaseEstimator


@dataclass(frozen=True, eq=False)
class Addition:
    column: int
    f1: np.ndarray  # of each fold, with the column added


def best_addition(
    features: np.ndarray,
    labels: np.ndarray,
    folds: list[Fold],
    estimator: "BaseEstimator",
    chosen: Sequence[int],
    candidates: Sequence[int],
    report: Callable[[float], None],
) -> Addition:
    """The candidate that gives the best F1 beside `chosen`. A tie goes to the earlier one."""
    from mlxtend.feature_selection import SequentialFeatureSelector
    from sklearn.metrics import f1_score, make_scorer

    winners, at_once = [], effective_n_jobs(-1)
    for first in range(0, len(candidates), at_once):
        part = candidates[first : first + at_once]
        # Each candidate forms a group with its own copy of the chosen columns. As MLXtend's
        # `fixed_features` they would be scored again, on their own, for every part.
        sets = np.array([sorted([*chosen, candidate]) for candidate in part])
        groups = np.arange(sets.size).reshape(sets.shape).tolist()
        scoring = make_scorer(f1_score, zero_division=0)
        selector = SequentialFeatureSelector(
            estimator, 1, scoring=scoring, cv=folds, n_jobs=-1, feature_groups=groups
        )
        selector.fit(features[:, sets.ravel()], labels)
        if selector.interrupted_:  # MLXtend swallows Ctrl-C
            raise KeyboardInterrupt
        winner = part[selector.k_feature_idx_[0] // sets.shape[1]]
        winners.append(Addition(winner, selector.subsets_[1]["cv_scores"]))
        report((first + len(part)) / len(candidates))
    return max(winners, key=lambda addition: addition.f1.mean())
