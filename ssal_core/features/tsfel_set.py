"""TSFEL's features of each window's values. They are slow, so they are spread out and cached."""

import os
import warnings
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache as remember
from importlib.metadata import version
from itertools import tee
from pathlib import Path

import numpy as np
import pandas as pd
from numpy.lib.stride_tricks import sliding_window_view

from ssal_core.features import cache
from ssal_core.features.spec import FeatureSpec
from ssal_core.features.tracks import FeatureSet, Request, Track
from ssal_core.parallel import spread

RATE = 100  # at a rate of 1, TSFEL gives several frequencies one name and then fails
SHORTEST = 12  # TSFEL refuses fewer points
WINDOWS_A_TASK = 32
LARGEST = float(np.finfo(np.float32).max)


@dataclass(frozen=True, eq=False)
class _Task:
    track: Track
    first: int
    length: int

    @property
    def ends_track(self) -> bool:
        return self.first + WINDOWS_A_TASK >= len(self.track.starts)

    def windows(self) -> np.ndarray:
        """The windows as rows. Short ones are mirrored out, since TSFEL's columns follow length."""
        starts = self.track.starts[self.first : self.first + WINDOWS_A_TASK]
        rows = sliding_window_view(self.track.values, self.track.size)[starts]
        return np.pad(rows, ((0, 0), (0, self.length - self.track.size)), mode="symmetric")


def _extract(windows: np.ndarray) -> pd.DataFrame:
    """One row for each window, with TSFEL's names in alphabetical order."""
    import tsfel

    # Passed as the axes of one signal, the windows share TSFEL's considerable cost for each call.
    axes = [f"{index:04}" for index in range(len(windows))]
    with warnings.catch_warnings(action="ignore"), np.errstate(all="ignore"):
        wide = tsfel.time_series_features_extractor(
            tsfel.get_features_by_domain(), windows.T, fs=RATE, header_names=axes, verbose=0
        ).sort_index(axis="columns")
    rows = wide.to_numpy(float).reshape(len(windows), -1)
    # A flat window has no skewness or kurtosis: as in the pool, they count as 0.
    rows = np.nan_to_num(rows).clip(-LARGEST, LARGEST)
    return pd.DataFrame(rows, columns=[name.partition("_")[2] for name in wide][: rows.shape[1]])


def _compute(windows: np.ndarray) -> np.ndarray:
    return _extract(windows).to_numpy()


@remember
def _maker() -> str:
    return f"tsfel-{version('tsfel')}-{RATE}"


@remember
def _names_at(length: int) -> tuple[str, ...]:
    probe = np.sin(np.arange(length, dtype=float))[None]
    path = cache.entry(f"{_maker()}/names", probe)  # kept too, to spare a cached run the import
    if (saved := cache.load(path)) is None:
        cache.save(path, saved := {"names": np.array(list(_extract(probe)))})
    return tuple(saved["names"].tolist())


def _names(spec: FeatureSpec) -> tuple[str, ...]:
    return _names_at(max(spec.window, SHORTEST))


def _look_up(tracks: Iterable[Track], length: int) -> Iterator[tuple[_Task, Path, bool]]:
    for track in tracks:
        for first in range(0, len(track.starts), WINDOWS_A_TASK):
            task = _Task(track, first, length)
            path = cache.entry(_maker(), task.windows())
            yield task, path, os.access(path, os.R_OK)


def _describe(tracks: Iterable[Track], request: Request) -> Iterator[np.ndarray]:
    columns = [_names(request.spec).index(name) for name in request.names]
    # The cache is read and written here, so that a cluster's workers need no shared disk.
    tasks, ahead = tee(_look_up(tracks, max(request.spec.window, SHORTEST)))
    computed = spread(_compute, (task.windows() for task, _, cached in ahead if not cached))
    parts = []
    for task, path, cached in tasks:
        if saved := cached and cache.load(path):
            rows = saved["rows"]
        else:
            rows = _compute(task.windows()) if cached else next(computed)  # damaged, or new
            cache.save(path, {"rows": rows})
        request.advance(len(rows))
        parts.append(rows[:, columns].astype(request.dtype))
        if task.ends_track:
            yield np.concatenate(parts)
            parts = []
    next(computed, None)  # lets joblib finish, and keep its workers


ALL = FeatureSet(_names, _describe, "TSFEL (slow)")
