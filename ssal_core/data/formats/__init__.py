"""From bytes to tables.

A new format is a file here and a line in `READERS`. A new layout of columns, in whatever format,
is a file here and a line in `LAYOUTS`.
"""

from collections.abc import Callable, Iterable

from ssal_core.data.formats.delimited import read_delimited
from ssal_core.data.formats.json_tables import read_json_tables
from ssal_core.data.formats.npy import read_npy
from ssal_core.data.formats.own_export import own_export_tables
from ssal_core.data.formats.parquet import read_parquet
from ssal_core.data.formats.trainset import trainset_tables
from ssal_core.data.formats.xlsx import read_xlsx
from ssal_core.data.options import ReadOptions
from ssal_core.data.table import Table

READERS: dict[str, Callable[[bytes], Iterable[Table]]] = {
    **dict.fromkeys([".csv", ".tsv", ".tab", ".txt", ".dat", ".rdb"], read_delimited),
    ".parquet": read_parquet,
    ".xlsx": read_xlsx,
    **dict.fromkeys([".json", ".jsonl", ".ndjson"], read_json_tables),
    ".npy": read_npy,
}

# Each gets a table with rows, its file's path and the options. It gives the plain tables that this
# one stands for, or none if it has another layout.
LAYOUTS: list[Callable[[Table, str, ReadOptions], Iterable[Table]]] = [
    own_export_tables,
    trainset_tables,
]
