"""A series' rows as they came, with the point that each became, as one Parquet blob."""

import json
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from ssal_core.errors import SsalError


@dataclass(frozen=True, eq=False)
class Original:
    cells: pa.Table
    time: str  # the name of the time column
    points: pa.Array  # each row's point; null for a row that had no usable time


def pack(cells: pa.Table, time: str, rows: np.ndarray | None) -> bytes:
    """`rows` holds the row of each point, or is None where the two are the same."""
    about = {"time": time, "reordered": rows is not None}
    if rows is not None:
        points = np.full(len(cells), -1, dtype=np.int32)
        points[rows] = np.arange(len(rows))
        # The reader names every column, so the empty name is free.
        cells = cells.append_column("", pa.array(points, mask=points < 0))
    sink = pa.BufferOutputStream()
    pq.write_table(
        cells.replace_schema_metadata({"ssal": json.dumps(about)}),
        sink,
        compression="zstd",
        use_dictionary=False,
        write_statistics=False,
    )
    return sink.getvalue().to_pybytes()


def unpack(blob: bytes) -> Original:
    if not blob:
        raise SsalError("The original rows were not kept, so they cannot be exported.")
    cells = pq.ParquetFile(pa.BufferReader(blob)).read()
    about = json.loads(cells.schema.metadata[b"ssal"])
    cells = cells.replace_schema_metadata()
    if about["reordered"]:
        return Original(cells.drop_columns(""), about["time"], cells[""].combine_chunks())
    return Original(cells, about["time"], pa.array(np.arange(len(cells))))
