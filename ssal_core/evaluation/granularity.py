"""Evaluation by variable, data point and series, after ICSC-Spoke3/ATS."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from ssal_core.errors import SsalError
from ssal_core.evaluation.metrics import Counts
from ssal_core.evaluation.tally import Tally, TypeTally

GRANULARITIES = ("variable", "data_point", "series")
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
            count, out_of, exact = _units(each, counted, granularity)
            finding = found[kind]
            finding.value += count / divisor
            finding.count += count
            finding.out_of += out_of
            if counted is not each.normal:
                finding.best += out_of / divisor
                finding.exact += exact / divisor
    false_positives = found.pop(FALSE_POSITIVES, Finding())
    return {**dict(sorted(found.items())), FALSE_POSITIVES: false_positives}


def counts(each: Tally, granularity: str) -> Counts:
    """Hits, false alarms and misses in the granularity's own unit."""
    if granularity == "variable":
        return each.cells
    units = [_units(each, counted, granularity) for counted in each.types.values()]
    hits = sum(count for count, _, _ in units)
    misses = sum(out_of for _, out_of, _ in units) - hits
    return Counts(hits, _units(each, each.normal, granularity)[0], misses)


def _units(each: Tally, counted: TypeTally, granularity: str) -> tuple[int, int, int]:
    """How many units were flagged, how many could be, and how many are at fault."""
    if granularity == "variable":
        return counted.flagged_cells, counted.rows * each.variables, counted.true_cells
    if granularity == "data_point":
        return counted.flagged_rows, counted.rows, counted.rows
    if counted is each.normal and each.types:
        return 0, 0, 0  # any flag in a typed series counts under its type
    return int(each.alarms > 0), 1, 1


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
