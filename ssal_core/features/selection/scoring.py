"""F1 of a fixed set of features in cross-validation: shuffled, and with whole series held out."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np
lazy from sklearn.base import BaseEstimator, clone
lazy from sklearn.metrics import f1_score
lazy from sklearn.model_selection import StratifiedKFold

from ssal_core.errors import SsalError
from ssal_core.parallel import Progress, no_progress, spread

FOLDS = 10
SERIES_FOLDS = 5
Fold = tuple[np.ndarray, np.ndarray]  # the rows to train on, and the rows to score


@dataclass(frozen=True)
class Score:
    """Mean and SD over folds. Shuffling flatters, since overlapping windows fall on both sides."""

    f1: float
    f1_sd: float
    f1_by_series: float | None  # None where there are too few series
    f1_by_series_sd: float | None

    @classmethod
    def of(cls, shuffled: np.ndarray, by_series: np.ndarray) -> Score:
        mean, sd = float(shuffled.mean()), float(shuffled.std())
        if len(by_series) == 0:
            return cls(mean, sd, None, None)
        return cls(mean, sd, float(by_series.mean()), float(by_series.std()))


def cross_validate(
    features: np.ndarray,
    labels: np.ndarray,
    groups: np.ndarray,
    estimator: BaseEstimator,
    seed: int = 0,
    progress: Progress = no_progress,
) -> Score:
    """Score all columns of `features`. `labels` are 0 or 1, and `groups` name each row's series."""
    labels = np.asarray(labels, int)
    shuffled = shuffled_folds(labels, seed)
    folds = [*shuffled, *series_folds(labels, groups, seed)]
    done = iter(range(1, len(folds) + 1))
    f1 = run_folds(features, labels, folds, estimator, lambda: progress(next(done), len(folds)))
    return Score.of(f1[: len(shuffled)], f1[len(shuffled) :])


def shuffled_folds(labels: np.ndarray, seed: int) -> list[Fold]:
    """Ten folds that each hold both classes."""
    normal, anomalous = np.bincount(labels, minlength=2)
    if min(normal, anomalous) < FOLDS:
        raise SsalError(
            f"Too few labels: {FOLDS} anomalous and {FOLDS} normal windows are needed, "
            f"and there are {anomalous} anomalous and {normal} normal."
        )
    return list(StratifiedKFold(FOLDS, shuffle=True, random_state=seed).split(labels, labels))


def series_folds(labels: np.ndarray, groups: np.ndarray, seed: int) -> list[Fold]:
    """Up to five folds of whole series, each with an anomaly to find; none if that cannot be."""
    series = np.unique(groups, return_inverse=True)[1]
    has_anomaly = np.bincount(series, labels) > 0
    count = min(SERIES_FOLDS, int(has_anomaly.sum()))
    if count < 2:
        return []
    # Deal the series out like cards, those with anomalies first.
    order = np.lexsort((np.random.default_rng(seed).random(len(has_anomaly)), ~has_anomaly))
    fold_of = (order.argsort() % count)[series]
    folds = [(np.flatnonzero(fold_of != f), np.flatnonzero(fold_of == f)) for f in range(count)]
    return [] if any(labels[train].all() for train, _ in folds) else folds


def run_folds(
    features: np.ndarray,
    labels: np.ndarray,
    folds: list[Fold],
    estimator: BaseEstimator,
    tick: Callable[[], None],
) -> np.ndarray:
    """Each fold's F1."""
    scores = []
    for f1 in spread(partial(run_fold, estimator, labels, features), folds):
        scores.append(f1)
        tick()
    return np.array(scores)


def run_fold(
    estimator: BaseEstimator, labels: np.ndarray, features: np.ndarray, fold: Fold
) -> float:
    train, test = fold
    flags = clone(estimator).fit(features[train], labels[train]).predict(features[test])
    return f1_score(labels[test], flags, zero_division=0)
