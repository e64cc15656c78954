"""A track is one variable of one series with its windows: what every feature set describes."""

import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import nullcontext
from dataclasses import dataclass
from functools import partial

import numpy as np

from ssal_core.features.spec import FeatureSpec
from ssal_core.features.trimming import start_up_length
from ssal_core.features.windows import window_starts
from ssal_core.parallel import in_bundles, spread

POINTS_A_TASK = 20_000  # a task for each short series would cost more to hand out than to do
# On short arrays, threads lose more by passing Python's lock to and fro than they gain side by
# side, so within one process they take turns.
SHORT = 5_000
_TURN = threading.Lock()


@dataclass(frozen=True, eq=False)
class Track:
    values: np.ndarray  # finite, and at least `size` long
    starts: np.ndarray
    size: int

    @classmethod
    def of(cls, column: np.ndarray, spec: FeatureSpec) -> Track:
        starts = window_starts(len(column), spec.window, spec.overlap)
        return cls(bridge_gaps(column), starts, min(spec.window, len(column)))

    def trimmed(self) -> Track:
        """Without start-up outliers. A window that held one moves up to the first point kept."""
        dropped = start_up_length(self.values)
        kept = self.values[dropped:]
        return Track(kept, np.maximum(self.starts - dropped, 0), min(self.size, len(kept)))


@dataclass(frozen=True)
class Request:
    spec: FeatureSpec
    names: tuple[str, ...]  # the columns wanted, in order
    dtype: type[np.floating]
    advance: Callable[[int], None]  # to be told each number of windows done; may raise `Cancelled`


@dataclass(frozen=True)
class FeatureSet:
    names: Callable[[FeatureSpec], tuple[str, ...]]
    # Yields windows × names for each track. None: the residual analysis holds the features.
    describe: Callable[[Iterable[Track], Request], Iterator[np.ndarray]] | None
    title: str = ""  # for the Features page, which otherwise shows its name


def map_tracks[Result](
    task: Callable[[Track], Result],
    tracks: Iterable[Track],
    advance: Callable[[int], None] = lambda windows: None,
) -> Iterator[Result]:
    """Yield `task(track)` in order, spread over cores or a cluster."""
    bundles = in_bundles(tracks, lambda track: len(track.values), POINTS_A_TASK)
    for done in spread(partial(_run, task), bundles, light=True):
        for windows, result in done:
            advance(windows)
            yield result


def _run[Result](task: Callable[[Track], Result], bundle: list[Track]) -> list[tuple[int, Result]]:
    with _TURN if max(len(track.values) for track in bundle) < SHORT else nullcontext():
        return [(len(track.starts), task(track)) for track in bundle]


def bridge_gaps(column: np.ndarray) -> np.ndarray:
    """Draw a straight line over each gap, so that a gap does not look like a drop."""
    gaps = np.isnan(column)
    if not gaps.any():
        return np.ascontiguousarray(column)
    if gaps.all():
        return np.zeros_like(column)
    known = np.flatnonzero(~gaps)
    return np.interp(np.arange(len(column)), known, column[known])
