"""The classifiers on offer, by name. scikit-learn loads slowly, so it is imported on first use."""

from collections.abc import Callable

lazy from sklearn.base import BaseEstimator
lazy from sklearn.ensemble import HistGradientBoostingClassifier, RandomForestClassifier

lazy from ssal_core.learning.windows.estimators import Neighbours, SupportVectors


def forest(seed: int) -> BaseEstimator:
    return RandomForestClassifier(20, random_state=seed)


def knn(seed: int) -> BaseEstimator:
    return Neighbours()


def svm(seed: int) -> BaseEstimator:
    return SupportVectors(seed)


def boosting(seed: int) -> BaseEstimator:
    # The default leaf of 20 rows would never split a handful of answers.
    return HistGradientBoostingClassifier(
        min_samples_leaf=1, l2_regularization=1.0, early_stopping=False, random_state=seed
    )


# Each takes `fit(features, labels, sample_weight)` from one row of each class upwards.
CLASSIFIERS: dict[str, Callable[[int], BaseEstimator]] = {
    "forest": forest,
    "knn": knn,
    "svm": svm,
    "boosting": boosting,
}
