"""From values to the pool of windows that the loop works on."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

import numpy as np
import pandas as pd

from ssal_core.data.series import Series
from ssal_core.errors import SsalError
from ssal_core.features import classic, residual, tsfel_set
from ssal_core.features.spec import SIGNALS, FeatureSpec
from ssal_core.features.tracks import FeatureSet, Request, Track, map_tracks
from ssal_core.features.windows import Windows
from ssal_core.parallel import Progress, no_progress

FEATURE_SETS = {
    "residual": FeatureSet(lambda spec: residual.NAMES, None, "Residuals"),
    "classic": classic.CLASSIC,
    "pool": classic.ALL,
    "tsfel": tsfel_set.ALL,
}


@dataclass(frozen=True, eq=False)
class WindowPool:
    windows: Windows
    names: tuple[str, ...]
    features: np.ndarray  # float32, windows × names
    suspicion: np.ndarray  # float32 a window: the unsupervised score
    point_scores: list[np.ndarray]  # for each series: float32, points × variables


def feature_names(spec: FeatureSpec) -> tuple[str, ...]:
    """The columns that `spec` gives, in order."""
    if spec.feature_set not in FEATURE_SETS:
        raise SsalError(f"No feature set {spec.feature_set!r}: use {', '.join(FEATURE_SETS)}.")
    if spec.signal not in SIGNALS:
        raise SsalError(f"No signal {spec.signal!r}: use {', '.join(SIGNALS)}.")
    names = FEATURE_SETS[spec.feature_set].names(spec)
    for column in spec.columns:
        if column not in names:
            raise SsalError(f"The {spec.feature_set} features have no column {column!r}.")
    return tuple(dict.fromkeys(spec.columns)) or names


def build_pool(
    values: Sequence[np.ndarray], spec: FeatureSpec, progress: Progress = no_progress
) -> WindowPool:
    """Describe every window. Each of `values` is points × variables, and may have gaps."""
    names = feature_names(spec)
    windows = Windows.over([len(each) for each in values], spec.window, spec.overlap)
    features = np.empty((len(windows), len(names)), np.float32)
    suspicion = np.empty(len(windows), np.float32)
    point_scores = []
    request = Request(spec, names, np.float32, _counter(values, windows, progress))
    for index, analyses in enumerate(_fill(features, values, windows, request, always=True)):
        suspicion[windows.of(index)] = np.max([each.suspicion for each in analyses], axis=0)
        point_scores.append(np.column_stack([each.point_scores for each in analyses]))
        point_scores[-1][np.isnan(values[index])] = 0
    return WindowPool(windows, names, features, suspicion, point_scores)


def feature_table(
    dataset: Sequence[Series], spec: FeatureSpec, progress: Progress = no_progress
) -> pd.DataFrame:
    """A row for each window: `series`, `start`, then the features at full precision."""
    names, values = feature_names(spec), [series.values for series in dataset]
    windows = Windows.over([len(each) for each in values], spec.window, spec.overlap)
    features = np.empty((len(windows), len(names)), order="F")
    request = Request(spec, names, np.float64, _counter(values, windows, progress))
    for _ in _fill(features, values, windows, request, always=False):
        pass
    table = pd.DataFrame(features, columns=list(names), copy=False)
    table.insert(0, "series", pd.Index([series.name for series in dataset])[windows.series])
    table.insert(1, "start", windows.starts)
    return table


def _fill(
    features: np.ndarray,
    values: Sequence[np.ndarray],
    windows: Windows,
    request: Request,
    always: bool,
) -> Iterator[list[residual.Analysis]]:
    """Fill `features` series by series, yielding each one's analyses: `always`, or if needed."""
    spec, describe = request.spec, FEATURE_SETS[request.spec.feature_set].describe
    analysed = [always or describe is None or each.shape[1] > 1 for each in values]
    needed = _tracks([each for each, wanted in zip(values, analysed, strict=True) if wanted], spec)
    if describe is None:
        analysing = map_tracks(_analyse, needed, request.advance)
        columns = [residual.NAMES.index(name) for name in request.names]
    else:
        analysing = map_tracks(_analyse, needed)
        tracks = _tracks(values, spec)
        describing = describe(map(Track.trimmed, tracks) if spec.trim else tracks, request)
    for index, each in enumerate(values):
        analyses = list(islice(analysing, each.shape[1] if analysed[index] else 0))
        rows = features[windows.of(index)]
        for variable in range(each.shape[1]):
            table = next(describing) if describe else analyses[variable].features[:, columns]
            if variable == 0:
                rows[:] = table
            else:  # the most suspicious variable describes a window, so any series fits one model
                rivals = np.max([other.suspicion for other in analyses[:variable]], axis=0)
                np.copyto(rows, table, where=(analyses[variable].suspicion > rivals)[:, None])
        yield analyses
    next(analysing, None)  # joblib takes a generator that is left open for an aborted run
    if describe:
        next(describing, None)


def _tracks(values: Sequence[np.ndarray], spec: FeatureSpec) -> Iterator[Track]:
    return (Track.of(column, spec) for each in values for column in each.T)


def _analyse(track: Track) -> residual.Analysis:
    return residual.analyse(track.values, track.starts, track.size)


def _counter(
    values: Sequence[np.ndarray], windows: Windows, progress: Progress
) -> Callable[[int], None]:
    """Adds up windows done, counting a window once for each of its variables."""
    done, total = 0, int(np.diff(windows.offsets) @ [each.shape[1] for each in values])

    def advance(count: int) -> None:
        nonlocal done
        done += count
        progress(done, total)

    return advance
