"""Find the columns that say which series a row of a long table belongs to."""

from dataclasses import replace
from functools import reduce
from unicodedata import normalize

import numpy as np
import pandas as pd
import pyarrow as pa

from ssal_core.data.options import ReadOptions
from ssal_core.data.parsing import names
from ssal_core.data.parsing.cells import Column, Rows, as_text, distinct, groups
from ssal_core.data.parsing.labels import read_labels, type_named
from ssal_core.data.parsing.names import named, without_number, words
from ssal_core.data.parsing.numbers import plain_numbers
from ssal_core.data.parsing.times import is_known
from ssal_core.data.read.roles import Roles
from ssal_core.data.series import UNTYPED
from ssal_core.data.table import BLOCK

# These words place a row within one series, even if their column accounts for repeated times.
ABOUT_ORDER = {
    *names.CALENDAR,
    *names.COUNTER,
    "tz",
    "zone",
    "timezone",
    "dow",
    "shift",
    "ms",
    "ns",
}
ABOUT_ORDER |= {"seq", "sequence", "row", "record"}
NAMELESS = ("table", BLOCK)  # they tell series apart, but any other column names them better
type Codes = np.ndarray  # a number for each row, counting the different values from 0


def find_keys(
    cells: pa.Table, roles: Roles, times: np.ndarray | None, options: ReadOptions
) -> Roles:
    """`roles`, with as many keys as it takes to tell the series apart."""
    if options.series == "":
        return roles
    filled = [name for name, kind in roles.spare.items() if kind != "empty"]
    keys = list(roles.keys) or named(filled, names.SERIES)[:1]
    settled = bool(keys)  # then a name alone is no reason to split further
    candidates = _candidates(cells, roles, options, times)
    if not (keys or candidates):
        return roles
    series = _codes(cells, keys)

    def add(name: str) -> None:
        nonlocal series
        finer = _combined(series, candidates.pop(name))
        if finer.max() > series.max():
            keys.append(name)
            series = finer

    if times is not None:
        moments = pd.factorize(times, use_na_sentinel=False)[0]
        while name := _divider(_combined(series, moments), candidates, NAMELESS):
            add(name)
    for name in list(candidates):
        by_name = _is_entity(name) and name in roles.spare and not settled
        if by_name or (name == BLOCK and times is None):
            add(name)
    if times is not None:
        while name := _divider(_combined(series, moments), candidates):
            add(name)
        for name in [name for name in candidates if name in roles.spare or _is_entity(name)]:
            apart = _combined(series, candidates[name])
            values = plain_numbers(cells[next(n for n in roles.variables if n != name)])
            is_sure = _is_entity(name) and name in roles.spare
            if _run_side_by_side(series, apart, times, values, is_sure):
                add(name)
    return replace(
        roles,
        keys=tuple(keys),
        label="" if roles.label in keys else roles.label,
        variables=tuple(name for name in roles.variables if name not in keys),
        spare={name: kind for name, kind in roles.spare.items() if name not in keys},
    )


def split_rows(cells: pa.Table, keys: tuple[str, ...], name: str) -> list[tuple[str, Rows]]:
    """Each series' name and rows, where `name` is the table's."""
    if not keys:
        return [(name, slice(None))]
    members = groups(_codes(cells, list(keys)))
    firsts = cells.select(keys).take([rows[0] for rows in members])
    parts = zip(*(as_text(column).to_pylist() for column in firsts.columns), strict=True)
    return [
        (f"{name}/{'/'.join(filter(None, own)) or 'unnamed'}", rows)
        for own, rows in zip(parts, members, strict=True)
    ]


