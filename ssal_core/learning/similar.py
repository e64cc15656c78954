"""Find the windows whose shape is nearest to that of a known anomaly."""

from collections.abc import Sequence

import numpy as np

from ssal_core.features.extract import Pool

CANDIDATES = 20_000  # the most suspicious windows; calmer ones resemble no anomaly


def most_similar(
    values: Sequence[np.ndarray],
    pool: Pool,
    example: tuple[int, int, int],
    offered: np.ndarray,
    count: int,
) -> list[int]:
    """Up to `count` of the `offered` windows, nearest first and apart from each other.

    `example` is (series, start, stop).
    """
    windows = pool.windows
    size = int((windows.stops - windows.starts).max())
    touching = windows.touching(*example)
    wanted = _shapes(
        values, pool, np.array([touching.start + pool.suspicion[touching].argmax()]), size
    )
    offered = offered.copy()
    offered[touching] = False
    ids = np.flatnonzero(offered)
    ids = np.sort(ids[np.argsort(-pool.suspicion[ids])[:CANDIDATES]])
    if len(ids) == 0:
        return []
    distance = np.linalg.norm(_shapes(values, pool, ids, size) - wanted, axis=1)
    found: list[int] = []
    for window in ids[np.argsort(distance, kind="stable")].tolist():
        if offered[window] and len(found) < count:
            found.append(window)
            span = windows.series[window], windows.starts[window], windows.stops[window]
            offered[windows.touching(*span)] = False
    return found


def _shapes(values: Sequence[np.ndarray], pool: Pool, ids: np.ndarray, size: int) -> np.ndarray:
    """For ascending `ids`: the stretch around each window's peak, scaled, and its suspicion."""
    windows, parts = pool.windows, []
    for own in np.split(ids, np.flatnonzero(np.diff(windows.series[ids])) + 1):
        series = windows.series[own[0]]
        scores, last = pool.point_scores[series], len(values[series]) - 1
        rows = np.minimum(windows.starts[own, None] + np.arange(size), last)
        peak, variable = np.divmod(
            scores[rows].reshape(len(own), -1).argmax(axis=1), scores.shape[1]
        )
        centred = rows[:, :1] + peak[:, None] + np.arange(size) - size // 2
        parts.append(values[series][np.clip(centred, 0, last), variable[:, None]])
    shapes = np.concatenate(parts)
    known = np.ma.masked_invalid(shapes)
    shapes = (known - np.ma.median(known, axis=1, keepdims=True)).filled(0)
    shapes /= np.linalg.norm(shapes, axis=1, keepdims=True) + np.finfo(float).tiny
    strength = pool.suspicion[ids] / (pool.suspicion.std() or 1)
    return np.column_stack([shapes, 0.15 * strength])
