"""Evaluation by variable, data point and series, after ICSC-Spoke3/ATS."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from ssal_core.errors import SsalError
from ssal_core.evaluation.metrics import Counts
from ssal_core.evaluation.tally import Tally, TypeTally

GRANULARITIES = ("variable", "data_point", "series")
UNITS = dict(zip(GRANULARITIES, ("variable", "point", "series"), strict=True))  # of an F1
FALSE_POSITIVES = "false_positives"


class SeveralTypes(SsalError):
    """`series` granularity met a series with more than one type of anomaly."""

    def __init__(self, mixed: dict[str, str]) -> None:
        self.mixed = mixed  # each such series' types
        listed = "; ".join(f"series {name} has {types}" for name, types in list(mixed.items())[:5])
        more = f"; and {len(mixed) - 5} more" if len(mixed) > 5 else ""
        super().__init__(
            f"Granularity 'series' needs at most one anomaly type in each series: {listed}{more}."
        )


@dataclass
class Finding:
    """What a model found of one type, or its false positives."""

    value: float = 0.0  # normalised, as the method defines it
    best: float = 0.0  # the highest value attainable; for false positives the best is 0
    exact: float = 0.0  # the value of flagging just the variables at fault
    count: int = 0
    out_of: int = 0
    found: int = 0  # flagged and at fault. By variable, `count` has the row's sound ones too
    at_fault: int = 0


class _Units(NamedTuple):
    flagged: int
    possible: int
    found: int
    at_fault: int


def check_granularity(granularity: str) -> None:
    if granularity not in GRANULARITIES:
        raise SsalError(f"Unknown granularity {granularity!r}: use {', '.join(GRANULARITIES)}.")


def findings(model: str, tallies: Sequence[Tally], granularity: str) -> dict[str, Finding]:
    """A finding for every type in the data set, then one for false positives."""
    _check(model, tallies, granularity)
    found: dict[str, Finding] = defaultdict(Finding)
    for each in tallies:
        divisor = {
            "variable": each.variables * each.points,
            "data_point": each.points,
            "series": len(tallies),
        }[granularity] or 1
        for kind, counted in (*each.types.items(), (FALSE_POSITIVES, each.normal)):
            units, finding = _units(each, counted, granularity), found[kind]
            finding.value += units.flagged / divisor
            finding.count += units.flagged
            finding.out_of += units.possible
            if counted is not each.normal:
                finding.best += units.possible / divisor
                finding.exact += units.at_fault / divisor
                finding.found += units.found
                finding.at_fault += units.at_fault
    false_positives = found.pop(FALSE_POSITIVES, Finding())
    return {**dict(sorted(found.items())), FALSE_POSITIVES: false_positives}


def counts(each: Tally, granularity: str) -> Counts:
    """Hits, false alarms and misses in the granularity's own unit."""
    if granularity == "variable":
        return each.cells
    units = [_units(each, counted, granularity) for counted in each.types.values()]
    hits = sum(unit.found for unit in units)
    misses = sum(unit.at_fault for unit in units) - hits
    return Counts(hits, _units(each, each.normal, granularity).flagged, misses)


def _units(each: Tally, counted: TypeTally, granularity: str) -> _Units:
    if granularity == "variable":
        cells = counted.rows * each.variables
        return _Units(counted.flagged_cells, cells, counted.found_cells, counted.true_cells)
    if granularity == "data_point":
        return _Units(counted.flagged_rows, counted.rows, counted.flagged_rows, counted.rows)
    if not each.points or (counted is each.normal and each.types):
        return _Units(0, 0, 0, 0)  # any flag in a typed series counts under its type
    flagged = int(each.incidents.right + each.incidents.false > 0)
    return _Units(flagged, 1, flagged, 1)


def _check(model: str, tallies: Sequence[Tally], granularity: str) -> None:
    check_granularity(granularity)
    for each in tallies:
        if FALSE_POSITIVES in each.types:
            raise SsalError(f"Series {each.series} uses the reserved type name {FALSE_POSITIVES}.")
        if granularity == "variable" and not each.per_variable:
            raise SsalError(
                f"Model {model!r} flags whole points, but granularity 'variable' needs a flag for "
                f"each of the {each.variables} variables of series {each.series}."
            )
    mixed = {each.series: " and ".join(each.types) for each in tallies if len(each.types) > 1}
    if granularity == "series" and mixed:
        raise SeveralTypes(mixed)
