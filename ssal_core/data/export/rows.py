"""The original rows, in their original order, with the labels beside them."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from itertools import groupby, islice
from typing import BinaryIO

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from ssal_core.data import originals
from ssal_core.data.answers import Answer
from ssal_core.data.dataset import ExportItem
from ssal_core.data.export.format import ExportFormat, type_names
from ssal_core.data.export.spool import spooled
from ssal_core.data.export.zones import offsets, zone_text
from ssal_core.data.formats.own_export import SOURCES, VARIABLE_LABEL, kept_name
from ssal_core.data.parsing.cells import Column, is_text, main_kind, matches, to_strings
from ssal_core.data.parsing.numbers import plain_numbers
from ssal_core.data.series import UNTYPED, Series
from ssal_core.data.spreadsheet import ROWS_AT_ONCE, write_csv
from ssal_core.parallel import in_bundles

CELLS_AT_ONCE = 500_000


def write_rows_csv(items: Iterable[ExportItem], answers: Sequence[Answer], out: BinaryIO) -> None:
    with _aligned(items, typed=False) as (schema, tables):
        write_csv(schema.empty_table(), out)
        # Short series go together, since the writer compiles its patterns anew for every chunk.
        for bundle in in_bundles(tables, lambda t: t.num_rows * t.num_columns, CELLS_AT_ONCE):
            write_csv(pa.concat_tables(bundle).combine_chunks(), out, header=False)


def write_rows_parquet(
    items: Iterable[ExportItem], answers: Sequence[Answer], out: BinaryIO
) -> None:
    with (
        _aligned(items, typed=True) as (schema, tables),
        pq.ParquetWriter(out, schema, compression="zstd") as writer,
    ):
        for table in tables:
            writer.write_table(table)


@contextmanager
def _aligned(
    items: Iterable[ExportItem], typed: bool
) -> Iterator[tuple[pa.Schema, Iterator[pa.Table]]]:
    """Every series' rows, under the columns of all the series together."""
    kept: dict[str, set[pa.DataType]] = {}
    places: list[tuple[str, pa.Array | None]] = []  # of each part: its table, and its rows there
    added = {
        "series": pa.string(),
        "label": pa.int8(),
        "score": pa.float32(),
        "source": pa.string(),
    }

    def packed(item: ExportItem) -> Iterator[bytes]:
        original = originals.unpack(item.original)
        columns = {
            kept_name(name): _typed(name, original, item.series) if typed else original.cells[name]
            for name in original.cells.column_names
        }
        for name, column in columns.items():
            kept.setdefault(name, set()).add(column.type)
        labels = _label_columns(item)
        if set(pc.unique(labels["type"]).to_pylist()) - {"", UNTYPED}:
            added["type"] = pa.string()
        added.update({f.name: f.type for f in labels.schema if f.name.startswith(VARIABLE_LABEL)})
        for start in range(0, len(original.cells), ROWS_AT_ONCE):
            part = labels.take(original.points.slice(start, ROWS_AT_ONCE))
            part = part.append_column("series", pa.repeat(item.series.name, len(part)))
            for name, column in columns.items():
                part = part.append_column(name, column.slice(start, ROWS_AT_ONCE))
            sink = pa.BufferOutputStream()
            with pa.ipc.new_stream(sink, part.schema) as stream:
                stream.write(part)
            rows = None if original.rows is None else original.rows.slice(start, ROWS_AT_ONCE)
            places.append((original.table, rows))
            yield sink.getvalue()

    with spooled(blob for item in items for blob in packed(item)) as blobs:
        schema = pa.schema({name: _common(types) for name, types in kept.items()} | added)
        parts = (_fitted(pa.ipc.open_stream(blob).read_all(), schema) for blob in blobs)
        yield schema, _in_original_order(parts, places)


def _in_original_order(
    parts: Iterator[pa.Table], places: list[tuple[str, pa.Array | None]]
) -> Iterator[pa.Table]:
    """Put the series of each long table back among one another."""
    for table, group in groupby(places, key=lambda place: place[0]):
        rows = [own for _, own in group]
        own_parts = islice(parts, len(rows))
        if table:
            yield pa.concat_tables(own_parts).take(pc.sort_indices(pa.concat_arrays(rows)))
        else:
            yield from own_parts


def _label_columns(item: ExportItem) -> pa.Table:
    labels, variables = item.labelling.labels, item.series.variables
    columns = {
        "label": labels.anomalous.astype(np.int8),
        "score": pa.array(item.labelling.score.astype(np.float32).round(4), from_pandas=True),
        "source": pa.array(SOURCES).take(item.labelling.source),
        "type": type_names(labels),
    }
    if len(variables) > 1 and labels.by_variable is not None:
        for name, flags in zip(variables, labels.by_variable.T, strict=True):
            columns[VARIABLE_LABEL + name] = flags.astype(np.int8)
    return pa.table(columns)


def _typed(name: str, original: originals.Original, series: Series) -> Column:
    """Text becomes the times or numbers that it was read as. A code such as 007 stays text."""
    column = original.cells[name]
    if not is_text(column):
        return column
    is_time, is_variable = name == original.time, name in series.variables
    if is_variable or not matches(to_strings(column), r"^(?:\+|0[\dxX])").any():
        filled = pc.if_else(pc.equal(column, ""), None, column)
        # 1.234 may have been read as a thousand, so only whole numbers are safe to cast.
        for number in (pa.int64(),) if is_time or is_variable else (pa.int64(), pa.float64()):
            with suppress(pa.ArrowInvalid):
                filled[:20].cast(number)  # failing is slow, so fail early
                return filled.cast(number)
    if is_variable:
        values = pa.array(series.values[:, series.variables.index(name)], from_pandas=True)
        values = values.take(original.points)
        if original.points.null_count:  # rows without a time, which the series lacks
            values = pc.coalesce(values, pa.array(plain_numbers(column), from_pandas=True))
        return values
    if is_time and series.dated:
        return pa.array(series.times, pa.timestamp("us", _zone(original))).take(original.points)
    if is_time and main_kind(column) == "number":
        return pa.array(series.times).take(original.points)
    return column


def _zone(original: originals.Original) -> str | None:
    """A column has one zone, so times with several offsets are in UTC."""
    minutes = offsets(original)
    if minutes is None:
        return None
    return zone_text(minutes[0]) if minutes.any() and (minutes == minutes[0]).all() else "UTC"


def _common(types: set[pa.DataType]) -> pa.DataType:
    if len(types) == 1:
        return next(iter(types))
    if all(map(pa.types.is_timestamp, types)):
        return pa.timestamp("us", "UTC" if any(each.tz for each in types) else None)
    return pa.float64() if types == {pa.int64(), pa.float64()} else pa.string()


def _fitted(table: pa.Table, schema: pa.Schema) -> pa.Table:
    def column(field: pa.Field) -> Column:
        if field.name not in table.column_names:
            return pa.nulls(len(table), field.type)
        found = table[field.name]
        if found.type != field.type and field.type == pa.string():
            return to_strings(found)
        return found.cast(field.type, safe=False)

    return pa.table(list(map(column, schema)), schema=schema)


CSV = ExportFormat(
    "CSV", "Your rows as they came, with a label, score and source.", ".csv", write_rows_csv
)
PARQUET = ExportFormat(
    "Parquet", "The same rows and labels, smaller and with types.", ".parquet", write_rows_parquet
)
