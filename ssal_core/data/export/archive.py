"""A zip with one CSV for each series."""

import json
import re
from typing import BinaryIO
from zipfile import ZIP_DEFLATED, ZipFile

import pyarrow as pa

from ssal_core.data.dataset import claim_name
from ssal_core.data.formats.companions import NAMES_FILE
from ssal_core.data.spreadsheet import write_csv


class Archive(ZipFile):
    def __init__(self, out: BinaryIO) -> None:
        super().__init__(out, "w", ZIP_DEFLATED, compresslevel=1)
        self._taken: set[str] = set()
        self._renamed: dict[str, str] = {}

    def add_series(self, series: str, place: str, table: pa.Table) -> str:
        """Write `table` as near to `place` as every file system allows, and return its path."""
        parts = [
            re.sub(r'[\\:*?"<>|\x00-\x1f]|^[.~]|^_(?=_)|[. ]$', "_", p) for p in place.split("/")
        ]
        stem = "/".join(part.encode()[:200].decode(errors="ignore") or "_" for part in parts)
        # Windows and macOS take names that differ only in case for the same file.
        stem += claim_name(stem.lower(), self._taken).removeprefix(stem.lower())
        path = f"{stem}.csv"
        if stem != series:
            self._renamed[path] = series
        with self.open(path, "w", force_zip64=table.nbytes > 2**28) as member:
            write_csv(table, member)
        return path

    def record_names(self) -> None:
        """Let the reader give back the names that the paths do not spell."""
        if self._renamed:
            self.writestr(NAMES_FILE, json.dumps(self._renamed, indent=1))
