"""The Numenta Anomaly Benchmark's layout: values under `data/`, and one file of windows."""

import json
from collections.abc import Iterable, Sequence
from typing import BinaryIO

import numpy as np
import pyarrow as pa

from ssal_core.data.answers import Answer
from ssal_core.data.dataset import ExportItem
from ssal_core.data.export.archive import Archive
from ssal_core.data.export.format import ExportFormat, dates, value_columns
from ssal_core.data.formats.manifest import WINDOWS_FILE
from ssal_core.data.series import runs
from ssal_core.data.time_text import time_text


def write(items: Iterable[ExportItem], answers: Sequence[Answer], out: BinaryIO) -> None:
    windows: dict[str, list[list[str]]] = {}
    with Archive(out) as archive:
        for item in items:
            series, ends = item.series, runs(item.labelling.labels.anomalous) - [0, 1]
            times = _told_apart(dates(series), ends)
            # NAB's detectors take exactly these two columns.
            tables = {
                name: pa.table({"timestamp": time_text(times), "value": values})
                for name, values in value_columns(series).items()
            }
            # NAB has exactly one level of folders.
            category = series.folder.removeprefix("data/").replace("/", "_") or "series"
            place = f"data/{category}/{series.name.rpartition('/')[2]}"
            if len(tables) == 1:
                paths = [archive.add_series(item, place, tables["value"])]
            else:
                paths = archive.add_variables(item, place, tables)
            own = [
                [t.isoformat(" ", "microseconds") for t in pair] for pair in times[ends].tolist()
            ]
            windows |= {path.removeprefix("data/"): own for path in paths}
        archive.writestr(WINDOWS_FILE, json.dumps(windows, indent=4))
        archive.record_series()


def _told_apart(times: np.ndarray, ends: np.ndarray) -> np.ndarray:
    """NAB refuses a window that ends on a repeated time. Then repeats move on by a microsecond."""
    if not np.isin(times[ends], times[1:][times[1:] == times[:-1]]).any():
        return times
    shifts = np.arange(len(times)).astype("timedelta64[us]")
    return np.maximum.accumulate(times - shifts) + shifts


FORMAT = ExportFormat("NAB", "Values and combined_windows.json, as NAB has them.", ".zip", write)
