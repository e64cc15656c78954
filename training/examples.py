"""A recording as the network sees it, with what it should say and how much each reading counts."""

from dataclasses import dataclass

import numpy as np

from ssal_core.data.series import runs
from ssal_core.features.candidates.calendar import Grid
from ssal_core.features.candidates.deviations import (
    NEAR,
    SEASON,
    WIDE,
    Deviations,
    find_deviations,
)
from ssal_core.features.candidates.inputs import inputs_of, stacked
from ssal_core.features.candidates.readings import Readings, take_readings
from training.recordings import Recording

USUAL_LENGTH = 40  # readings of an incident; those of a shorter one each count for more
LIGHTEST = 0.25
PADDED = 150  # readings: up to this length, the calm ends of a person's label are only a margin
CALM = 0.2  # of the incident's peak


@dataclass(frozen=True, eq=False)
class Example:
    inputs: np.ndarray  # float16, readings × inputs
    labels: np.ndarray
    weights: np.ndarray


def seen(recording: Recording) -> tuple[Readings, Deviations, np.ndarray, np.ndarray]:
    """The readings and their deviations, each one's label, and whether it is only in a margin."""
    readings = take_readings(recording.values, Grid.of(recording.times))
    deviations, labels = find_deviations(readings), recording.labels[readings.rows]
    margin = np.zeros(len(labels), bool)
    if not recording.exact:
        sizes = np.abs(deviations.signed[[NEAR, WIDE, SEASON]]).max(axis=0)
        for start, stop in runs(labels):
            if stop - start <= PADDED:
                loud = start + np.flatnonzero(sizes[start:stop] >= CALM * sizes[start:stop].max())
                margin[start : loud[0]] = margin[loud[-1] + 1 : stop] = True
    return readings, deviations, labels & ~margin, margin


def example_of(recording: Recording) -> Example:
    _, deviations, labels, margin = seen(recording)
    weights = np.ones(len(labels), np.float32)
    for start, stop in runs(labels):
        # Its neighbours count as much, or it would pay to draw a short incident too wide.
        weights[max(start - 2, 0) : stop + 2] = max(
            (USUAL_LENGTH / (stop - start)) ** 0.5, LIGHTEST
        )
    weights[margin] = 0
    inputs = np.ascontiguousarray(stacked(inputs_of(deviations)).T, np.float16)
    return Example(inputs, labels, weights)
