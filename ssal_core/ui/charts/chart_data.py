"""A series as the browser's chart wants it. The x axis counts points, so a range is exact."""

import math
from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import Any

import numpy as np

from ssal_core.data.clock import long_gaps, ticks
from ssal_core.data.ranges import Range, joined
from ssal_core.data.series import FinalLabels, Outside, Series, Source, runs
from ssal_core.evaluation.thinning import thin
from ssal_core.features.expected import Expected, echoes, expectation

MOST_POINTS = 1800
MOST_MARKS = 400
MOST_VARIABLES = 8


def shown_variables(series: Series, blame: np.ndarray, pins: Sequence[str] = ()) -> tuple[int, ...]:
    """Those pinned and the most suspect other, or without pins as many as fit, by suspicion."""
    pinned = [index for index, name in enumerate(series.variables) if name in pins]
    others = [index for index in np.argsort(-blame, kind="stable").tolist() if index not in pinned]
    if pinned:
        others = [index for index in others[:1] if blame[index] > blame[pinned].max()]
    return tuple(sorted([*pinned, *others][:MOST_VARIABLES]))


def around(series: Series, start: int, stop: int) -> Range:
    """The rows that are sent in detail with a range: all of them, as far as they fit."""
    reach = max((MOST_POINTS - (stop - start)) // 2, stop - start)
    return max(start - reach, 0), min(stop + reach, len(series))


def picture(series: Series, variables: tuple[int, ...], detail: dict[str, Any]) -> dict[str, Any]:
    """What does not change while a range is looked at: the whole series, and detail around it."""
    return {
        "points": len(series),
        "dated": series.dated,
        "variables": [series.variables[index] for index in variables],
        "allVariables": series.variables,
        "shown": variables,
        "overview": _overview(series, variables),
        "detail": detail,
        "gaps": [[gap, gap] for gap in _gaps(series).tolist()],
    }


def expectations(
    series: Series, variables: Sequence[int], unusual: np.ndarray, start: int, stop: int
) -> dict[int, Expected | None]:
    return {
        i: expectation(series.values[:, i], series.times, unusual, start, stop) for i in variables
    }


def stretch(
    series: Series, usual: Mapping[int, Expected | None], start: int, stop: int, compare: bool
) -> dict[str, Any]:
    """A line for each variable in `usual`, with its normal band and, to `compare`, its echoes."""
    lines = []
    for index, expected in usual.items():
        column = series.values[:, index]
        rows = thin(column, start, stop, MOST_POINTS)
        line = {
            "x": rows.tolist(),
            "y": _listed(column[rows]),
            "t": _for_browser(series.times[rows]).tolist(),
        }
        if expected is not None:
            few = np.unique(np.linspace(start, stop - 1, MOST_POINTS // 2).astype(int))
            middle, reach = (
                expected.usual[few - expected.first],
                expected.reach[few - expected.first],
            )
            floor = 0 if np.nanmin(column[rows], initial=0) == 0 and middle.min() >= 0 else -np.inf
            low, high = np.maximum(middle - reach, floor), middle + reach
            line["band"] = {"x": few.tolist(), "low": low.tolist(), "high": high.tolist()}
        if compare:
            found = echoes(column, series.times, rows, expected.period if expected else 0)
            line["echoes"] = {name: _listed(values) for name, values in found.items()}
        lines.append(line)
    return {
        "series": series.name,
        "start": start,
        "stop": stop,
        "lines": lines,
        "shown": list(usual),
        "compare": compare,
    }


def outside_score(outside: Outside, start: int, stop: int) -> dict[str, Any] | None:
    """The user's own detector's, from 0 to 1: in detail on these rows, and thinned elsewhere."""
    if np.isnan(score := outside.score.astype(float)).all():
        return None
    rows = np.union1d(
        thin(score, 0, len(score), MOST_POINTS), thin(score, start, stop, MOST_POINTS)
    )
    low, high = np.nanmin(score), np.nanmax(score)
    return {"x": rows.tolist(), "y": _listed(((score[rows] - low) / (high - low or 1)).round(3))}


def label_marks(
    labelling: FinalLabels, asked: Range, proposed: Sequence[Range]
) -> dict[str, list[list[int]]]:
    """The question draws what is `proposed`, and the model nothing else where it is `asked`."""
    anomalous, source = labelling.labels.anomalous.copy(), labelling.source
    normal = ~anomalous
    for start, stop in proposed:
        anomalous[start:stop] = False
    masks = {"model": anomalous & (source == Source.MODEL), "excluded": source == Source.EXCLUDED}
    masks["model"][slice(*asked)] = False
    for who in (Source.PERSON, Source.SIMULATED):
        masks[f"{who.name.lower()}_anomalous"] = anomalous & (source == who)
        masks[f"{who.name.lower()}_normal"] = normal & (source == who)
    return marks(masks, asked[0])


def marks(masks: Mapping[str, np.ndarray], near: int) -> dict[str, list[list[int]]]:
    """Each mask as ranges. Where there are too many to draw, those far from `near` are joined."""
    drawn = {}
    for kind, mask in masks.items():
        spans = runs(mask)
        if len(spans) > MOST_MARKS:
            gap = np.sort(spans[1:, 0] - spans[:-1, 1])[-MOST_MARKS]
            first = max(int(spans[:, 0].searchsorted(near)) - MOST_MARKS // 8, 0)
            before, close, after = np.split(spans, [first, first + MOST_MARKS // 4])
            spans = np.r_[joined(before, gap), close, joined(after, gap)]
        drawn[kind] = spans.tolist()
    return drawn


def moment(series: Series, row: int) -> str:
    """A point's time, for tables and captions."""
    if series.dated:
        text = str(np.datetime_as_string(series.times[row], "s"))
        return text.replace("T", " ").removesuffix(":00")
    return f"step {series.times[row]:.15g}"


def _listed(values: np.ndarray) -> list[float | None]:
    return [None if math.isnan(value) else value for value in values.tolist()]


@lru_cache(maxsize=16)
def _overview(series: Series, variables: tuple[int, ...]) -> dict[str, Any]:
    return stretch(series, dict.fromkeys(variables), 0, len(series), compare=False)


@lru_cache(maxsize=16)
def _gaps(series: Series) -> np.ndarray:
    """The rows that follow a long silence, where the line must break."""
    steps, long = np.diff(ticks(series.times)), np.flatnonzero(long_gaps(series.times))
    return np.sort(long[np.argsort(-steps[long])[:MOST_MARKS]]) + 1


def _for_browser(times: np.ndarray) -> np.ndarray:
    """Milliseconds since 1970 for dates, or the steps as they are."""
    return times.astype("datetime64[ms]").astype(np.int64) if times.dtype.kind == "M" else times
