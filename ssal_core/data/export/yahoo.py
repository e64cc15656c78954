"""Yahoo S5's layout: `timestamp,value,is_anomaly`, one file for each series."""

from collections.abc import Iterable, Sequence
from typing import BinaryIO

import numpy as np
import pyarrow as pa

from ssal_core.data.answers import Answer
from ssal_core.data.dataset import ExportItem
from ssal_core.data.export.archive import Archive
from ssal_core.data.export.format import ExportFormat, unix_seconds, value_columns


def write(items: Iterable[ExportItem], answers: Sequence[Answer], out: BinaryIO) -> None:
    with Archive(out) as archive:
        for item in items:
            series, values = item.series, value_columns(item.series)
            flags = item.labelling.labels.anomalous.astype(np.int8)
            table = pa.table(
                [unix_seconds(series), *values.values(), flags],
                names=["timestamp", *values, "is_anomaly"],
            )
            archive.add_series(item, series.name, table)
        archive.record_series()


FORMAT = ExportFormat(
    "Yahoo S5 layout", "One CSV for each series: timestamp, value, is_anomaly.", ".zip", write
)
