"""CSV and its relatives. Every cell stays text, so that an export can repeat it exactly."""

import io
import re
from contextlib import suppress

import numpy as np
import pandas as pd
import pyarrow as pa
from pyarrow import csv

from ssal_core.data.formats.blocks import cut_blocks, join_blocks
from ssal_core.data.formats.header import NoRows
from ssal_core.data.formats.text import decode
from ssal_core.data.formats.text_layout import TextLayout, find_layout, find_separator, upright
from ssal_core.data.formats.tidy import name_columns, without_filler
from ssal_core.data.formats.trainset import requoted
from ssal_core.data.parsing.cells import Column, is_blank
from ssal_core.data.table import Table
from ssal_core.errors import SsalError

# All but the last of many comments, so that the header lies among the rows that are searched.
LONG_PREAMBLE = re.compile(rb'(?:"?#[^\n]*\n(?=(?:"?#[^\n]*\n){20}))+')


def read_delimited(data: bytes) -> list[Table]:
    data = requoted(decode(data).encode())
    return read_text(data, find_separator(data))


def read_text(data: bytes, separator: str) -> list[Table]:
    """The tables in UTF-8 text."""
    data = upright(data, separator)
    blocks, errors = [], []
    for block in cut_blocks(data, separator):
        try:
            blocks.append(_read_block(block, separator))
        except NoRows as error:  # only titles
            errors.append(error)
    if not blocks:
        raise errors[-1]
    return join_blocks(blocks)


def _read_block(data: bytes, separator: str) -> Table:
    if comments := LONG_PREAMBLE.match(data):
        data = data[comments.end() :]
    layout = find_layout(data, separator)
    start = len("".join(layout.lines_above).encode())
    columns = _split_regular(data, start, layout) or _split_irregular(data, start, layout)
    if layout.names and (beyond := columns[len(layout.names) :]):
        _refuse_unnamed(beyond)
    cells, notes = without_filler(name_columns(columns, layout.names))
    return Table(cells, part=layout.title, point_decimal=separator == ",", notes=notes)


def _refuse_unnamed(columns: list[Column]) -> None:
    """A field that the header does not name means that the row's other fields have shifted."""
    filled = ~np.logical_and.reduce([is_blank(column) for column in columns])
    if filled.any():
        raise SsalError(
            f"Data row {filled.argmax() + 1:,} has more fields than the header. "
            "Put quotes round numbers and text that hold the separator."
        )


def _split_regular(data: bytes, start: int, layout: TextLayout) -> list[Column]:
    """The quick way. It gives nothing unless every row has the same number of fields."""
    quoted = data.find(b'"', start) >= 0
    if layout.padded or (quoted and data.count(b'"', start) % 2):
        return []
    names = [str(number) for number in range(layout.width)]
    with suppress(pa.ArrowInvalid):
        reader = csv.open_csv(
            pa.BufferReader(pa.py_buffer(data)[start:]),
            csv.ReadOptions(column_names=names, use_threads=False),
            csv.ParseOptions(delimiter=layout.separator, newlines_in_values=quoted),
            csv.ConvertOptions(column_types=dict.fromkeys(names, pa.string()), check_utf8=False),
        )
        return reader.read_all().columns
    return []


def _split_irregular(data: bytes, start: int, layout: TextLayout) -> list[Column]:
    padding = b"\n" * len(layout.lines_above)  # so that errors name the true line
    try:
        frame = pd.read_csv(
            io.BytesIO(padding + data[start:]),
            sep=layout.separator,
            names=range(layout.width + 1),  # some rows may end in a separator
            index_col=False,
            dtype=str,
            na_filter=False,
            skipinitialspace=True,
        )
    except pd.errors.ParserError as error:
        cause = str(error).rpartition("error: ")[2].strip()
        if "out of memory" in cause:
            raise MemoryError from error
        cause = cause.replace("EOF inside string", "a quote is never closed,")
        cause = re.sub(r"Expected \d+ fields (in line \d+).*", r"too many fields \1", cause)
        raise SsalError(f"Its rows cannot be split into columns: {cause}.") from error
    comments = frame[0].str.startswith("#") & (frame[layout.width - 1] == "")
    cells = pa.Table.from_pandas(frame[~comments], preserve_index=False)
    return [column.cast(pa.string()) for column in cells.columns]
