"""Series in the project file, so that a project outlives its source files."""

import hashlib
import io
import json
import sqlite3
from itertools import count

import numpy as np

from ssal_core.data.series import Labels, Series


def store(link: sqlite3.Connection, series: Series, original: bytes) -> tuple[str, bool]:
    """Save a series unless it is there already. Returns its name in the project, and if it is new.

    Other data under a name in use gets a numbered name, so that no answer moves to other points.
    """
    digest = hashlib.sha256(series.name.encode())
    for array in (series.times, series.values):
        digest.update(np.ascontiguousarray(array).view(np.uint8).data)
    for number in count(1):
        name = series.name if number == 1 else f"{series.name} ({number})"
        row = link.execute("SELECT digest FROM series WHERE name = ?", (name,)).fetchone()
        if row is None:
            break
        if row[0] == digest.hexdigest():
            return name, False
    types = () if series.truth is None else series.truth.types
    link.execute(
        "INSERT INTO series VALUES (NULL, ?, ?, ?, ?, ?, ?, ?)",
        (
            name,
            digest.hexdigest(),
            json.dumps(series.variables),
            json.dumps(types),
            series.generated,
            _pack(series),
            original,
        ),
    )
    return name, True


def load(link: sqlite3.Connection, skip: int = 0) -> list[Series]:
    """The series in the order that they were added, after the first `skip`."""
    query = "SELECT name, variables, types, generated, points FROM series WHERE id > ? ORDER BY id"
    dataset = []
    for name, variables, types, generated, points in link.execute(query, (skip,)):
        arrays = dict(np.load(io.BytesIO(points)))
        truth = None
        if "codes" in arrays:
            truth = Labels(arrays["codes"], tuple(json.loads(types)), arrays.get("by_variable"))
        names = tuple(json.loads(variables))
        dataset.append(
            Series(name, names, arrays["values"], arrays["times"], truth, bool(generated))
        )
    return dataset


def _pack(series: Series) -> memoryview:
    arrays = {"values": series.values, "times": series.times}
    if series.truth is not None:
        arrays["codes"] = series.truth.codes
        if series.truth.by_variable is not None:
            arrays["by_variable"] = series.truth.by_variable
    packed = io.BytesIO()
    np.savez(packed, allow_pickle=False, **arrays)
    return packed.getbuffer()
