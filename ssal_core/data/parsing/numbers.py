"""Read a column as numbers, however they are spelled."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ssal_core.data.parsing.cells import Column, as_text, first_where, is_text, matches
from ssal_core.data.parsing.conventions import Conventions

PLAIN = r"(?i)^[-+]?(?:(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?|inf|infinity)$"
UNIT = r"[\d.] ?(?P<unit>[%°/\pL\p{Sc}][%°/\pL]*[23]?)$"
RESPELLINGS = (
    ("−", "-"),
    (r"^([-+(]?)\p{Sc} ?", r"\1"),
    (r"^\((.+)\)$", r"-\1"),  # accountants' negatives
    (r"^([\d.,]+)-$", r"-\1"),
    (r"[ '’](\d{3})", r"\1"),
)


def plain_numbers(column: Column) -> np.ndarray:
    """The numbers that need no interpreting, and NaN for every other cell."""
    try:
        if len(column) > 10_000:  # failing is slow, so fail early where that is possible
            column[:20].cast(pa.float64(), safe=False)
        return column.cast(pa.float64(), safe=False).to_numpy()
    except (pa.ArrowInvalid, pa.ArrowNotImplementedError):
        text = as_text(column)
        return pc.if_else(matches(text, PLAIN), text, None).cast(pa.float64()).to_numpy()


def read_numbers(column: Column, conventions: Conventions, point_decimal: bool) -> np.ndarray:
    """float64, with NaN for a cell that is not a number."""
    if not is_text(column):
        return plain_numbers(column)
    if point_decimal:
        numbers = plain_numbers(column)
        unread = np.isnan(numbers)
        if not unread.any() or not matches(as_text(column.filter(unread)), r"\pN").any():
            return numbers
    text = as_text(column)
    if not matches(text, r"^-?[\d.,]*$").all():
        text = _without_unit(pc.utf8_normalize(text, "NFKC"))
        for pattern, replacement in RESPELLINGS:
            text = pc.replace_substring_regex(text, pattern, replacement)
    mark = _decimal_mark(text, conventions, point_decimal)
    other = "." if mark == "," else ","
    grouped = matches(text, _grouped(other, mark))
    text = pc.if_else(grouped, pc.replace_substring(text, other, ""), text)
    return plain_numbers(pc.replace_substring(text, ",", ".") if mark == "," else text)


def _without_unit(text: Column) -> Column:
    """Drop a unit only if there is just one: 5 MB beside 2 GB must not read as 5 and 2."""
    units = pc.struct_field(pc.extract_regex(text, UNIT), "unit").drop_null().unique()
    if len(units) != 1:
        return text
    return pc.utf8_rtrim_whitespace(pc.replace_substring(text, units[0].as_py(), ""))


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
