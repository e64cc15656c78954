"""Find a text table's separator and header, and where its rows begin."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice, zip_longest

from ssal_core.data import limits
from ssal_core.data.formats.header import TOP_ROWS, NoRows, find_header, is_plain_header
from ssal_core.data.parsing.cells import kind_of
from ssal_core.data.parsing.names import TIME, is_familiar, without_unit

SEPARATORS = "\t;|,"  # the comma is last, since it may be a decimal mark between the others
NO_SEPARATOR = "\x1f"
FEWEST_SIDEWAYS = 8  # times as many columns as rows, for the rows to be series
LINE = re.compile(rb"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+")


@dataclass(frozen=True)
class TextLayout:
    separator: str
    names: list[str]
    width: int
    lines_above: list[str]  # everything before the first row of data
    padded: bool  # whether spaces follow the separator
    title: str = ""


def _top(data: bytes, count: int) -> list[str]:
    return list(islice(_lines(data), count))


def _lines(data: bytes) -> Iterator[str]:
    return (match[0].decode() for match in LINE.finditer(data))


def find_layout(data: bytes, separator: str) -> TextLayout:
    lines = _top(data, 2)
    rows = list(csv.reader(lines, delimiter=separator))
    if f"{separator} " not in "".join(lines) and is_plain_header(rows):
        return TextLayout(separator, rows[0], len(rows[0]), lines[:1], padded=separator == " ")

    lines = _top(data, TOP_ROWS)
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    rows, line_of_row = [], [0]
    for row in reader:
        rows.append(row)
        line_of_row.append(reader.line_num)
    header = find_header(rows)
    if header.first_row == len(rows):
        raise NoRows
    first_line = line_of_row[header.first_row]
    width = max(len(header.names), *map(len, rows[header.first_row :]))
    padded = separator == " " or f"{separator} " in lines[first_line]
    return TextLayout(separator, header.names, width, lines[:first_line], padded, header.title)


def upright(data: bytes, separator: str) -> bytes:
    """Turn a table whose points run along its rows, so that they run down its columns."""

    def rows(lines: Iterable[str]) -> Iterator[list[str]]:
        split = csv.reader(lines, delimiter=separator, skipinitialspace=True)
        return (row for row in split if any(row[1:]))  # not titles

    first, second = [*rows(_top(data, 4)), [], []][:2]
    if len(first) < FEWEST_SIDEWAYS:
        return data
    kinds = set(map(kind_of, first[-FEWEST_SIDEWAYS + 1 :])) - {"empty"}
    # Over rows that begin with a time, a header's numbers or dates are the names of variables.
    is_named = kind_of("".join(second[:1])) == "text" or kind_of(first[0]) == "date"
    has_times = kinds == {"date"} or (kinds == {"number"} and without_unit(first[0]) in TIME)
    most = len(first) // FEWEST_SIDEWAYS
    is_flat = kinds == {"number"} and len(list(islice(rows(_lines(data)), most + 1))) <= most
    if not ((has_times and is_named) or (is_flat and kind_of(first[0]) != "date")):
        return data
    columns = list(rows(_lines(data)))
    limits.check(len(columns), limits.COLUMNS, "columns")
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows(zip_longest(*columns, fillvalue=""))
    return text.getvalue().encode()


def find_separator(data: bytes) -> str:
    header, row = [*_top(data, 2), "", ""][:2]
    is_plain = is_familiar(header.partition(",")[0]) and not re.search(r"[\t;|]", header + row)
    if is_plain and header.count(",") == row.count(",") > 0 and row[0].isdigit():
        return ","
    filled = (line for line in _lines(data) if line.strip() and line[0] != "#")
    lines = [line[:10_000] for line in islice(filled, TOP_ROWS)]
    body = lines[len(lines) // 2 :][:12]
    # One column with decimal commas: its header has no comma, or only some rows have one.
    lone = all(re.fullmatch(r"-?\d+(,\d+)?\s*", line) for line in body)
    if lone and not all("," in line for line in lines[:1] + body):
        top = [line for line in lines if kind_of(line) == "text"]
        if not top or "," not in top[-1]:
            return NO_SEPARATOR
    shares = {}
    for separator in SEPARATORS:
        if any(separator in line for line in body):
            widths = Counter(map(len, csv.reader(body, delimiter=separator)))
            shares[separator] = 1 - widths[1] / widths.total()
    if shares and max(shares.values()) >= 0.5:
        return next(mark for mark in shares if shares[mark] >= 0.8 * max(shares.values()))
    spaced = all(
        len(line.split()) > 1 and "text" not in map(kind_of, line.split()[:500]) for line in body
    )
    only_times = all(re.fullmatch(r"\S+ \d+:\S+\s*", line) for line in body)
    return " " if spaced and not only_times else NO_SEPARATOR
