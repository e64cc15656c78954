"""One detector's flags on one series, counted once so that any table is a quick sum."""

from dataclasses import dataclass

import numpy as np

from ssal_core.data.series import Labels, runs
from ssal_core.evaluation.metrics import ANY_OVERLAP, Counts, Matches


@dataclass(frozen=True)
class TypeTally:
    rows: int
    flagged_rows: int
    flagged_cells: int  # a cell is one variable of one row
    true_cells: int  # the cells at fault: all of a row's, where the labels do not say
    found_cells: int  # flagged, and at fault


@dataclass(frozen=True)
class Tally:
    series: str
    points: int
    variables: int
    per_variable: bool  # whether the flags say which variable
    types: dict[str, TypeTally]  # those that occur in the series
    normal: TypeTally
    cells: Counts
    incidents: Matches


def tally(name: str, truth: Labels, variables: int, flags: np.ndarray) -> Tally:
    """Count `flags`: one for each point, or points × variables. Unlabelled points do not count."""
    known = truth.known
    cells = flags.reshape(len(flags), -1).astype(bool) & known[:, None]
    per_variable = cells.shape[1] == variables
    cells_in_row = cells.sum(axis=1)
    flagged, anomalous = cells_in_row > 0, truth.anomalous
    at_fault = cells_at_fault(truth, variables)
    found = (cells & at_fault).sum(axis=1)
    sums = [
        np.bincount(truth.codes.clip(0), weights, len(truth.types) + 1).astype(int).tolist()
        for weights in (known, flagged, cells_in_row, at_fault.sum(axis=1), found)
    ]
    normal, *typed = (TypeTally(*counts) for counts in zip(*sums, strict=True))
    return Tally(
        series=name,
        points=int(known.sum()),
        variables=variables,
        per_variable=per_variable,
        types={kind: each for kind, each in zip(truth.types, typed, strict=True) if each.rows},
        normal=normal,
        cells=Counts.of(cells, at_fault) if per_variable else Counts(),
        incidents=Matches.of(runs(flagged), runs(anomalous), ANY_OVERLAP),
    )


def cells_at_fault(truth: Labels, variables: int) -> np.ndarray:
    """Points × variables. Where the labels name no variable, all of an anomalous row's are."""
    at_fault = np.broadcast_to(truth.anomalous[:, None], (len(truth.codes), variables))
    if truth.by_variable is None:
        return at_fault
    return at_fault & (truth.by_variable | ~truth.by_variable.any(axis=1, keepdims=True))
