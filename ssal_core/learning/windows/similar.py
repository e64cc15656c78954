"""Find the windows whose shape is nearest to that of a known anomaly."""

from collections.abc import Sequence

import numpy as np

from ssal_core.features.extract import WindowPool

CANDIDATES = 20_000  # the most suspicious windows; calmer ones resemble no anomaly


def most_similar(
    values: Sequence[np.ndarray],
    pool: WindowPool,
    example: tuple[int, int, int],
    offered: np.ndarray,
    count: int,
) -> list[int]:
    """Up to `count` of the `offered` windows, nearest first and apart from each other.

    `example` is (series, start, stop).
    """
    windows = pool.windows
    touching = windows.touching(*example)
    wanted, _ = _shapes(
        values, pool, touching.start + pool.suspicion[touching].argmax(0, keepdims=True)
    )
    offered = offered.copy()
    offered[touching] = False
    ids = np.flatnonzero(offered)
    ids = np.sort(ids[np.argsort(-pool.suspicion[ids])[:CANDIDATES]])
    if len(ids) == 0:
        return []
    shapes, off_centre = _shapes(values, pool, ids)
    # Of two windows on one event, the one that has it in the middle is the one to show.
    distance = np.linalg.norm(shapes - wanted, axis=1) + 0.3 * off_centre
    found: list[int] = []
    for window in ids[np.argsort(distance, kind="stable")].tolist():
        if offered[window] and len(found) < count:
            found.append(window)
            span = windows.series[window], windows.starts[window], windows.stops[window]
            offered[windows.touching(*span)] = False
    return found


def _shapes(
    values: Sequence[np.ndarray], pool: WindowPool, ids: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """For ascending `ids`: the shape around each window's peak, and how far off centre that is."""
    windows, stretches, profiles, peaks = pool.windows, [], [], []
    size = int((windows.stops - windows.starts).max())
    for own in np.split(ids, np.flatnonzero(np.diff(windows.series[ids])) + 1):
        series = windows.series[own[0]]
        scores, last = pool.point_scores[series], len(values[series]) - 1
        rows = np.minimum(windows.starts[own, None] + np.arange(size), last)
        highest = scores[rows].reshape(len(own), -1).argmax(axis=1)
        peak, variable = np.divmod(highest, scores.shape[1])
        centred = np.clip(rows + peak[:, None] - size // 2, 0, last), variable[:, None]
        stretches.append(values[series][centred])
        profiles.append(scores[centred])
        peaks.append(peak)
    # The point scores count too, or a calm stretch at the same hour of day would pass for a match.
    profile = np.concatenate(profiles)
    profile /= np.maximum(np.linalg.norm(profile, axis=1, keepdims=True), 1)
    shapes = np.column_stack([_normalised(np.concatenate(stretches)), profile])
    return shapes, np.abs(np.concatenate(peaks) / size - 0.5)


def _normalised(stretches: np.ndarray) -> np.ndarray:
    """Without the level, the slope between the two ends, and the scale."""
    known = np.ma.masked_invalid(stretches)
    shapes = (known - np.ma.median(known, axis=1, keepdims=True)).filled(0)
    size = shapes.shape[1]
    end = max(size // 4, 1)
    left = np.median(shapes[:, :end], axis=1, keepdims=True)
    right = np.median(shapes[:, -end:], axis=1, keepdims=True)
    shapes -= left + (right - left) * (np.arange(size) - (end - 1) / 2) / max(size - end, 1)
    return shapes / (np.linalg.norm(shapes, axis=1, keepdims=True) + np.finfo(float).tiny)
