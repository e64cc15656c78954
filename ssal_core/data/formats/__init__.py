"""The file formats that can be read. A new one is a file here and a line in `READERS`."""

from collections.abc import Callable, Iterable

from ssal_core.data.formats.delimited import read_delimited
from ssal_core.data.formats.label_studio import read_label_studio
from ssal_core.data.formats.parquet import read_parquet
from ssal_core.data.formats.xlsx import read_xlsx
from ssal_core.data.table import Table

READERS: dict[str, Callable[[bytes], Iterable[Table]]] = {
    ".csv": read_delimited,
    ".tsv": read_delimited,
    ".tab": read_delimited,
    ".txt": read_delimited,
    ".parquet": read_parquet,
    ".xlsx": read_xlsx,
    ".json": read_label_studio,
}