def _candidates(
    cells: pa.Table, roles: Roles, options: ReadOptions, times: np.ndarray | None
) -> dict[str, Codes]:
    """The columns that sort the rows into a few groups."""
    found = [
        name
        for name, kind in roles.spare.items()
        if kind in ("text", "number") and not words(name) & ABOUT_ORDER
    ]
    if roles.label and options.label is None and _is_legend(cells[roles.label]):
        found.append(roles.label)
    codes = {name: _codes(cells, [name]) for name in found}
    if times is not None and len(roles.variables) > 1 and not options.variables:
        codes |= _numeric_keys(cells, roles.variables, times, list(codes.values()))
    return {name: own for name, own in codes.items() if 0 < own.max() < len(cells) // 2}


def _is_legend(labels: Column) -> bool:
    """A `label` that names every row, and none of them normal, may be a chart's name for a line."""
    if type_named(str(labels[0])) in ("", UNTYPED):
        return False
    return bool(read_labels(labels).anomalous.all())


def _numeric_keys(
    cells: pa.Table, variables: tuple[str, ...], times: np.ndarray, others: list[Codes]
) -> dict[str, Codes]:
    """Variables that are named as a sensor is, or whose values meet each time once."""
    found = {name: _codes(cells, [name]) for name in variables if _is_entity(name)}
    moments = pd.factorize(times, use_na_sentinel=False)[0]
    if 2 <= moments.max() < 0.75 * len(cells):
        codes = {name: _codes(cells, [name]) for name in variables if not words(name) & ABOUT_ORDER}
        most = 1.5 * len(cells) / (moments.max() + 1)
        grid = {name: own for name, own in codes.items() if own.max() + 1 <= most}
        places = reduce(_combined, [*others, *grid.values()], moments)
        found = grid | found if places.max() + 1 >= 0.98 * len(cells) else {}
        if rest := [name for name in variables if name not in found]:
            # Values that run on smoothly from one group to the next are one series' hours or ticks.
            values, series = plain_numbers(cells[rest[0]]), reduce(_combined, others, 0 * moments)
            apart = reduce(_combined, found.values(), series)
            before, after = (_usual_jump(values[np.lexsort((times, n))]) for n in (series, apart))
            found = {} if before < 0.6 * after else found
    return found if len(found) < len(variables) else {}


def _is_entity(name: str) -> bool:
    return without_number(name) in names.ENTITY


def _codes(cells: pa.Table, columns: list[str]) -> Codes:
    codes = np.zeros(len(cells), dtype=np.int64)
    for name in columns:
        texts, index = distinct(cells[name])
        spellings = np.array([normalize("NFKC", text).strip() for text in texts], dtype=object)
        codes = _combined(codes, pd.factorize(spellings)[0][index])
    return codes


def _combined(first: Codes, second: Codes) -> Codes:
    return pd.factorize(first * (int(second.max()) + 1) + second)[0]


def _divider(places: Codes, candidates: dict[str, Codes], but: tuple[str, ...] = ()) -> str:
    """Where rows share a series and a time, the column that best tells them apart."""
    rows, count = len(places), places.max() + 1
    if rows - count <= 0.02 * rows:
        return ""
    counts = {n: _combined(places, own).max() + 1 for n, own in candidates.items() if n not in but}
    best = max(counts, key=counts.__getitem__, default="")
    parts_many = count < 0.75 * rows and counts.get(best, 0) >= 1.3 * count
    parts_all = rows - count >= 5 and rows - counts.get(best, 0) <= 0.05 * (rows - count)
    return best if parts_many or parts_all else ""


def _run_side_by_side(
    merged: Codes, apart: Codes, times: np.ndarray, values: np.ndarray, is_named: bool
) -> bool:
    """Whether `apart` parts sensors that report at their own times, not one sensor's states."""
    rows = np.flatnonzero(is_known(times))
    if apart.max() == merged.max() or len(rows) < 8:
        return False
    ticks = (times - times[rows[0]]).astype(float)
    before, after = (rows[np.lexsort((ticks[rows], codes[rows]))] for codes in (merged, apart))
    turns = np.count_nonzero(np.diff(apart[before]))
    if turns < 4 * (apart.max() + 1):
        return False  # one follows the other
    # A file that lists one after the other goes back in time for each.
    if is_named or np.count_nonzero(np.diff(apart)) == apart.max():
        return True
    even_before, even_after = _evenness(ticks[before]), _evenness(ticks[after])
    jumps_before, jumps_after = (_usual_jump(values[order]) for order in (before, after))
    steadier = even_after > 0.7 and even_after > even_before + 0.2
    smoother = jumps_after < 0.2 * jumps_before and even_after > even_before - 0.2
    return steadier or smoother


def _evenness(ticks: np.ndarray) -> float:
    """The share of steps that are about as long as the step before."""
    steps = np.diff(ticks)
    return float(np.isclose(steps[1:], steps[:-1], rtol=0.1).mean())


def _usual_jump(values: np.ndarray) -> float:
    jumps = np.abs(np.diff(values[np.isfinite(values)]))
    return float(np.quantile(jumps, 0.7)) if len(jumps) else 0.0
