"""Drop features that say what another one says."""

from collections.abc import Callable
from functools import partial

import numpy as np
import pandas as pd
lazy from sklearn.base import BaseEstimator
lazy from sklearn.ensemble import RandomForestClassifier
lazy from sklearn.model_selection import train_test_split
lazy from sklearn.tree import DecisionTreeClassifier
lazy from tsfel import correlated_features

from ssal_core.errors import SsalError
from ssal_core.features.selection.scoring import Fold, run_fold
from ssal_core.parallel import spread

THRESHOLD = 0.9


def uncorrelated(
    features: np.ndarray,
    labels: np.ndarray,
    estimator: BaseEstimator,
    tsfel: bool,
    seed: int,
    report: Callable[[float], None],
) -> list[int]:
    """The columns to keep. A constant one has no correlation, and nothing to say either."""
    varied = np.flatnonzero(np.ptp(features, axis=0) > 0)
    if len(varied) == 0:
        raise SsalError("Every feature has the same value in all the labelled windows.")
    table = features[:, varied]
    dropped = _by_tsfel(table) if tsfel else _by_single_f1(table, labels, estimator, seed, report)
    return varied[~dropped].tolist()


def quick_judge(estimator: BaseEstimator, seed: int) -> BaseEstimator:
    """A cheaper stand-in for scoring one column, on which a forest's trees all but agree."""
    forest = isinstance(estimator, RandomForestClassifier)
    return DecisionTreeClassifier(random_state=seed) if forest else estimator


def _by_single_f1(
    features: np.ndarray,
    labels: np.ndarray,
    estimator: BaseEstimator,
    seed: int,
    report: Callable[[float], None],
) -> np.ndarray:
    """Which columns to drop: of each correlated pair, the one with the worse F1 on its own."""
    correlated = np.abs(np.atleast_2d(np.corrcoef(features, rowvar=False))) > THRESHOLD
    np.fill_diagonal(correlated, False)
    paired = np.flatnonzero(correlated.any(axis=1))
    rows = np.arange(len(labels))
    train, test = train_test_split(rows, test_size=0.2, stratify=labels, random_state=seed)
    task = partial(_single_f1, estimator, labels, (train, test))
    f1 = np.zeros(features.shape[1])
    for index, score in enumerate(spread(task, (features[:, [column]] for column in paired))):
        f1[paired[index]] = score
        report((index + 1) / len(paired))
    rank = np.argsort(-f1, kind="stable").argsort()  # a tie goes to the earlier column
    return (correlated & (rank < rank[:, None])).any(axis=1)


def _by_tsfel(features: np.ndarray) -> np.ndarray:
    """Which columns TSFEL drops: of each correlated pair, the later one."""
    dropped = correlated_features(pd.DataFrame(features), threshold=THRESHOLD)
    return np.isin(np.arange(features.shape[1]), dropped)


def _single_f1(
    estimator: BaseEstimator, labels: np.ndarray, fold: Fold, column: np.ndarray
) -> float:
    return run_fold(estimator, labels, column, fold)
