"""Give each of the model's incidents the type of the most similar typed answer, if any is alike."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np

from ssal_core.data.ranges import joined
from ssal_core.data.series import UNTYPED, FinalLabels, Labels, Series, Source, runs
from ssal_core.features.tracks import bridge_gaps

ALIKE = 1.5  # the largest distance between two shapes at which a type carries over


@dataclass(frozen=True, eq=False)
class TypedExamples:
    shapes: np.ndarray  # one row of `_shape` for each example
    types: tuple[str, ...]
    variables: tuple[str, ...]  # the one most at fault; "" if a series has no other, or unknown


def collect_examples(labelled: Iterable[tuple[Series, Labels]], window: int) -> TypedExamples:
    """The incidents that answers have typed."""
    shapes, types, variables = [], [], []
    for series, labels in labelled:
        for start, stop in _events(labels, window):
            named = np.bincount(labels.codes[start:stop])[2:]
            if named.any():
                shapes.append(_shape(series.values, labels, start, stop, window))
                variables.append(_main_variable(series, labels, start, stop))
                types.append(labels.types[named.argmax() + 1])
    return TypedExamples(np.array(shapes), tuple(types), tuple(variables))


def assign_types(
    series: Series, labelling: FinalLabels, examples: TypedExamples, window: int
) -> FinalLabels:
    """Type the model's points. An answer without a type stays without one."""
    if not examples.types:
        return labelling
    labels = labelling.labels
    types = list(dict.fromkeys((UNTYPED, *labels.types, *examples.types)))
    codes = labels.codes.copy()
    for start, stop in _events(labels, window):
        shape = _shape(series.values, labels, start, stop, window)
        distance = np.abs(examples.shapes - shape).sum(axis=1)
        at_fault = ("", *labels.variables_in(start, stop, series.variables))
        distance[~np.isin(examples.variables, at_fault)] = np.inf
        if distance.min() > ALIKE:
            continue
        event = codes[start:stop]
        untyped = (event == 1) & (labelling.source[start:stop] == Source.MODEL)
        event[untyped] = types.index(examples.types[distance.argmin()]) + 1
    return replace(labelling, labels=Labels(codes, tuple(types), labels.by_variable))


def _events(labels: Labels, window: int) -> np.ndarray:
    """Flagged stretches, joined where less than half a window lies between them."""
    return joined(runs(labels.anomalous), window // 2 - 1)


def _main_variable(series: Series, labels: Labels, start: int, stop: int) -> str:
    assert labels.by_variable is not None
    most = labels.by_variable[start:stop].sum(axis=0).argmax()
    return series.variables[most] if len(series.variables) > 1 else ""


def _shape(values: np.ndarray, labels: Labels, start: int, stop: int, window: int) -> np.ndarray:
    """Scale-free traits that tell types apart: extent, variables, direction and roughness."""
    assert labels.by_variable is not None
    counts = labels.by_variable[start:stop].sum(axis=0)
    first = max(start - 2 * window, 0)
    column = bridge_gaps(values[first : stop + 2 * window, counts.argmax()])
    inside = slice(start - first, stop - first)
    around = np.delete(column, inside) if stop - start < len(column) else column
    steps = np.abs(np.diff(column, prepend=column[0]))
    tiny = 1e-9 * (np.abs(column).max() or 1)
    usual_step = np.median(steps) + tiny
    shift = column[inside] - np.median(around)
    return np.array(
        [
            np.log(stop - start) / 2,
            2.0 * (np.count_nonzero(counts > counts.max() / 4) > 1),
            shift.mean() / (np.abs(shift).mean() + tiny) / 2,
            np.log1p(np.median(steps[inside]) / usual_step),
            np.log1p(steps[inside].max() / usual_step) / 2,
        ]
    )
