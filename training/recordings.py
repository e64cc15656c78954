"""What the starting model is fitted on: generated recordings, and variations on real ones."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.random import Generator
from scipy.ndimage import uniform_filter1d

from ssal_core.data.series import Series
from training import rhythms, services
from training.calendars import business
from training.faults import add_faults
from training.machines import MACHINES
from training.series import generate
from training.shapes import between

# How common each family is. The rest follow a calendar.
FAMILIES = {
    **{machine: 0.29 * share for machine, share in MACHINES.items()},
    generate: 0.195,
    rhythms.beats: 0.1,
    rhythms.ringing: 0.02,
    rhythms.states: 0.06,
    rhythms.resting: 0.03,
    services.flaky: 0.04,
    services.glitching: 0.03,
    services.long_trouble: 0.04,
    services.growing: 0.015,
    services.scaled_by_hand: 0.02,
}


@dataclass(frozen=True, eq=False)
class Recording:
    values: np.ndarray
    labels: np.ndarray
    times: np.ndarray
    exact: bool = True  # people's labels often take in some calm points on each side

    def __getitem__(self, rows: np.ndarray | slice) -> Recording:
        return Recording(self.values[rows], self.labels[rows], self.times[rows], self.exact)


def generated(rng: Generator) -> Recording:
    family = np.cumsum(list(FAMILIES.values())).searchsorted(rng.random())
    if family == len(FAMILIES):
        recording = Recording(*business(rng))
    else:
        values, labels = list(FAMILIES)[family](rng)
        recording = Recording(values.astype(float), labels, np.arange(len(values)))
    if len(recording.values) > 200:
        _add_mishaps(rng, recording.values, recording.labels)
        recording = _cut_short(rng, _with_holes(rng, recording))
    return recording


def varied(rng: Generator, source: Sequence[Series]) -> Recording:
    """Some part of a real series, perhaps thinned, upside down, or with faults added."""
    series = source[int(rng.integers(len(source)))]
    assert series.truth is not None
    column = series.values[:, rng.integers(len(series.variables))]
    whole = Recording(column.copy(), series.truth.anomalous, series.times, exact=False)
    whole = whole[~np.isnan(column)]
    kept = int(len(whole.values) * min(rng.uniform(0.4, 1.4), 1))
    first = rng.integers(len(whole.values) - kept + 1)
    stride = rng.choice([each for each in (1, 1, 1, 2, 3, 5, 12, 12) if each <= max(kept / 400, 1)])
    part = whole[first : first + kept : stride]
    if rng.random() < 0.5:  # means, as the coarse search sees them
        part.values[:] = uniform_filter1d(whole.values, stride)[first : first + kept : stride]
    if rng.random() < 0.25:
        part.values[:] = part.values.max() * rng.uniform(1, 2) - part.values
    if rng.random() < 0.3 and len(part.values) > 200:
        add_faults(rng, part.values, part.labels, between(rng, 10, len(part.values) / 15))
    return part


def _add_mishaps(rng: Generator, values: np.ndarray, labels: np.ndarray) -> None:
    """A late launch; a wild reading, which hides nothing else; gaps filled by a straight line."""
    points, extent = len(values), np.ptp(values) or 1.0
    if rng.random() < 0.05 and values.min() > 0:
        launch = int(points * rng.uniform(0.03, 0.75))
        values[:launch], labels[:launch] = 0, False
        labels[launch : launch + int(between(rng, 1, points / 100))] = True
    if rng.random() < 0.12:
        length = int(rng.choice([1, 1, 1, 2, between(rng, 2, points / 20)]))
        start = rng.choice([0, points - length, *rng.integers(points - length, size=5)])
        span = slice(start, start + length)
        size = between(rng, 1.3, 12) if rng.random() < 0.8 else between(rng, 12, 1e5)
        values[span] += rng.choice([-1, 1]) * extent * size
        labels[span] = True
    if rng.random() < 0.08 and np.mean(np.diff(values) == 0) < 0.2:
        for _ in range(rng.integers(1, 5)):
            length = int(between(rng, 8, points / 10))
            start = rng.integers(points - length)
            span = slice(start, start + length)
            if not labels[span].any():
                values[span] = np.linspace(values[start], values[span.stop - 1], length)


def _with_holes(rng: Generator, recording: Recording) -> Recording:
    points = len(recording.values)
    kept, chance = np.ones(points, bool), rng.random()
    if chance < 0.15:
        for first in rng.integers(points, size=rng.integers(1, 5)):
            kept[first : first + int(between(rng, 1, points / 8))] = False
    elif chance < 0.24 and points > 500:
        kept = rng.random(points) > between(rng, 0.002, 0.85)
    return recording[kept]


def _cut_short(rng: Generator, recording: Recording) -> Recording:
    """A nightly job often sees an incident that has only just begun."""
    starts = np.flatnonzero(np.diff(recording.labels.astype(int)) > 0) + 1
    starts = starts[starts > len(recording.values) // 2]
    if len(starts) == 0 or rng.random() > 0.08:
        return recording
    return recording[: rng.choice(starts) + int(between(rng, 1, 30))]
