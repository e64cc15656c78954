"""Find the header and the first data row among the top rows of a sheet or text file."""

from collections import Counter
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ssal_core.data import limits
from ssal_core.data.dataset import claim_name
from ssal_core.data.parsing.cells import Kind, as_text, kind_of
from ssal_core.data.parsing.names import is_familiar, plain
from ssal_core.data.spreadsheet import unescape_text
from ssal_core.errors import SsalError

TOP_ROWS = 120  # a header must lie in the first half of these
SUMMARIES = {"total", "totals", "grand total", "sum", "average", "mean", "summe", "gesamt"}


@dataclass(frozen=True)
class Header:
    names: list[str]  # empty where the table has no header
    first_row: int


def find_header(rows: list[list[str]]) -> Header:
    filled = [row for row in rows if any(cell.strip() for cell in row)]
    if not filled:
        raise SsalError("It is empty.")
    limits.check(max(map(len, filled)), limits.COLUMNS, "columns")
    body = _body_kinds(filled[len(filled) // 2 :])
    first = next((n for n, row in enumerate(rows) if _is_data(row, body)), None)
    if first is None:
        raise SsalError("It has no rows of numbers.")
    if len(rows[first]) > 2 and rows[first] == [str(n) for n in range(len(rows[first]))]:
        return Header(rows[first], first + 1)  # as pandas names the columns of an array
    above = [n for n in range(first) if any(kind_of(cell) != "empty" for cell in rows[n])]
    candidates = [n for n in above if 2 * _filled(rows[n]) >= len(body)]
    if not candidates:
        return Header([], first)
    best = max(candidates, key=lambda n: (*_likeness(rows[n]), n))
    names = [rows[best][0].removeprefix("# "), *rows[best][1:]]
    # Rows of nothing but NaN may come before the first number. A row of dashes is units.
    gaps = [n for n in range(above[-1] + 1, first) if set(rows[n]) - {"", "-"}]
    return Header(names, min(gaps, default=first))


def _body_kinds(rows: list[list[str]]) -> dict[int, Kind]:
    """The columns that hold numbers or times."""
    seen: dict[int, Counter[Kind]] = {}
    for row in rows[:: len(rows) // 5 + 1]:
        for column, cell in enumerate(row):
            if (kind := kind_of(cell)) != "empty":
                seen.setdefault(column, Counter())[kind] += 1
    kinds = {column: seen[column].most_common(1)[0][0] for column in sorted(seen)}
    return {column: kind for column, kind in kinds.items() if kind != "text"}


def _is_data(row: list[str], body: dict[int, Kind]) -> bool:
    kinds = [(kind_of(row[column]), kind) for column, kind in body.items() if column < len(row)]
    fits = [found == kind for found, kind in kinds if found != "empty"]
    if not fits or any(is_familiar(cell) for cell in row[:1] if not all(fits)):
        return False
    return ("date", "date") in kinds or all(fits) or (fits[0] and 2 * sum(fits) >= len(fits))


def _filled(row: list[str]) -> int:
    return sum(bool(cell.strip()) for cell in row)


def _likeness(row: list[str]) -> tuple[bool, int, bool]:
    """Ranks the header above titles, group names and units."""
    familiar = any(map(is_familiar, row)) and "date" not in map(kind_of, row)
    units = all(len(cell) <= 4 or cell[0] in "([" for cell in row)
    return familiar and _filled(row) > 1, _filled(row), not units


def name_columns(columns: list[pa.ChunkedArray], header: list[str]) -> pa.Table:
    """Give every column a name of its own. Those with neither name nor contents are dropped."""
    taken: set[str] = set()
    named = {}
    for number, column in enumerate(columns):
        name = unescape_text(header[number].strip()) if number < len(header) else ""
        if name or pc.any(pc.not_equal(as_text(column), "")).as_py():
            unnamed = "unnamed" if header and not named else f"column {len(named) + 1}"
            named[claim_name(name or unnamed, taken)] = column
    return pa.table(named)


def without_filler(cells: pa.Table) -> tuple[pa.Table, tuple[str, ...]]:
    """Drop blank rows and a closing row of totals. In a lone column, a blank is a gap."""
    blank = np.full(len(cells), cells.num_columns > 1)
    for column in cells.columns:
        if blank.any():
            blank &= pc.binary_length(as_text(column)).to_numpy() == 0
    if blank.any():
        cells = cells.filter(~blank)
    if len(cells) > 1:
        before, last = (str(cells.column(0)[row]) for row in (-2, -1))
        if plain(last) in SUMMARIES and kind_of(before) != "text":
            return cells[:-1], (f"The last row, {last!r}, is a summary and was left out.",)
    return cells, ()
