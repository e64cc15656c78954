"""The published pool of 162 features, and the classic eleven chosen from it."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import partial

import numpy as np

from ssal_core.features.classic import names
from ssal_core.features.classic.statistics import Statistics
from ssal_core.features.spec import FeatureSpec
from ssal_core.features.tracks import FeatureSet, Request, Track, map_tracks

BLOCK = 1 << 13  # signal values compared at a time, each with every centre and reach


def _columns(features: tuple[str, ...], spec: FeatureSpec) -> dict[str, tuple[str, str]]:
    """Each column's name, with its signal and feature."""
    if spec.signal != "both":
        return {name: (spec.signal, name) for name in features}
    signals = ("differences", "values")
    return {f"{signal}_{name}": (signal, name) for signal in signals for name in features}


@dataclass(frozen=True, eq=False)
class _Plan:
    """What the wanted columns need of one signal, worked out once for all tracks."""

    signal: str
    shapes: dict[int, str]  # by column
    centres: list[str]
    limits: list[tuple[int, str]]  # (multiple, reach)
    outside: np.ndarray  # rows: the columns, their positions in `limits`, and in `centres`

    @classmethod
    def of(cls, signal: str, wanted: dict[int, str]) -> _Plan:
        parts = {column: names.OUTSIDE[n] for column, n in wanted.items() if n in names.OUTSIDE}
        centres = sorted({part[0] for part in parts.values()})
        limits = sorted({part[1:] for part in parts.values()})
        outside = [
            (column, limits.index(p[1:]), centres.index(p[0])) for column, p in parts.items()
        ]
        shapes = {column: name for column, name in wanted.items() if column not in parts}
        return cls(signal, shapes, centres, limits, np.array(outside).T)


def _describe(tracks: Iterable[Track], request: Request) -> Iterator[np.ndarray]:
    known = _columns(names.POOL, request.spec)
    wanted: dict[str, dict[int, str]] = {}
    for column, (signal, name) in enumerate(known[name] for name in request.names):
        wanted.setdefault(signal, {})[column] = name
    plans = [_Plan.of(signal, columns) for signal, columns in wanted.items()]
    task = partial(_features, plans, len(request.names), request.spec.overlap, request.dtype)
    return map_tracks(task, tracks, request.advance)


def _features(
    plans: list[_Plan], columns: int, overlap: bool, dtype: type[np.floating], track: Track
) -> np.ndarray:
    table = np.empty((columns, len(track.starts)), dtype)
    for plan in plans:
        stats = Statistics(track, plan.signal, overlap)
        for column, name in plan.shapes.items():
            table[column] = stats[name]
        if plan.centres:
            _fill_outside(table, plan, stats)
    return table.T


def _fill_outside(table: np.ndarray, plan: _Plan, stats: Statistics) -> None:
    """The share of each window's signal that lies beyond each limit around each centre."""
    centres = np.empty((len(plan.centres), table.shape[1]))
    for row, name in zip(centres, plan.centres, strict=True):
        row[:] = stats[name]
    limits = np.empty((len(plan.limits), table.shape[1]))
    for row, (multiple, reach) in zip(limits, plan.limits, strict=True):
        row[:] = multiple * stats[reach]
    limits[limits == 0] = np.inf  # nothing counts as outside a reach of 0
    columns, limit, centre = plan.outside
    counter = np.min_scalar_type(stats.width)
    for block, rows in stats.blocks(BLOCK):
        # Points go first and windows last, so that comparing and counting run on long rows.
        distances = np.ascontiguousarray(rows.T)[:, None] - centres[:, block]
        np.abs(distances, out=distances)
        counts = np.empty((len(limits), *distances.shape[1:]), counter)
        for count, reach in zip(counts, limits[:, block], strict=True):
            beyond = distances > np.tile(reach, (len(centres), 1))
            beyond.view(np.uint8).sum(axis=0, dtype=counter, out=count)
        table[columns, block] = counts[limit, centre] / stats.width


ALL = FeatureSet(lambda spec: tuple(_columns(names.POOL, spec)), _describe, "The pool of 162")
CLASSIC = FeatureSet(
    lambda spec: tuple(_columns(names.CLASSIC, spec)), _describe, "The classic eleven"
)
