"""Excel workbooks. Each visible sheet that holds numbers is a table."""

import csv
import io
import re
import warnings
import zipfile
from dataclasses import replace
from datetime import datetime, timedelta
from typing import Any

lazy from openpyxl import load_workbook
lazy from openpyxl.utils import column_index_from_string

from ssal_core.data import limits
from ssal_core.data.formats.delimited import read_text
from ssal_core.data.table import Table
from ssal_core.errors import SsalError

SHEET = re.compile(r"xl/worksheets/[^/]+\.xml")
FAR_CELL = re.compile(rb'<c r="([A-Z]{3})\d+"[^>/]*><(?:v|is)>')  # with a value, past column ZZ
DAY_ZERO = datetime(1899, 12, 31)


def read_xlsx(data: bytes) -> list[Table]:
    _check_size(zipfile.ZipFile(io.BytesIO(data)))
    tables, passed_over = [], []
    with warnings.catch_warnings(action="ignore"):  # about styles, which are not read
        for sheet in load_workbook(io.BytesIO(data), read_only=True, data_only=True).worksheets:
            if sheet.sheet_state != "visible":
                continue
            try:
                tables += _read_sheet(sheet)
            except SsalError as error:
                passed_over.append(f"Sheet {sheet.title!r} was left out. {error}")
    if not tables:
        raise SsalError(" ".join(passed_over) or "It has no visible sheet.")
    return [
        replace(
            table, part=table.part if len(tables) > 1 else "", notes=(*table.notes, *passed_over)
        )
        for table in tables
    ]


def _check_size(book: zipfile.ZipFile) -> None:
    """Before openpyxl, which goes through all of a sheet that does not state its size."""
    unpacked = sum(info.file_size for info in book.infolist())
    limits.check(unpacked, limits.FILE_BYTES, "unpacked bytes in a workbook")
    widths = []
    for name in filter(SHEET.fullmatch, book.namelist()):
        letters = max(FAR_CELL.findall(book.open(name).read(2**20)), default=b"A")
        widths.append(column_index_from_string(letters.decode()))
    limits.check(min(widths, default=0), limits.COLUMNS, "columns")


def _read_sheet(sheet: Any) -> list[Table]:
    """By way of CSV, so that titles, units and blocks are found as they are there."""
    sheet.reset_dimensions()  # some programs state them wrongly
    rows = [_filled(row) for row in sheet.iter_rows(values_only=True)]
    while rows and not rows[-1]:
        rows.pop()
    width = max(map(len, rows), default=0)
    text = io.StringIO()
    padded = (row + [""] * (width - len(row)) if row or width == 1 else row for row in rows)
    csv.writer(text, lineterminator="\n").writerows(padded)
    return [
        replace(table, part=f"{sheet.title}/{table.part}" if table.part else sheet.title)
        for table in read_text(text.getvalue().encode(), ",")
    ]


def _filled(row: tuple[Any, ...]) -> list[str]:
    """Up to the last cell with a value: one that only has a format can lie far to the right."""
    count, width = len(row) - row.count(None), 0
    while count:
        count -= row[width] is not None
        width += 1
    limits.check(width, limits.COLUMNS, "columns")
    return list(map(_text, row[:width]))


def _text(cell: object) -> str:
    if isinstance(cell, datetime) and timedelta() <= cell - DAY_ZERO < timedelta(days=59):
        cell = cell - DAY_ZERO  # a time of day that has run past 24 hours
    if isinstance(cell, timedelta):
        minutes, seconds = divmod(cell.total_seconds(), 60)
        return f"{minutes // 60:02.0f}:{minutes % 60:02.0f}:{seconds:06.3f}".removesuffix(".000")
    return "" if cell is None else str(cell)
