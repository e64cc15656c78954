"""From one table to its series: split by the series column, and put each in time order."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

import numpy as np
import pyarrow.compute as pc

from ssal_core.data import originals
from ssal_core.data.dataset import Columns, Loaded, Skipped
from ssal_core.data.notes import counted, oddities
from ssal_core.data.options import ReadOptions
from ssal_core.data.parsing.cells import as_text, groups
from ssal_core.data.parsing.conventions import Conventions
from ssal_core.data.parsing.header import NO_ROWS
from ssal_core.data.parsing.labels import paint
from ssal_core.data.parsing.roles import Roles, find_roles
from ssal_core.data.parsing.times import is_known
from ssal_core.data.rows import Rows, read_rows
from ssal_core.data.series import UNTYPED, Labels, Series
from ssal_core.data.table import Span, Table
from ssal_core.errors import SsalError

Index = np.ndarray | slice


@dataclass(frozen=True)
class Assembler:
    options: ReadOptions
    conventions: Conventions
    keep_originals: bool
    events_of: Callable[[str], list[Span] | None]

    def assemble(self, table: Table, name: str) -> Iterator[Loaded | Skipped]:
        if not len(table.cells):
            raise SsalError(NO_ROWS)
        options = replace(self.options, series="") if table.name else self.options
        if table.exported and options.label == "label":  # that column is already set aside
            options = replace(options, label=None)
        roles = find_roles(table.cells, options)
        rows = read_rows(table, roles, options, self.conventions)
        if not roles.series:
            yield self._load(table, roles, rows, name, slice(None))
            return
        keys = [as_text(table.cells[key]) for key in (roles.series, roles.subseries) if key]
        for value, members in groups(pc.binary_join_element_wise(*keys, "/")).items():
            part = f"{name}/{value or 'unnamed'}"
            try:
                yield self._load(table, roles, rows, part, members)
            except SsalError as error:
                yield Skipped(part, str(error))

    def _load(self, table: Table, roles: Roles, rows: Rows, name: str, members: Index) -> Loaded:
        cells = table.cells if isinstance(members, slice) else table.cells.take(members)
        times = np.arange(len(cells)) if rows.times is None else rows.times[members]
        order = _time_order(times)

        def pick(array: np.ndarray) -> np.ndarray:
            return array[members] if order is None else array[members][order]

        def by_variable(marks: dict[str, np.ndarray]) -> np.ndarray | None:
            if marks.keys().isdisjoint(picked):
                return None
            unmarked = np.zeros(len(table.cells), dtype=bool)
            return np.column_stack([pick(marks.get(variable, unmarked)) for variable in picked])

        picked = {variable: pick(values) for variable, values in rows.variables.items()}
        picked = {key: values for key, values in picked.items() if not np.isnan(values).all()}
        if not picked:
            raise SsalError("It has no row with both a time and a number.")
        values = np.column_stack(list(picked.values()))
        times = np.require(times, requirements="W") if order is None else times[order]
        series = Series(name, tuple(picked), values, times)

        marks = by_variable(rows.truth_by_variable)
        truth = rows.truth and _types_in_use(pick(rows.truth.codes), rows.truth.types, marks)
        if truth is None and marks is not None and self.options.label is None:
            truth = Labels(np.asarray(marks.any(axis=1), np.int16), by_variable=marks)
        spans, notes = table.spans, list(rows.notes)
        if truth is None and spans is None and (spans := self.events_of(name)) is not None:
            notes.append("Its labels come from the event list beside it.")
        if spans is not None and not self.options.label:
            truth = paint(spans, series, self.conventions)
        flags = by_variable(rows.flags_by_variable)
        if flags is None and rows.flags is not None:
            flags = pick(rows.flags)
        if table.predicted is not None:
            flags = paint(table.predicted, series, self.conventions).anomalous

        reordered = order is not None and bool((np.diff(order) < 0).any())
        notes += oddities(series, reordered)
        if timeless := len(cells) - len(series):
            notes.append(f"{counted(timeless, 'row')} with no readable time, left out.")
        return Loaded(
            series=replace(series, truth=truth),
            original=originals.pack(cells, roles.time, order) if self.keep_originals else b"",
            columns=_columns(table, roles, series),
            flags=flags,
            score=None if rows.score is None else pick(rows.score).astype(np.float32),
            notes=tuple(notes),
        )


def _time_order(times: np.ndarray) -> np.ndarray | None:
    """The rows that have a time, earliest first; None if that is all of them as they stand."""
    known = is_known(times)
    if known.all() and (times[1:] >= times[:-1]).all():
        return None
    rows = np.flatnonzero(known)
    return rows[np.argsort(times[rows], kind="stable")]


def _types_in_use(codes: np.ndarray, types: tuple[str, ...], marks: np.ndarray | None) -> Labels:
    """One series of a long table has only some of the table's types."""
    used = np.bincount(codes[codes > 0], minlength=len(types) + 1)[1:] > 0
    renumbered = np.concatenate([[0], np.cumsum(used)]).astype(np.int16)[codes]
    names = tuple(name for name, kept in zip(types, used, strict=True) if kept)
    return Labels(renumbered, names or (UNTYPED,), marks)


def _columns(table: Table, roles: Roles, series: Series) -> Columns:
    label = "label" if table.exported else roles.label
    split_by = table.split_by or roles.series
    names = dict.fromkeys(filter(None, [*table.cells.column_names, split_by, label]))
    return Columns(tuple(names), roles.time, series.variables, label, split_by)
