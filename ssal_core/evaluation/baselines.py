"""Simple detectors to compare against. Each looks at one variable at a time, without labels."""

import zlib
from collections.abc import Callable, Sequence

import numpy as np
lazy from sklearn.ensemble import IsolationForest

from ssal_core.data.series import Series
from ssal_core.features.tracks import bridge_gaps
from ssal_core.learning.final_labels import ModelOutput

RATE = 0.01  # the share of points that the detectors without a natural threshold flag
Rule = Callable[[np.ndarray, int], tuple[np.ndarray, np.ndarray]]  # (values, seed) → flags, scores


def _robust_z(column: np.ndarray, seed: int) -> tuple[np.ndarray, np.ndarray]:
    distance = np.abs(column - np.median(column))
    score = distance / (1.4826 * np.median(distance) or 1.2533 * distance.mean() or 1)
    return score > 3.5, score


def _min_max(column: np.ndarray, seed: int) -> tuple[np.ndarray, np.ndarray]:
    low, high = column.min(), column.max()
    score = np.abs(column - (low + high) / 2) / (high - low or 1)
    return ((column == low) | (column == high)) & (low < high), score


def _isolation_forest(column: np.ndarray, seed: int) -> tuple[np.ndarray, np.ndarray]:
    rows = np.column_stack([column, np.diff(column, prepend=column[0])])
    rows /= np.abs(rows).max() or 1
    score = -IsolationForest(n_estimators=30, random_state=seed).fit(rows).score_samples(rows)
    return score > np.quantile(score, 1 - RATE), score


def _random(column: np.ndarray, seed: int) -> tuple[np.ndarray, np.ndarray]:
    score = np.random.default_rng(seed).random(len(column))
    return score > 1 - RATE, score


BASELINES: dict[str, Rule] = {
    "robust z-score": _robust_z,
    "min/max": _min_max,
    "isolation forest": _isolation_forest,
    "random": _random,
}


def affordable(dataset: Sequence[Series]) -> list[str]:
    """Those that take no more than a few seconds on this much data."""
    # Each forest takes as long to set up as to score some thousands of points.
    cost = sum(len(series.variables) * (len(series) + 5000) for series in dataset)
    return [name for name in BASELINES if name != "isolation forest" or cost < 400_000]


def run_baseline(name: str, series: Series) -> ModelOutput:
    results = [
        BASELINES[name](bridge_gaps(column), zlib.crc32(f"{series.name}/{index}".encode()))
        for index, column in enumerate(series.values.T)
    ]
    flags, scores = (np.column_stack(parts) for parts in zip(*results, strict=True))
    return ModelOutput(flags & ~np.isnan(series.values), scores.max(axis=1))
