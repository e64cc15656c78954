"""Generated data sets with known anomalies, for trying the product without data of one's own."""

import io
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pyarrow as pa

from ssal_core.data import originals
from ssal_core.data.dataset import Columns, Dataset, FileSeries, natural_key
from ssal_core.data.demos import climate, traffic
from ssal_core.data.export.format import type_names
from ssal_core.data.formats.own_export import VARIABLE_LABEL
from ssal_core.data.series import Series
from ssal_core.data.spreadsheet import write_csv
from ssal_core.data.time_text import time_text
from ssal_core.errors import NotOurs, SsalError

SEED = 7


@dataclass(frozen=True)
class Demo:
    title: str
    description: str
    generate: Callable[[np.random.Generator], Iterable[Series]]


DEMOS: dict[str, Demo] = {
    "traffic": Demo(
        "Web traffic",
        "Six weeks of 60 hourly web metrics, with spikes, outages, drifts and a shared incident.",
        traffic.generate,
    ),
    "climate": Demo(
        "Temperature and humidity",
        "A month of readings from 40 sensors, every 15 minutes, with nine types of anomaly.",
        climate.generate,
    ),
}


def load_demo(name: str = "traffic") -> Dataset:
    loaded = []
    for series in _generate(name):
        cells = _table(series)
        columns = Columns(
            tuple(cells.column_names), "timestamp", series.variables, "anomaly_label", ""
        )
        loaded.append(FileSeries(series, originals.of(cells, "timestamp"), columns))
    return Dataset(loaded)


def write_demo(name: str, folder: Path, force: bool = False) -> None:
    """One CSV for each series, with its true labels. Only `force` replaces other contents."""
    files = {}
    for series in _generate(name):
        write_csv(_table(series), out := io.BytesIO())
        files[Path(folder).expanduser() / f"{series.name}.csv"] = out.getvalue()
    try:
        for path, content in files.items():
            if not force and path.exists() and not content.startswith(path.read_bytes()):
                raise NotOurs(path)
        for path, content in files.items():
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content)
    except OSError as error:
        raise SsalError(f"{folder} cannot be written: {error.strerror}.") from error


def _generate(name: str) -> list[Series]:
    if name not in DEMOS:
        raise SsalError(f"There is no demo {name!r}. Choose from {', '.join(DEMOS)}.")
    made = DEMOS[name].generate(np.random.default_rng(SEED))
    return sorted(made, key=lambda series: natural_key(series.name))


def _table(series: Series) -> pa.Table:
    assert series.truth is not None
    columns = {"timestamp": time_text(series.times)}
    columns |= dict(zip(series.variables, series.values.T, strict=True))
    columns["anomaly_label"] = type_names(series.truth)
    if series.truth.by_variable is not None:
        for variable, flags in zip(series.variables, series.truth.by_variable.T, strict=True):
            columns[VARIABLE_LABEL + variable] = flags.astype(np.int8)
    return pa.table(columns)
