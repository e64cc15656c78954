"""TRAINSET's layout is an ordinary long table, but for the names that an export gave it."""

import re
from collections.abc import Iterator
from urllib.parse import quote, unquote

import pandas as pd
import pyarrow as pa

from ssal_core.data.formats.own_export import VARIABLE_LABEL
from ssal_core.data.options import ReadOptions
from ssal_core.data.parsing.cells import is_text, matches
from ssal_core.data.spreadsheet import unescape
from ssal_core.data.table import Table

COLUMNS = ["series", "timestamp", "value", "label"]
_TIME = r"^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{3}(?:Z|[-+]\d\d:\d\d)$"
_CHANNEL = re.compile(r"(?s)(.+) :: (.+)")


def channel_name(series: str, variable: str) -> str:
    """TRAINSET has one variable a series, so each of several becomes a series there."""
    return f"{series} :: {variable}"


def saveable(name: str) -> str:
    """TRAINSET saves names without quotes, and garbles all but ASCII. `unquote` undoes this."""
    return re.sub(r'[,"]|[^ -~]|%(?=[0-9A-Fa-f]{2})', lambda match: quote(match[0]), name)


def requoted(data: bytes) -> bytes:
    """Put back the quotes that TRAINSET drops round a name with a comma."""
    if not data.startswith(",".join(COLUMNS).encode()):
        return data
    row = rb'(?m)^([^",\n]*,[^"\n]*)(,\d{4}-\d\d-\d\dT[^,\n]+,[^,\n]*,[^,\n]*)$'
    return re.sub(row, rb'"\1"\2', data)


def _is_trainset_export(cells: pa.Table) -> bool:
    if cells.column_names != COLUMNS or not all(map(is_text, cells.columns)):
        return False
    return bool(matches(cells["timestamp"].fill_null(""), _TIME).all())


def trainset_tables(table: Table, file: str, options: ReadOptions) -> Iterator[Table]:
    if options.series not in (None, "series") or not _is_trainset_export(table.cells):
        return
    rows = table.cells.set_column(0, "series", unescape(table.cells["series"])).to_pandas()
    channels: dict[str, dict[str, pd.DataFrame]] = {}
    for channel, part in rows.groupby("series", sort=False):
        match = _CHANNEL.fullmatch(channel)
        name, variable = map(unquote, match.groups() if match else (channel, ""))
        channels.setdefault(name, {})[variable] = part.drop(columns="series")
    for name, parts in channels.items():
        frame = parts[""] if list(parts) == [""] else _side_by_side(parts)
        yield Table(pa.Table.from_pandas(frame, preserve_index=False), name=name, split_by="series")


def _side_by_side(parts: dict[str, pd.DataFrame]) -> pd.DataFrame:
    # Counting repeats gives a repeated time a row of its own.
    keyed = {
        variable or "value": part.set_index(["timestamp", part.groupby("timestamp").cumcount()])
        for variable, part in parts.items()
    }
    wide = pd.concat(keyed, axis=1).sort_index().fillna("")
    labels = wide.xs("label", axis=1, level=1)
    frame = wide.xs("value", axis=1, level=1).assign(label=labels.max(axis=1))
    flags = (labels != "").add_prefix(VARIABLE_LABEL)
    return frame.join(flags).reset_index(level="timestamp")
