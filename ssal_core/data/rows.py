"""Give a table's columns their meaning, row by row, before any splitting or sorting."""

from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np

from ssal_core.data.notes import counted
from ssal_core.data.options import Ambiguous, ReadOptions
from ssal_core.data.parsing.cells import as_text, first_where, is_filled
from ssal_core.data.parsing.conventions import Conventions
from ssal_core.data.parsing.labels import labels_from, read_labels, with_types
from ssal_core.data.parsing.numbers import read_numbers
from ssal_core.data.parsing.roles import Roles
from ssal_core.data.parsing.times import is_known, read_clock, read_times
from ssal_core.data.series import Labels
from ssal_core.data.table import Table
from ssal_core.errors import SsalError

MOST_UNREAD_TIMES = 0.1  # more than this share is a wrong column or an unknown form


@dataclass(frozen=True, eq=False)
class Rows:
    """Arrays in the table's own order."""

    times: np.ndarray | None
    variables: dict[str, np.ndarray]
    truth: Labels | None
    truth_by_variable: dict[str, np.ndarray]
    flags: np.ndarray | None
    flags_by_variable: dict[str, np.ndarray]
    score: np.ndarray | None
    notes: list[str]


def read_rows(table: Table, roles: Roles, options: ReadOptions, conventions: Conventions) -> Rows:
    def marked(columns: dict[str, str]) -> dict[str, np.ndarray]:
        return {key: read_labels(table.cells[name]).anomalous for key, name in columns.items()}

    notes = list(table.notes)
    variables = _variables(table, roles, conventions, notes)
    ignored = [*roles.ignored, *(name for name in roles.variables if name not in variables)]
    if ignored:
        notes.append(f"Columns not used: {', '.join(ignored)}.")
    rows = Rows(
        times=_times(table, roles, conventions) if roles.time else None,
        variables=variables,
        truth=_truth(table, roles),
        truth_by_variable=marked(roles.variable_labels),
        flags=read_labels(table.cells[roles.flag]).anomalous if roles.flag else None,
        flags_by_variable=marked(roles.variable_flags),
        score=read_numbers(table.cells[roles.score], conventions, True) if roles.score else None,
        notes=notes,
    )
    if (own := table.exported) and options.label is None:
        return replace(rows, truth=own.labels, truth_by_variable=own.by_variable, score=own.score)
    return rows


def _variables(
    table: Table, roles: Roles, conventions: Conventions, notes: list[str]
) -> dict[str, np.ndarray]:
    for name in roles.variables[1:]:  # a look ahead, since any column may settle the decimal mark
        with suppress(Ambiguous):
            read_numbers(table.cells[name][:1000], conventions, table.point_decimal)
    variables, problem = {}, "Its variables hold no numbers."
    for name in roles.variables:
        numbers = read_numbers(table.cells[name], conventions, table.point_decimal)
        finite = np.isfinite(numbers)
        if not finite.all():
            text = as_text(table.cells[name])
            unread = np.isnan(numbers) & is_filled(text)
            if unread.any():
                count = counted(int(unread.sum()), "cell")
                problem = (
                    f"{name!r} has {count} with no number, such as {first_where(text, unread)}."
                )
                notes.append(problem)
            if unread.sum() > finite.sum() or not finite.any():
                continue
            numbers = np.where(finite, numbers, np.nan)
        variables[name] = numbers
    if not variables:
        raise SsalError(problem)
    return variables


def _times(table: Table, roles: Roles, conventions: Conventions) -> np.ndarray:
    column = table.cells[roles.time]
    times = read_times(column, roles.time, conventions, table.point_decimal)
    known = is_known(times)
    # Beside full times, a column of clock times is something else, such as a duration.
    if roles.clock and (times == times.astype("datetime64[D]"))[known].all():
        times = times + np.round(read_clock(table.cells[roles.clock]) * 1e6).astype("m8[us]")
        known = is_known(times)
    if not known.all():
        unread = ~known & is_filled(text := as_text(column))
        if not known.any() or unread.sum() > max(1, MOST_UNREAD_TIMES * len(times)):
            raise SsalError(
                f"{roles.time!r} cannot be read as times: {first_where(text, unread)}. "
                "Name another column with --time, or give --time '' to use the rows' order."
            )
    return times


def _truth(table: Table, roles: Roles) -> Labels | None:
    truth = read_labels(table.cells[roles.label]) if roles.label else None
    if truth and roles.type:
        truth = with_types(truth.anomalous, table.cells[roles.type])
    if roles.changepoint:
        changes = read_labels(table.cells[roles.changepoint]).anomalous
        truth = truth or Labels(np.zeros(len(changes), dtype=np.int16))
        index = np.where(changes & ~truth.anomalous, len(truth.types) + 1, truth.codes)
        truth = labels_from(["", *truth.types, "changepoint"], index)
    return truth
