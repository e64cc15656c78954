"""Parquet, whose columns keep their types."""

import pyarrow as pa
import pyarrow.parquet as pq

from ssal_core.data import limits
from ssal_core.data.parsing.tidy import name_columns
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
    columns = [
        column.cast(column.type.value_type) if pa.types.is_dictionary(column.type) else column
        for column in cells.columns
    ]
    # This is how pandas stores an index that has no name.
    header = ["index" if name.startswith("__index_level_") else name for name in cells.column_names]
    return [Table(name_columns(columns, header))]
