"""Excel workbooks. Each visible sheet that holds numbers is a table."""

import io
import warnings
import zipfile
from dataclasses import replace
from datetime import datetime
from itertools import zip_longest
from typing import Any

import pyarrow as pa

from ssal_core.data import limits
from ssal_core.data.parsing.header import TOP_ROWS, find_header
from ssal_core.data.parsing.tidy import name_columns, without_filler
from ssal_core.data.table import Table
from ssal_core.errors import SsalError


def read_xlsx(data: bytes) -> list[Table]:
    from openpyxl import load_workbook  # slow to import, and most reads never need it

    unpacked = sum(info.file_size for info in zipfile.ZipFile(io.BytesIO(data)).infolist())
    limits.check(unpacked, limits.FILE_BYTES, "unpacked bytes in a workbook")
    tables, passed_over = [], []
    with warnings.catch_warnings(action="ignore"):  # about styles, which are not read
        for sheet in load_workbook(io.BytesIO(data), read_only=True, data_only=True).worksheets:
            if sheet.sheet_state != "visible":
                continue
            try:
                tables.append(_read_sheet(sheet))
            except SsalError as error:
                passed_over.append(f"Sheet {sheet.title!r} was left out. {error}")
    if not tables:
        raise SsalError(" ".join(passed_over) or "It has no visible sheet.")
    return [
        replace(table, part=table.part * (len(tables) > 1), notes=(*table.notes, *passed_over))
        for table in tables
    ]


def _read_sheet(sheet: Any) -> Table:
    sheet.reset_dimensions()  # some programs state them wrongly
    rows = [[_text(cell) for cell in row] for row in sheet.iter_rows(values_only=True)]
    header = find_header(rows[:TOP_ROWS])
    body = zip_longest(header.names, *rows[header.first_row :], fillvalue="")
    columns = [pa.chunked_array([cells[1:]], pa.string()) for cells in body]
    cells, notes = without_filler(name_columns(columns, header.names))
    return Table(cells, part=sheet.title, notes=notes)


def _text(cell: object) -> str:
    if isinstance(cell, datetime):
        return cell.isoformat(sep=" ")
    return "" if cell is None else str(cell)
