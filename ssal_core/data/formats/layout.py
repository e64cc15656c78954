"""Find a text table's separator and header, and where its rows begin."""

import csv
import re
from collections import Counter
from dataclasses import dataclass
from itertools import islice

from ssal_core.data.parsing.cells import kind_of
from ssal_core.data.parsing.header import NO_ROWS, TOP_ROWS, find_header, is_plain_header
from ssal_core.errors import SsalError

SEPARATORS = "\t;|,"  # the comma is last, since it may be a decimal mark between the others
NO_SEPARATOR = "\x1f"
LINE = re.compile(rb"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+")


@dataclass(frozen=True)
class Layout:
    separator: str
    names: list[str]
    width: int
    lines_above: list[str]  # everything before the first row of data
    padded: bool  # whether spaces follow the separator


def find_layout(data: bytes) -> Layout:
    top = (match[0].decode() for match in LINE.finditer(data))
    lines = list(islice(top, 2))
    rows = list(csv.reader(lines))
    if len(rows) == 2 and not re.search(r"[\t;|]|, ", "".join(lines)) and is_plain_header(*rows):
        return Layout(",", rows[0], len(rows[0]), lines[:1], padded=False)

    lines += islice(top, TOP_ROWS - 2)
    separator = _find_separator(lines)
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    rows, line_of_row = [], [0]
    for row in reader:
        rows.append(row)
        line_of_row.append(reader.line_num)
    header = find_header(rows)
    if header.first_row == len(rows):
        raise SsalError(NO_ROWS)
    first_line = line_of_row[header.first_row]
    width = max(len(header.names), *map(len, rows[header.first_row :]))
    padded = separator == " " or f"{separator} " in lines[first_line]
    return Layout(separator, header.names, width, lines[:first_line], padded)


def _find_separator(lines: list[str]) -> str:
    lines = [line for line in lines if line.strip()]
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
        len(line.split()) > 1 and "text" not in map(kind_of, line.split()) for line in body
    )
    return " " if spaced else NO_SEPARATOR
