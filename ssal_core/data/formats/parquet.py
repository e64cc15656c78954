"""Parquet, whose columns keep their types."""

import json

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from ssal_core.data import limits
from ssal_core.data.formats.tidy import name_columns
from ssal_core.data.parsing.cells import Column, to_strings
from ssal_core.data.table import Table


def read_parquet(data: bytes) -> list[Table]:
    file = pq.ParquetFile(pa.BufferReader(data))
    about = file.metadata
    limits.check(about.num_rows, limits.ROWS, "rows in a file")
    limits.check(about.num_columns, limits.COLUMNS, "columns")
    # Parquet holds a constant column in almost nothing, so count cells, not stored bytes.
    unpacked = 8 * about.num_rows * about.num_columns
    limits.check(unpacked, limits.UNPACKED_BYTES, "unpacked bytes")
    cells = file.read()
    columns = list(map(_plainly_typed, cells.columns, cells.schema, strict=True))
    # This is how pandas stores an index that has no name.
    header = ["index" if name.startswith("__index_level_") else name for name in cells.column_names]
    return [Table(name_columns(columns, header))]


def _plainly_typed(column: Column, field: pa.Field) -> Column:
    """Arrow computes on only the plain one of several ways to store a type."""
    if pa.types.is_dictionary(column.type):
        column = column.cast(column.type.value_type)
    if pa.types.is_binary_view(column.type):
        return column.cast(pa.binary())
    if "_view" in str(column.type):
        return to_strings(column)
    # Periods arrive as a type of pandas', or as integers if pandas has not yet declared that.
    about = field.metadata or {}
    if about.get(b"ARROW:extension:name") == b"pandas.period":
        frequency = json.loads(about[b"ARROW:extension:metadata"])["freq"]
    elif (frequency := getattr(column.type, "freq", None)) is None:
        return column
    ordinals = column.cast(pa.int64()).fill_null(pd.NaT.value).to_numpy()
    return pa.chunked_array([pd.PeriodIndex.from_ordinals(ordinals, freq=frequency).start_time])
