"""Read labels from a column of 0/1, true/false or type names, or from labelled spans."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np
import pyarrow as pa

from ssal_core.data import limits
from ssal_core.data.parsing.cells import MISSING, Column, distinct
from ssal_core.data.parsing.conventions import Conventions
from ssal_core.data.parsing.numbers import plain_numbers
from ssal_core.data.parsing.times import is_known, read_times
from ssal_core.data.series import UNTYPED, Labels, Series
from ssal_core.data.table import Span
from ssal_core.errors import SsalError

NORMAL = {*MISSING, "0", "false", "f", "no", "n", "normal", "nominal", "ok", "good", "benign"}
NORMAL |= {"falsch", "faux", "falso", "nein", "non"}  # as spreadsheets in other languages save it
ANOMALOUS = {"1", "true", "t", "yes", "y", "x", "anomaly", "anomalous", "abnormal"}
ANOMALOUS |= {"wahr", "vrai", "verdadero", "ja", "oui"}


@lru_cache(maxsize=1024)
def _word(cell: str) -> str:
    word = cell.strip().lower().rstrip(".")
    whole, _, decimals = word.replace(",", ".").partition(".")
    return word if decimals.strip("0") else whole


def type_named(cell: str) -> str:
    """The anomaly type that a label stands for, or "" for normal."""
    word = _word(cell)
    return "" if word in NORMAL else UNTYPED if word in ANOMALOUS else cell.strip()


def is_binary(column: Column) -> bool:
    cells, _ = distinct(column)
    return all(_word(cell) == "-1" or type_named(cell) in ("", UNTYPED) for cell in cells)


def is_measurement(column: Column) -> bool:
    """A temperature anomaly of 0.37 is no label, whatever its column is called."""
    cells, _ = distinct(column[:2000])
    words = [_word(cell).replace(",", ".").lstrip("-") for cell in cells]
    numbers = [word for word in words if word.replace(".", "", 1).isdigit()]
    return len(numbers) > 50 or sum("." in word for word in numbers) > len(words) / 2


def read_labels(column: Column) -> Labels:
    cells, index = distinct(column)
    words = [_word(cell) for cell in cells]
    if set(words) - set(MISSING) == {"-1", "1"}:  # scikit-learn's outliers and inliers
        return labels_from([UNTYPED if word == "-1" else "" for word in words], index)
    return labels_from([type_named(cell) for cell in cells], index)


def labels_from(names: Sequence[str], index: np.ndarray) -> Labels:
    """Point `i` has the type `names[index[i]]`, where "" is normal."""
    types = sorted(set(names) - {""})
    limits.check(len(types), limits.TYPES, "anomaly types; is --label the right column")
    code = {name: number for number, name in enumerate(["", *types])}
    codes = np.array([code[name] for name in names], dtype=np.int16)[index]
    return Labels(codes, tuple(types) or (UNTYPED,))


def with_types(anomalous: np.ndarray, column: Column) -> Labels:
    """Name the anomalous rows after a second column."""
    cells, index = distinct(column.filter(anomalous))
    every = np.zeros(len(anomalous), dtype=np.int32)
    every[anomalous] = index + 1
    return labels_from(["", *(cell or UNTYPED for cell in cells)], every)


def paint(spans: list[Span], series: Series, conventions: Conventions) -> Labels:
    """Later spans cover earlier ones."""
    index = np.zeros(len(series), dtype=np.int32)
    by_variable = np.zeros(series.values.shape, dtype=bool)
    for number, (start, stop) in enumerate(_points(spans, series, conventions), 1):
        span = spans[number - 1]
        index[start:stop] = number
        by_variable[start:stop] = [name in span.variables for name in series.variables]
    labels = labels_from(["", *(span.type for span in spans)], index)
    return Labels(labels.codes, labels.types, by_variable if by_variable.any() else None)


def _points(spans: list[Span], series: Series, conventions: Conventions) -> np.ndarray:
    if not spans:
        return np.empty((0, 2), dtype=int)
    text = pa.chunked_array([[end for span in spans for end in (span.start, span.end)]])
    dated = series.dated and not spans[0].by_point
    ends = read_times(text, "", conventions) if dated else plain_numbers(text)
    if not is_known(ends).all() or dated != (ends.dtype.kind == "M"):
        raise SsalError(f"Its labelled ranges, such as {spans[0].start!r}, do not fit its times.")
    times = np.arange(len(series)) if spans[0].by_point else series.times
    first, last = np.sort(ends.reshape(-1, 2)).T
    return np.column_stack([times.searchsorted(first), times.searchsorted(last, side="right")])
