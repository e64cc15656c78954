"""A series' rows as they came, with the point that each became. Packed, they are Parquet."""

import json
import re
from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from ssal_core.data.merging import Merged
from ssal_core.data.parsing.cells import Column, is_blank, to_strings
from ssal_core.data.time_text import time_text
from ssal_core.errors import SsalError


@dataclass(frozen=True, eq=False)
class Original:
    cells: pa.Table
    time: str  # the name of the time column
    points: pa.Array  # each row's point; null for a row that had no usable time
    table: str = ""  # tells apart the tables that hold several series; "" for one that does not
    rows: pa.Array | None = None  # each row's place in such a table


# Rows that are only passing through stay unpacked. Empty bytes: they were not kept.
Kept = Original | bytes
ROW = " "  # the reader trims every column's name, so this one is free


def of(
    cells: pa.Table,
    time: str,
    order: np.ndarray | None = None,
    within: tuple[str, np.ndarray] | None = None,
) -> Original:
    """`order` holds the row of each point, or is None where the two are the same.

    `within` names the table of several series that the rows are from, and their places there.
    """
    if order is None:
        points = _in_order(cells)
    else:
        places = np.full(len(cells), -1, dtype=np.int32)
        places[order] = np.arange(len(order))
        points = pa.array(places, mask=places < 0)
    table, rows = (within[0], pa.array(within[1])) if within else ("", None)
    return Original(cells, time, points, table, rows)


def _in_order(cells: pa.Table) -> pa.Array:
    return pa.array(np.arange(len(cells)))


def pack(kept: Kept) -> bytes:
    if isinstance(kept, bytes):
        return kept
    cells = kept.cells
    about = {"time": kept.time, "reordered": not kept.points.equals(_in_order(cells))}
    if kept.table:
        about["table"] = kept.table
        cells = cells.append_column(ROW, kept.rows)
    if about["reordered"]:
        # The reader names every column, so the empty name is free.
        cells = cells.append_column("", kept.points)
    sink = pa.BufferOutputStream()
    pq.write_table(
        cells.replace_schema_metadata({"ssal": json.dumps(about)}),
        sink,
        compression="zstd",
        use_dictionary=False,
        write_statistics=False,
    )
    return sink.getvalue().to_pybytes()


def unpack(kept: Kept) -> Original:
    if isinstance(kept, Original):
        return kept
    if not kept:
        raise SsalError("The original rows were not kept, so they cannot be exported.")
    cells = pq.ParquetFile(pa.BufferReader(kept)).read()
    about = json.loads(cells.schema.metadata[b"ssal"])
    cells = cells.replace_schema_metadata()
    points, rows = _in_order(cells), None
    if about["reordered"]:
        cells, points = cells.drop_columns(""), cells[""].combine_chunks()
    if "table" in about:
        cells, rows = cells.drop_columns(ROW), cells[ROW].combine_chunks()
    return Original(cells, about["time"], points, about.get("table", ""), rows)


def grown(stored: bytes | None, new: Kept, merged: Merged) -> bytes:
    """The `stored` rows, and those of `new` that add to them or change them, on merged points."""
    if not new or stored == b"":
        return b""
    came = _moved(unpack(new), merged.new_rows)
    wanted = pa.array(merged.added | merged.changed).take(came.points)
    came = replace(came, cells=came.cells.filter(wanted), points=came.points.filter(wanted))
    if stored is None:
        return pack(Original(came.cells, came.time, came.points))
    if not len(came.cells):
        return stored
    return _overlaid(_moved(unpack(stored), merged.old_rows), came, merged.series.times)


def joined(head: bytes, tail: bytes, times: np.ndarray) -> bytes:
    return head and tail and _overlaid(unpack(head), unpack(tail), times)


def _moved(original: Original, rows: np.ndarray) -> Original:
    return replace(original, points=pa.array(rows).take(original.points))


def _overlaid(old: Original, new: Original, times: np.ndarray) -> bytes:
    """One row for each point, in time order. Where both have it, new cells fill the old row."""
    time = old.time or new.time
    columns = dict(zip(old.cells.column_names, old.cells.columns, strict=True))
    others = {(time if n == new.time else n): new.cells[n] for n in new.cells.column_names}
    points = pa.concat_arrays([old.points.cast(pa.int64()), new.points.cast(pa.int64())])
    twins = pc.index_in(points[: len(old.cells)], points[len(old.cells) :])
    fresh = pc.invert(pc.is_in(points[len(old.cells) :], points[: len(old.cells)]))
    points = pa.concat_arrays([points[: len(old.cells)], points[len(old.cells) :].filter(fresh)])
    cells = {}
    for name in columns | others:
        first, second = columns.get(name), others.get(name)
        if name == time and len(new.cells) and _spelling(first) != _spelling(second):
            cells[name] = time_text(times).take(points)  # a column has one way to write times
            continue
        first, second = _or_nulls(first, old, second), _or_nulls(second, new, first)
        if first.type != second.type:
            first, second = to_strings(first), to_strings(second)
        if twins.null_count < len(twins):
            newer = second.take(twins)
            first = pc.if_else(is_blank(to_strings(newer)), first, newer)
        cells[name] = pa.chunked_array([*first.chunks, *second.filter(fresh).chunks], first.type)
    order = pc.sort_indices(points)
    return pack(Original(pa.table(cells).take(order), time, points.take(order)))


def _or_nulls(column: Column | None, of: Original, like: Column) -> Column:
    return pa.chunked_array([pa.nulls(len(of.cells), like.type)]) if column is None else column


def _spelling(times: Column | None) -> str | None:
    """The first time without its digits and words."""
    if times is None:
        return None
    return re.sub(r"[^\W_]+", "0", to_strings(times[:1])[0].as_py())
