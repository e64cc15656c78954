"""The columns that this product adds to exported rows, and how to take them off again."""

import re
from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import pyarrow as pa

from ssal_core.data.options import ReadOptions
from ssal_core.data.parsing.cells import distinct, groups, is_blank, is_text
from ssal_core.data.parsing.labels import read_labels, with_types
from ssal_core.data.parsing.numbers import plain_numbers
from ssal_core.data.series import Source
from ssal_core.data.spreadsheet import unescape
from ssal_core.data.table import AddedColumns, Table

ADDED = ("series", "label", "score", "source")
VARIABLE_LABEL = "label_"  # then a variable's name
KEPT = "original_"
SOURCES = [source.name.lower() for source in Source]
# It matches names that already have the prefix too, so that adding one can always be undone.
_RESERVED = re.compile(rf"(?is)({KEPT})*({'|'.join(ADDED)}|type|{VARIABLE_LABEL}.*)")


def kept_name(name: str) -> str:
    """What an original column is called in an export."""
    return KEPT + name if _RESERVED.fullmatch(name) else name


def _is_own_export(cells: pa.Table) -> bool:
    if not set(ADDED) <= set(cells.column_names):
        return False
    return set(distinct(cells["source"])[0]) <= {*SOURCES, ""}


def own_export_tables(table: Table, file: str, options: ReadOptions) -> Iterator[Table]:
    """Each series as the table that it first came from, with its labels set aside."""
    if not _is_own_export(table.cells):
        return
    columns = [unescape(column) if is_text(column) else column for column in table.cells.columns]
    whole = pa.table(columns, names=table.cells.column_names)
    whole = whole.combine_chunks()  # or each `take` would go through all of it
    names, index = distinct(whole["series"])
    for name, rows in zip(names, groups(index), strict=True):
        together = rows[-1] - rows[0] + 1 == len(rows)
        cells = whole.slice(rows[0], len(rows)) if together else whole.take(rows)
        # A column that is empty here belongs to other series.
        filled = [n for n in cells.column_names if not is_blank(cells[n]).all()]
        original = {
            column.removeprefix(KEPT) if _RESERVED.fullmatch(column) else column: cells[column]
            for column in filled
            if column.startswith(KEPT) or not _RESERVED.fullmatch(column)
        }
        yield replace(
            table,
            cells=pa.table(original),
            name=name,
            split_by="series",
            added=_added(cells, filled),
            within=(f"{file}, {len(whole)} rows", rows),
        )


def _added(cells: pa.Table, filled: list[str]) -> AddedColumns:
    labels = read_labels(cells["label"])
    if "type" in filled:
        labels = with_types(labels, cells["type"])
    by_variable = {
        name.removeprefix(VARIABLE_LABEL): read_labels(cells[name]).anomalous
        for name in filled
        if name.startswith(VARIABLE_LABEL)
    }
    names, index = distinct(cells["source"])
    source = np.array([Source[name.upper() or "MODEL"] for name in names], np.uint8)[index]
    return AddedColumns(labels, by_variable, plain_numbers(cells["score"]), source)
