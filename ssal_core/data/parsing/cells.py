"""What a single cell looks like, and helpers for columns of text."""

import re
from functools import lru_cache
from typing import Literal

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ssal_core.errors import SsalError

type Column = pa.ChunkedArray
type Rows = np.ndarray | slice
Kind = Literal["empty", "number", "date", "clock", "ranges", "text"]

MISSING = ["", "-", "--", "–", "—", "?", "na", "n/a", "#n/a", "<na>", "nan", "nat", "null", "none"]
MISSING += ["undefined", "unavailable"]
_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"
DATE = (
    r"(?i)^(?:\d{4}[-/.]\d\d?[-/.]\d|\d{4}[-/]\d\d$|\d{8}[T _]\d\d|\d{4}年"
    r"|\d\d?[-/.]\d\d?[-/.](?:\d{4}|\d\d)(?:\D|$)"
    rf"|(?:[a-z]+,? )?(?:\d\d?[-/. ]*{_MONTH}|{_MONTH}\.? +\d\d?\b).*\d\d|{_MONTH}[- ]\d{{4}}$)"
)
CLOCK = r"(?i)^(?:\d+ days?,? )?\d+:\d\d(?::\d\d(?:[.,]\d+)?)? ?(?:[ap]m)?$"
COMPOUND = r"^(?:\d[\d.]* ?(?:h|m|min|s|ms) ?){2,}$"  # a duration such as 1m30s
_DIGITS = r"[.,]?\d[\d.,'’\s]*(?:e[-+]?\d+)?"
_KINDS: tuple[tuple[Kind, re.Pattern[str]], ...] = (
    ("number", re.compile(r"-?\d+\.?\d*$")),  # first, since most cells are
    ("date", re.compile(DATE)),
    ("clock", re.compile(CLOCK)),
    ("number", re.compile(COMPOUND)),
    ("ranges", re.compile(r"\[[\[(]['\"]?\d")),
    ("text", re.compile(r"(?!\d+(?:\.\d{3})+$)\d+(?:\.\d+){3}$")),  # an IP address
    ("number", re.compile(rf"(?i)[-+−($€£¥\s]*(?:{_DIGITS}\D{{0,12}}[23]?|inf|infinity)$")),
)


@lru_cache(maxsize=4096)
def kind_of(cell: str) -> Kind:
    cell = cell.strip()
    for kind, pattern in _KINDS:
        if pattern.match(cell):
            return kind
    return "empty" if cell.lower() in MISSING else "text"


def main_kind(column: Column) -> Kind:
    """The commonest kind among a few cells spread over the column."""
    if pa.types.is_time(column.type):
        return "clock"
    if pa.types.is_timestamp(column.type) or pa.types.is_date(column.type):
        return "date"
    if _is_opaque(column):
        return "text"
    if not is_text(column):
        return "number" if column.null_count < len(column) else "empty"
    kinds = _sampled_kinds(column) or _sampled_kinds(column.filter(is_filled(as_text(column))))
    return max(kinds, key=kinds.count, default="empty")


def _sampled_kinds(column: Column) -> list[Kind]:
    cells = (column[row].as_py() for row in range(0, len(column), len(column) // 7 + 1))
    return [kind for cell in cells if (kind := kind_of(cell or "")) != "empty"]


def is_text(column: Column) -> bool:
    return column.type in (pa.string(), pa.large_string())


def _is_opaque(column: Column) -> bool:
    return (
        pa.types.is_nested(column.type)
        or pa.types.is_fixed_size_binary(column.type)
        or column.type in (pa.binary(), pa.large_binary())
        or isinstance(column.type, pa.BaseExtensionType)
    )


def in_seconds(durations: Column) -> Column:
    ticks = durations.cast(pa.int64()).cast(pa.float64(), safe=False)
    return pc.divide(ticks, np.timedelta64(1, "s") / np.timedelta64(1, durations.type.unit))


def to_strings(column: Column) -> Column:
    """Any column as text, with "" for nulls."""
    if _is_opaque(column):
        column = pa.chunked_array([[str(cell or "") for cell in column.to_pylist()]], pa.string())
    elif pa.types.is_duration(column.type):
        column = in_seconds(column)
    text = column if column.type == pa.string() else column.cast(pa.string())
    return text.fill_null("") if text.null_count else text


def as_text(column: Column) -> Column:
    return pc.utf8_trim_whitespace(to_strings(column))


def is_filled(text: Column) -> np.ndarray:
    return ~pc.is_in(pc.utf8_lower(text), pa.array(MISSING)).to_numpy()


def is_blank(column: Column) -> np.ndarray:
    text = to_strings(column)
    return (pc.binary_length(text).to_numpy() == 0) | pc.utf8_is_space(text).to_numpy()


def matches(text: Column, pattern: str) -> np.ndarray:
    return pc.match_substring_regex(text, pattern).to_numpy()


def first_where(text: Column, mask: np.ndarray) -> str:
    """The first marked cell and its place, for a message."""
    row = int(mask.argmax())
    return f"{text[row].as_py()[:40]!r} in data row {row + 1:,}"


def distinct(column: Column) -> tuple[list[str], np.ndarray]:
    """The different texts in a column, in order of appearance, and each row's index into them."""
    encoded = to_strings(column).combine_chunks().dictionary_encode()
    return encoded.dictionary.to_pylist(), encoded.indices.to_numpy()


def groups(index: np.ndarray) -> list[np.ndarray]:
    """The rows that hold 0, those that hold 1, and so on."""
    return np.split(np.argsort(index, kind="stable"), np.cumsum(np.bincount(index))[:-1])


def find_column(names: list[str], wanted: str, option: str) -> str:
    if wanted in names:
        return wanted
    for name in names:
        if name.casefold() == wanted.strip().casefold():
            return name
    listed = ", ".join(names[:12]) + (", …" if len(names) > 12 else "")
    raise SsalError(f"It has no column {wanted!r} ({option}). Its columns are: {listed}.")
