"""TRAINSET's CSV, in the only spellings that it accepts."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import BinaryIO

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ssal_core.data import originals
from ssal_core.data.answers import Answer
from ssal_core.data.dataset import ExportItem
from ssal_core.data.export.format import ExportFormat, dates, type_names
from ssal_core.data.export.zones import offsets, zone_text
from ssal_core.data.formats.trainset import COLUMNS, channel_name, saveable
from ssal_core.data.parsing.labels import type_named
from ssal_core.data.series import UNTYPED
from ssal_core.data.spreadsheet import write_csv


def write(items: Iterable[ExportItem], answers: Sequence[Answer], out: BinaryIO) -> None:
    write_csv(pa.table({name: [] for name in COLUMNS}), out)
    for item in items:
        series, labels = item.series, item.labelling.labels
        names = type_names(replace(labels, types=tuple(map(_allowed, labels.types))))
        times = _local_times(item)
        present = ~np.isnan(series.values)  # TRAINSET refuses a file that has an empty value
        marks = present & (True if labels.by_variable is None else labels.by_variable)
        # An anomaly on no variable that has a value goes on all that do.
        marks |= ~marks.any(axis=1, keepdims=True)
        for column, variable in enumerate(series.variables):
            name = channel_name(series.name, variable) if len(series.variables) > 1 else series.name
            cells = [
                pa.repeat(saveable(name), len(series)),
                times,
                _without_exponents(series.values[:, column]),
                pc.if_else(marks[:, column], names, ""),
            ]
            write_csv(pa.table(cells, names=COLUMNS).filter(present[:, column]), out, header=False)


def _local_times(item: ExportItem) -> pa.Array:
    """TRAINSET shows each time in its own zone, so the data's offsets are kept."""
    times = dates(item.series)
    minutes = offsets(originals.unpack(item.original)) if item.original else None
    if minutes is None:
        minutes = np.zeros(len(times), dtype=int)
    local = pa.array((times + minutes.astype("m8[m]")).astype("M8[ms]")).cast(pa.string())
    different, index = np.unique(minutes, return_inverse=True)
    zones = pa.array([zone_text(each) if each else "Z" for each in different]).take(index)
    return pc.binary_join_element_wise(pc.replace_substring(local, " ", "T"), zones, "")


def _allowed(name: str) -> str:
    """A hyphen in front would get the apostrophe that keeps it from being a formula."""
    short = re.sub(r"[^A-Za-z0-9_-]|^-", "_", name)[:16]
    return short if type_named(short) else UNTYPED


def _without_exponents(values: np.ndarray) -> pa.Array:
    text = pa.array(values).cast(pa.string())
    extreme = pc.match_substring(text, "e")
    spelled = [np.format_float_positional(v, trim="-") for v in values[np.asarray(extreme)]]
    return pc.replace_with_mask(text, extreme, pa.array(spelled, pa.string()))


FORMAT = ExportFormat("TRAINSET", "One CSV that opens in TRAINSET.", ".csv", write)
