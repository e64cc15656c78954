"""A zip with one CSV for each series."""

import io
import json
import re
from typing import BinaryIO
from zipfile import ZIP_DEFLATED, ZipFile

import pyarrow as pa

from ssal_core.data.dataset import ExportItem, claim_name
from ssal_core.data.formats import manifest
from ssal_core.data.spreadsheet import write_csv

FORBIDDEN = re.compile(r'[\\:*?"<>|\x00-\x1f]|^[.~]|^_(?=_)|[. ]$')
# Windows takes these for devices, whatever their extension.
DEVICE = re.compile(r"(?i)^(?:con|conin\$|conout\$|prn|aux|nul|(?:com|lpt)[\d¹²³]) *(?:\.|$)")


class Archive(ZipFile):
    def __init__(self, out: BinaryIO) -> None:
        super().__init__(out, "w", ZIP_DEFLATED, compresslevel=1)
        self._taken: set[str] = set()
        self._renamed: dict[str, str] = {}
        self._manifest: dict[str, manifest.Entry] = {}

    def add_series(self, item: ExportItem, place: str, table: pa.Table) -> str:
        """Write `table` as near to `place` as every file system allows, and return its path."""
        series = item.series.name
        path, content = self._add(place, table)
        if path != f"{series}.csv":
            self._renamed[path] = series
        self._manifest[path] = manifest.entry(series, content, item.labelling.source)
        return path

    def add_variables(self, item: ExportItem, place: str, tables: dict[str, pa.Table]) -> list[str]:
        """The same with a file for each variable, recorded so that the reader can join them."""
        (first, table), *others = tables.items()
        paths = {first: self.add_series(item, f"{place}_{first.replace('/', '_')}", table)}
        for name, table in others:
            paths[name], _ = self._add(f"{place}_{name.replace('/', '_')}", table)
        self._manifest[paths[first]]["variables"] = paths
        return list(paths.values())

    def _add(self, place: str, table: pa.Table) -> tuple[str, bytes]:
        parts = [DEVICE.sub(r"_\g<0>", FORBIDDEN.sub("_", part)) for part in place.split("/")]
        stem = "/".join(part.encode()[:200].decode(errors="ignore") or "_" for part in parts)
        # Windows and macOS take names that differ only in case for the same file.
        stem += claim_name(stem.lower(), self._taken).removeprefix(stem.lower())
        content = io.BytesIO()
        write_csv(table, content)
        self.writestr(f"{stem}.csv", content.getvalue())
        return f"{stem}.csv", content.getvalue()

    def record_series(self) -> None:
        """Let the reader give back the names that the paths do not spell, and who labelled what."""
        if self._renamed:
            self.writestr(manifest.NAMES_FILE, json.dumps(self._renamed, indent=1))
        self.writestr(manifest.MANIFEST_FILE, json.dumps(self._manifest))
