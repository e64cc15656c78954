"""CSV and xlsx that are safe to open in a spreadsheet: text never runs as a formula."""

import io
import re
from typing import IO, Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from ssal_core.data.parsing.cells import Column, matches, to_strings
from ssal_core.errors import SsalError

# Text that already begins with apostrophes gets one more, so that escaping can be undone.
FORMULA = r"^'*[-+=@\t\r]"
_UNIT = r"(?:[%°\p{Sc}]|[°\pL][°/\pL]*[23²³]?)"
NUMBER = rf"(?i)^[-+](?:[\d., ]*%?|\p{{Sc}}?[\d., ]+(?:e[-+]?\d+)?\pZ?{_UNIT}?|inf|infinity)$"
ESCAPED = r"^'('*[-+=@\t\r])"
SIGNS, SEPARATING = b"-+=@\t\r", b'",;\t\r\n'
ROWS_AT_ONCE = 200_000
SHEET_ROWS, SHEET_COLUMNS = 1_048_575, 16_384  # below the header


def to_csv(frame: pd.DataFrame) -> bytes:
    """The frame's columns, without its index."""
    columns = [
        pa.array(
            column.map(str, na_action="ignore") if column.dtype.kind in "OM" else column,
            from_pandas=True,
        )
        for _, column in frame.items()
    ]
    out = io.BytesIO()
    write_csv(pa.table(columns, names=[str(name) for name in frame.columns]), out)
    return out.getvalue()


def to_xlsx(sheets: dict[str, pd.DataFrame]) -> bytes:
    """One sheet for each frame, without its index."""
    for frame in sheets.values():
        if len(frame) > SHEET_ROWS or frame.shape[1] > SHEET_COLUMNS:
            raise SsalError(
                f"A sheet holds {SHEET_ROWS:,} rows and {SHEET_COLUMNS:,} columns, and this table "
                f"has {len(frame):,} and {frame.shape[1]:,}. Save it as .csv or .parquet."
            )
    out = io.BytesIO()
    taken: set[str] = set()
    with pd.ExcelWriter(out, engine="xlsxwriter") as writer:
        for title, frame in sheets.items():
            allowed = re.sub(r"[][:*?/\\']", "_", title)[:31] or "Sheet"
            if allowed.lower() in map(str.lower, taken):
                allowed = f"{allowed[:26]} {len(taken) + 1}"
            taken.add(allowed)
            sheet = writer.book.add_worksheet(allowed)
            sheet.add_write_handler(str, _write_text)
            zoned = frame.select_dtypes("datetimetz").columns  # Excel has no time zones
            frame.astype(dict.fromkeys(zoned, str)).to_excel(
                writer, sheet_name=allowed, index=False
            )
    return out.getvalue()


def _write_text(sheet: Any, row: int, column: int, text: str, *style: object) -> int | None:
    """Left to itself, XlsxWriter makes formulas and links out of text that looks like them."""
    return sheet.write_string(row, column, text, *style) if text else None


def write_csv(table: pa.Table, out: IO[bytes], header: bool = True) -> None:
    """Arrow's own writer would put quotes round every cell that is text."""
    if header:
        names = _fields(pa.chunked_array([table.column_names], pa.string()))
        out.write(",".join(names.to_pylist()).encode() + b"\n")
    for start in range(0, len(table), ROWS_AT_ONCE):
        fields = map(_fields, table.slice(start, ROWS_AT_ONCE).columns)
        lines = pc.binary_join_element_wise(*fields, ",").combine_chunks()
        text = pc.binary_join(pa.ListArray.from_arrays([0, len(lines)], lines), "\n")
        out.writelines([text[0].as_buffer(), b"\n"])


def _fields(column: Column) -> Column:
    text = to_strings(column)
    if pa.types.is_primitive(column.type):
        return text
    if _holds_any(text, SIGNS) and (risky := _formulas(text)).any():
        text = pc.if_else(risky, pc.binary_join_element_wise("'", text, ""), text)
    if _holds_any(text, SEPARATING) or pc.any(pc.starts_with(text, " ")).as_py():
        quoted = pc.binary_join_element_wise('"', pc.replace_substring(text, '"', '""'), '"', "")
        text = pc.if_else(matches(text, '[",;\t\r\n]|^ '), quoted, text)
    return text


def _holds_any(text: Column, characters: bytes) -> bool:
    """Far quicker than a pattern. It may say yes for cells that were sliced off."""
    cells = (bytes(chunk.buffers()[2] or b"") for chunk in text.chunks)
    return any(character in each for each in cells for character in characters)


def _formulas(text: Column) -> np.ndarray:
    """The cells that a spreadsheet would run. Patterns are slow, so numbers like -1.5 skip them."""
    left = pc.ascii_rtrim(text, ".0123456789")
    risky = ~pc.is_in(left, pa.array(["", "-"])).to_numpy()
    risky[risky] = matches(text.filter(risky), FORMULA)
    risky[risky] = ~matches(text.filter(risky), NUMBER)
    return risky


def unescape(column: Column) -> Column:
    if not pc.any(pc.starts_with(column, "'")).as_py():
        return column
    return pc.replace_substring_regex(column, ESCAPED, r"\1")


def unescape_text(text: str) -> str:
    return re.sub(ESCAPED, r"\1", text)
