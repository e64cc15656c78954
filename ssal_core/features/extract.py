"""From values to the pool of windows that the loop works on."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from ssal_core.features import residual
from ssal_core.features.spec import FeatureSpec
from ssal_core.features.windows import Windows, window_starts
from ssal_core.parallel import Progress, no_progress, spread

FEATURE_SETS = {"residual": residual}


@dataclass(frozen=True, eq=False)
class Pool:
    windows: Windows
    names: tuple[str, ...]
    features: np.ndarray  # float32, windows × names
    suspicion: np.ndarray  # float32 a window: the unsupervised score
    point_scores: list[np.ndarray]  # for each series: float32, points × variables


def build_pool(
    values: Sequence[np.ndarray], spec: FeatureSpec, progress: Progress = no_progress
) -> Pool:
    """Describe every window. Each of `values` is points × variables, and may have gaps."""
    parts = []
    for part in spread(partial(_describe, spec=spec), values, light=True):
        parts.append(part)
        progress(len(parts), len(values))
    features, suspicion, point_scores = zip(*parts, strict=True)
    windows = Windows.over([len(each) for each in values], spec.window, spec.overlap)
    return Pool(
        windows,
        residual.NAMES,
        np.concatenate(features),
        np.concatenate(suspicion),
        list(point_scores),
    )


def _describe(values: np.ndarray, spec: FeatureSpec) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    starts = window_starts(len(values), spec.window, spec.overlap)
    size = min(spec.window, len(values))
    analyses = [residual.analyse(bridge_gaps(column), starts, size) for column in values.T]
    suspicion = np.array([each.suspicion for each in analyses])
    # A window is described by its most suspicious variable, so any series fits one model.
    chosen = suspicion.argmax(axis=0), np.arange(len(starts))
    features = np.array([each.features for each in analyses])[chosen]
    point_scores = np.column_stack([each.point_scores for each in analyses])
    point_scores[np.isnan(values)] = 0
    return features, suspicion[chosen], point_scores


def bridge_gaps(column: np.ndarray) -> np.ndarray:
    """Draw a straight line over each gap, so that a gap does not look like a drop."""
    known = np.flatnonzero(~np.isnan(column))
    if len(known) == len(column):
        return np.ascontiguousarray(column)
    if len(known) == 0:
        return np.zeros_like(column)
    return np.interp(np.arange(len(column)), known, column[known])
