"""CSV and its relatives. Every cell stays text, so that an export can repeat it exactly."""

import csv
import io
import re
from collections import Counter
from contextlib import suppress
from itertools import islice

import pandas as pd
import pyarrow as pa
from pyarrow import csv as arrow_csv

from ssal_core.data import limits
from ssal_core.data.formats.text import decode
from ssal_core.data.parsing.cells import kind_of
from ssal_core.data.parsing.header import TOP_ROWS, find_header, name_columns, without_filler
from ssal_core.data.table import Table
from ssal_core.errors import SsalError

SEPARATORS = "\t;|,"  # the comma is last, since it may be a decimal mark between the others
NO_SEPARATOR = "\x1f"
LINE = re.compile(rb"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+")


def read_delimited(data: bytes) -> list[Table]:
    data = decode(data).encode()
    limits.check(data.count(b"\n") - TOP_ROWS, limits.ROWS, "rows in a file")
    lines = [match[0].decode() for match in islice(LINE.finditer(data), TOP_ROWS)]
    separator = _find_separator(lines)
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    rows, line_of_row = [], [0]
    for row in reader:
        rows.append(row)
        line_of_row.append(reader.line_num)
    header = find_header(rows)
    if header.first_row == len(rows):
        raise SsalError("It has no rows of numbers.")
    skipped = line_of_row[header.first_row]
    width = max(len(header.names), *map(len, rows[header.first_row :]))
    start = len("".join(lines[:skipped]).encode())
    padded = separator == " " or f"{separator} " in lines[skipped]
    columns = None if padded else _split_regular(data, start, separator, width)
    columns = columns or _split_irregular(data, start, separator, width, skipped)
    cells = name_columns(columns, header.names)
    if 0 < len(header.names) < cells.num_columns:
        raise SsalError(
            f"Its rows have more fields than the {len(header.names)} that its header names. "
            "Put quotes round numbers and text that hold the separator."
        )
    cells, notes = without_filler(cells)
    return [Table(cells, point_decimal=separator == ",", notes=notes)]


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


def _split_regular(data: bytes, start: int, separator: str, width: int) -> list[pa.ChunkedArray]:
    """The quick way. It gives nothing unless every row has the same number of fields."""
    quoted = data.find(b'"', start) >= 0
    if quoted and data.count(b'"', start) % 2:
        return []
    names = [str(number) for number in range(width)]
    with suppress(pa.ArrowInvalid):
        return arrow_csv.read_csv(
            pa.BufferReader(pa.py_buffer(data)[start:]),
            arrow_csv.ReadOptions(column_names=names, use_threads=False),
            arrow_csv.ParseOptions(delimiter=separator, newlines_in_values=quoted),
            arrow_csv.ConvertOptions(
                column_types=dict.fromkeys(names, pa.string()), check_utf8=False
            ),
        ).columns
    return []


def _split_irregular(
    data: bytes, start: int, separator: str, width: int, skipped: int
) -> list[pa.ChunkedArray]:
    try:
        frame = pd.read_csv(
            io.BytesIO(b"\n" * skipped + data[start:]),  # so that errors name the true line
            sep=separator,
            names=range(width),
            index_col=False,
            dtype=str,
            na_filter=False,
            skipinitialspace=True,
        )
    except pd.errors.ParserError as error:
        cause = str(error).rpartition("error: ")[2].strip()
        cause = cause.replace("EOF inside string", "a quote is never closed,")
        raise SsalError(f"Its rows cannot be split into columns: {cause}.") from error
    comments = frame[0].str.startswith("#") & (frame[width - 1] == "")
    return [column.cast(pa.string()) for column in pa.table(frame[~comments]).columns[:width]]
