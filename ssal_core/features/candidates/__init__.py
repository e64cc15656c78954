"""Candidates: the stretches of a series that could be incidents, each with traits and a prior.

For each variable, `search` goes from `readings` to `deviations` and `inputs`. From those the
`network` scores every reading, which gives `stretches`. Their `traits` then go to the judge.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
from scipy.special import expit, logit

from ssal_core.data.series import Series
from ssal_core.features.candidates.calendar import Grid
from ssal_core.features.candidates.readings import take_readings
from ssal_core.features.candidates.relations import unexplained
from ssal_core.features.candidates.search import Found, search
from ssal_core.parallel import Progress, no_progress, on_one_core

# The traits that are kept, for telling which candidates are alike.
TRAITS = (
    *("sign", "peak_local", "peak_near", "peak_wide", "peak_ratio", "weight_season"),
    *("weight_level", "rise_wide", "change", "contrast", "lead_peak_wide", "lead_area"),
    *("peers_peak_wide", "zero", "still", "straight", "roughness", "step"),
    *("at_start", "at_end", "lasting"),
)
# Arrays with a row for each candidate, in the order of their series and starts:
#   series, variable   positions in the data set and in the series
#   related            whether it was found in what the other variables leave unexplained
#   range              start and stop
#   prior              the log-odds that it is anomalous
#   fit                if it is, its expected overlap with the whole incident
#   crowd              how many candidates of its variable cover its middle
#   traits             TRAITS
# And under POINT_ODDS, the network's log-odds for each row of each series.
Candidates = dict[str, np.ndarray]
POINT_ODDS = "point_odds"
SUREST = 1e-6  # no point's chance is nearer to 0 or 1


@on_one_core
def find_candidates(dataset: Sequence[Series], progress: Progress = no_progress) -> Candidates:
    parts, done, total = [], 0, sum(series.values.size for series in dataset)
    for series in dataset:
        parts.append(_of_series(series))
        progress(done := done + series.values.size, total)
    return join_candidates(parts)


def join_candidates(parts: Sequence[Candidates]) -> Candidates:
    """Each part is of one series."""
    whole = {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}
    counts = [len(part["series"]) for part in parts]
    return whole | {"series": np.arange(len(parts), dtype=np.int32).repeat(counts)}


def some_of(candidates: Candidates, rows: np.ndarray | slice) -> Candidates:
    """Without the points' log-odds."""
    return {name: array[rows] for name, array in candidates.items() if name != POINT_ODDS}


def in_order(parts: Sequence[Candidates], point_odds: np.ndarray) -> Candidates:
    """Parts of one series."""
    whole = {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}
    return some_of(whole, np.lexsort(whole["range"].T[::-1])) | {POINT_ODDS: point_odds}


def _of_series(series: Series) -> Candidates:
    parts = [_table(Found(np.zeros((0, 2), int), {}, np.zeros(0), np.zeros(0)), 0, False)]
    chances = np.zeros(series.values.shape[::-1], np.float32)
    for variable, related, found in _searches(series):
        parts.append(_table(found, variable, related))
        own = chances[variable]
        own[found.rows] = np.maximum(own[found.rows], expit(found.log_odds))
    if series.uncleaned is not None:
        parts += _in_bad_data(series, series.uncleaned)
    return in_order(parts, logit(chances.mean(axis=0).clip(SUREST, 1 - SUREST)).astype(np.float16))


def _searches(series: Series) -> Iterator[tuple[int, bool, Found]]:
    grid = Grid.of(series.times)
    for related, tracks in (
        (False, enumerate(series.values.T)),
        (True, unexplained(series.values)),
    ):
        for variable, column in tracks:
            for found in search(take_readings(column, grid)):
                yield variable, related, found


def _in_bad_data(series: Series, uncleaned: np.ndarray) -> Iterator[Candidates]:
    """What was excluded is no part of what is usual, but it shows what is no incident."""
    blanked = (np.isnan(series.values) & ~np.isnan(uncleaned)).any(axis=1)
    sums = np.r_[0, blanked.cumsum()]
    for variable, related, found in _searches(replace(series, values=uncleaned)):
        start, stop = found.ranges.T
        within = 2 * (sums[stop] - sums[start]) > stop - start
        yield _table(found.keeping(within), variable, related)


def _table(found: Found, variable: int, related: bool) -> Candidates:
    count = len(found.ranges)

    def column(name: str) -> np.ndarray:
        return np.asarray(found.traits[name] if count else [], np.float32)

    return {
        "series": np.zeros(count, np.int32),
        "variable": np.full(count, variable, np.int32),
        "related": np.full(count, related),
        "range": found.ranges,
        "prior": column("prior"),
        "fit": expit(column("fit")),
        "crowd": column("crowd"),
        "traits": np.column_stack([column(name) for name in TRAITS]),
    }
