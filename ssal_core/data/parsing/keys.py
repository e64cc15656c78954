"""Find the columns that say when a row was measured and which series it belongs to."""

import numpy as np
import pyarrow as pa

from ssal_core.data.parsing import names
from ssal_core.data.parsing.cells import Column, Kind, to_strings
from ssal_core.data.parsing.names import named, plain, without_unit
from ssal_core.data.parsing.numbers import plain_numbers

UNIX_TIMES = ((9e8, 2.2e9), (9e11, 2.2e12))  # seconds and milliseconds, 1998 to 2039


def find_time(cells: pa.Table, kinds: dict[str, Kind]) -> str:
    """Dates come before names: beside a date, a `time` of 0.25 is a duration."""
    by_name = [name for name in kinds if without_unit(name) in names.TIME]
    by_name.sort(key=lambda name: names.TIME.index(without_unit(name)))
    for kind in ("date", "clock"):
        for name in [*by_name, *kinds]:
            if kinds[name] == kind:
                return name
    for name in by_name:
        if kinds[name] != "empty":  # text too: refusing it is better than losing the order
            return name
    numeric = [name for name in kinds if kinds[name] == "number"]
    if len(numeric) < 2:
        return ""
    unix = [name for name in numeric if _is_unix_time(cells[name])]
    return next(iter(unix or [name for name in numeric if _counts(name, cells[name])]), "")


def _is_unix_time(column: Column) -> bool:
    numbers = plain_numbers(column[:200])
    if len(numbers) < 3 or not any(low < numbers[0] < high for low, high in UNIX_TIMES):
        return False
    steps = np.diff(numbers)  # a byte counter can be as large, but does not tick evenly
    return bool(np.median(steps) != 0 and np.mean(steps == np.median(steps)) > 0.5)


def _counts(name: str, column: Column) -> bool:
    headless = name == "column 1"
    if not headless and without_unit(name) not in names.COUNTER:
        return False
    steps = np.diff(plain_numbers(column))
    if headless:
        return bool((steps == 1).all())
    restarts = plain(name) in ("t", "step") and 2 * (steps == 1).sum() > len(steps)  # long table
    return bool(restarts or (steps > 0).all() or (steps < 0).all())


def find_series(cells: pa.Table, kinds: dict[str, Kind], when: list[str]) -> str:
    """A column that is named as one, or that accounts for the table's repeated times."""
    if sure := [name for name in named(list(kinds), names.SERIES) if kinds[name] != "empty"]:
        return sure[0]
    if found := when and find_divider(cells, kinds, when):
        return found
    for name in _categories(cells, kinds):
        entity = plain(name).removesuffix(" id")
        if entity in names.ENTITY and (kinds[name] == "text" or entity != plain(name)):
            return name
    return ""


def find_divider(cells: pa.Table, kinds: dict[str, Kind], keys: list[str]) -> str:
    """Where many rows share their `keys`, the column that best tells them apart."""
    candidates = _categories(cells, kinds)
    if not candidates or (count := _count(cells, keys)) >= 0.75 * len(cells):
        return ""
    best = max(candidates, key=lambda name: _count(cells, [*keys, name]))
    return best if _count(cells, [*keys, best]) >= 1.3 * count else ""


def _categories(cells: pa.Table, kinds: dict[str, Kind]) -> list[str]:
    return [
        name
        for name, kind in kinds.items()
        if kind == "text" or plain(name).split()[-1:] == ["id"] or plain(name) in names.ENTITY
        if 1 < _count(cells, [name]) <= len(cells) / 2
    ]


def _count(cells: pa.Table, columns: list[str]) -> int:
    """How many different combinations the columns hold."""
    keys = pa.table({name: to_strings(cells[name]) for name in columns})
    return len(keys.group_by(columns).aggregate([]))
