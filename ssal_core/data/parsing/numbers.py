"""Read a column as numbers, however they are spelled."""

from collections.abc import Iterable

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ssal_core.data.parsing.cells import (
    Column,
    Rows,
    as_text,
    distinct,
    first_where,
    in_seconds,
    is_text,
    matches,
)
from ssal_core.data.parsing.conventions import Conventions
from ssal_core.data.parsing.units import in_one_unit, split_units

PLAIN = r"(?i)^[-+]?(?:(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?|inf|infinity)$"
RESPELLINGS = (
    ("−", "-"),
    (r"^([-+(]?)\p{Sc} ?", r"\1"),
    (r"^\((.+)\)$", r"-\1"),  # accountants' negatives
    (r"^([\d.,]+)-$", r"-\1"),
    (r"[ '’](\d{3})", r"\1"),
)


def plain_numbers(column: Column) -> np.ndarray:
    """The numbers that need no interpreting, and NaN for every other cell."""
    if pa.types.is_duration(column.type):
        column = in_seconds(column)
    try:
        if len(column) > 10_000:  # failing is slow, so fail early where that is possible
            column[:20].cast(pa.float64(), safe=False)
        return column.cast(pa.float64(), safe=False).to_numpy()
    except pa.ArrowInvalid, pa.ArrowNotImplementedError:
        text = as_text(column)
        return pc.if_else(matches(text, PLAIN), text, None).cast(pa.float64()).to_numpy()


def read_numbers(
    column: Column,
    conventions: Conventions,
    point_decimal: bool,
    series: Iterable[Rows] = (slice(None),),
) -> np.ndarray:
    """float64, with NaN for a cell that is not a number. Each of `series` has its own unit."""
    if not is_text(column):
        return plain_numbers(column)
    if point_decimal:
        numbers = plain_numbers(column)
        unread = np.isnan(numbers)
        if not unread.any() or not matches(as_text(column.filter(unread)), r"\pN").any():
            return numbers
    text = as_text(column)
    if matches(text, r"^-?[\d.,]*$").all():
        return _with_marks(text, conventions, point_decimal)
    text, units = split_units(pc.utf8_normalize(text, "NFKC"))
    for pattern, replacement in RESPELLINGS:
        text = pc.replace_substring_regex(text, pattern, replacement)
    numbers = _with_marks(text, conventions, point_decimal).copy()
    names, index = distinct(units)
    for rows in series:
        numbers[rows] = in_one_unit(numbers[rows], names, index[rows])
    return numbers


def _with_marks(text: Column, conventions: Conventions, point_decimal: bool) -> np.ndarray:
    mark = _decimal_mark(text, conventions, point_decimal)
    other = "." if mark == "," else ","
    grouped = matches(text, _grouped(other, mark))
    text = pc.if_else(grouped, pc.replace_substring(text, other, ""), text)
    return plain_numbers(pc.replace_substring(text, ",", ".") if mark == "," else text)


def _grouped(thousands: str, mark: str) -> str:
    return rf"^[-+]?[1-9]\d{{0,2}}(?:[{thousands}]\d\d)*(?:[{thousands}]\d{{3}})+(?:[{mark}]\d*)?$"


def _decimal_mark(text: Column, conventions: Conventions, point_decimal: bool) -> str:
    fits = {
        mark: matches(text, rf"^[-+]?\d*[{mark}]\d+(?:[eE][-+]?\d+)?$|{_grouped(other, mark)}")
        for mark, other in (".,", ",.")
    }
    points, commas = (fits["."] & ~fits[","]).sum(), (fits[","] & ~fits["."]).sum()
    if points or commas:
        mark = "," if commas > points else "."
        conventions.record("decimal", mark)
        return mark
    either = fits["."] & fits[","]
    if not either.any():
        return "."
    # Three decimals in every cell are an instrument's habit. Thousands would leave some bare.
    if not matches(text, ",").any() and (point_decimal or not matches(text, r"^-?\d+$").any()):
        return conventions.preferred_decimal(point_decimal)
    return str(conventions.decide("decimal", first_where(text, either)))
