"""Series from the frames and arrays that Python callers give."""

from dataclasses import replace

import numpy as np
import pandas as pd

from ssal_core.data.series import Outside, Series
from ssal_core.errors import SsalError

type Frame = pd.DataFrame | pd.Series | np.ndarray


def series_from(
    values: Frame, name: str, outside: Frame | None = None
) -> tuple[Series, np.ndarray]:
    """The series in time order, and the point that each row became."""
    table, called = pd.DataFrame(values).infer_objects(), f"{name}: " if name else ""
    if table.empty or table.select_dtypes(exclude=["number", "bool"]).shape[1]:
        raise SsalError(f"{called}Give one series' numeric variables only, with at least one row.")
    numbers = table.to_numpy(float, na_value=np.nan)
    times, order = np.arange(len(table)), np.arange(len(table))
    if isinstance(table.index, pd.DatetimeIndex):
        if table.index.hasnans:
            raise SsalError(f"{called}Row {table.index.isna().argmax()} has no time.")
        times = table.index.to_numpy("datetime64[us]")
        order = times.argsort(kind="stable")
    numbers = np.where(np.isfinite(numbers), numbers, np.nan)[order]
    series = Series(name, tuple(map(str, table.columns)), numbers, times[order])
    if outside is not None:
        series = replace(series, outside=_outside(outside, table, order, called))
    return series, order.argsort()


def is_named(values: Frame) -> bool:
    """Whether the caller has named its variables. A Series' name may be anything."""
    return isinstance(values, pd.DataFrame) and not isinstance(values.columns, pd.RangeIndex)


def _outside(given: Frame, rows: pd.DataFrame, order: np.ndarray, called: str) -> Outside | None:
    """Columns named `flag` and `score`, or one column: flags if it has only 0 and 1."""
    table = pd.DataFrame(given)
    on_rows = isinstance(given, np.ndarray) or table.index.equals(rows.index)
    if len(table) != len(rows) or not on_rows:
        raise SsalError(f"{called}Give the outside detector's output on the rows of the series.")
    if table.shape[1] == 1:
        table.columns = ["flag" if table.dropna().isin([0, 1]).all(axis=None) else "score"]
    if set(table) - {"flag", "score"} or table.select_dtypes(exclude=["number", "bool"]).shape[1]:
        raise SsalError(f"{called}Give the outside detector's output as numbers: flag and score.")
    columns = {name: table[name].to_numpy(float, na_value=np.nan)[order] for name in table}
    return Outside.of(columns.get("flag"), columns.get("score"))
