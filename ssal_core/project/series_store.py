"""Series in the project file, so that a project outlives its source files.

A series that has grown has a head and a tail. Adding a day rewrites only the tail.
"""

import io
import json
import sqlite3
from dataclasses import replace

import numpy as np

from ssal_core.data import originals
from ssal_core.data.merging import Merged
from ssal_core.data.series import Labels, Outside, Series
from ssal_core.features.recent import context_rows
from ssal_core.project.database import read_document

Arrays = dict[str, np.ndarray]
WITH_TAILS = "FROM series LEFT JOIN tails ON tails.series = name"
SERIES = f"SELECT name, variables, types, generated, series.points, tails.points {WITH_TAILS}"


def insert(link: sqlite3.Connection, series: Series, original: originals.Kept) -> None:
    points, rows = pack(_arrays(series)), originals.pack(original)
    link.execute(
        "INSERT INTO series VALUES (NULL, ?, ?, ?, ?, ?, ?)",
        (series.name, *_names_in(series), series.generated, points, rows),
    )


def update(link: sqlite3.Connection, merged: Merged, original: originals.Kept) -> bool:
    """Save what came, whose rows are in `original`. False if it brought nothing new."""
    series, stored = merged.series, merged.stored
    name, head = stored.name, stored.settled or len(stored)
    old, new = _arrays(stored), _arrays(series)

    def same(rows: slice) -> bool:
        alike = _names_in(stored) == _names_in(series) and old.keys() == new.keys()
        return alike and all(old[key][rows].tobytes() == new[key][rows].tobytes() for key in old)

    if same(slice(None)):
        return False
    context = context_rows(series)
    if not merged.moves and same(slice(head)) and len(series) - head <= context:
        earlier = link.execute("SELECT original FROM tails WHERE series = ?", (name,)).fetchone()
        rows = originals.grown(earlier and earlier[0], original, merged)
    else:
        whole = originals.grown(original_of(link, name), original, merged)
        # The last rows are often revised the next day, so they start the new tail.
        grew = stored.settled or len(series) > len(stored)
        head, rows = len(series) - (min(context, len(series)) // 8 if grew else 0), None
        link.execute(
            "UPDATE series SET variables = ?, types = ?, points = ?, original = ? WHERE name = ?",
            (*_names_in(series), pack({key: new[key][:head] for key in new}), whole, name),
        )
        link.execute("DELETE FROM tails WHERE series = ?", (name,))
    if head < len(series):
        tail = pack({key: new[key][head:] for key in new})
        link.execute("INSERT OR REPLACE INTO tails VALUES (?, ?, ?)", (name, tail, rows))
    return True


def removed(link: sqlite3.Connection) -> frozenset[str]:
    """Series that were taken out of the project. They stay in the file, as their answers do."""
    return frozenset(read_document(link, "removed", default=()))


def names(link: sqlite3.Connection, labelled_only: bool = False) -> list[str]:
    query = "SELECT name FROM series WHERE types != '[]' OR NOT ? ORDER BY id"
    gone = removed(link)
    return [name for (name,) in link.execute(query, (labelled_only,)) if name not in gone]


def load(link: sqlite3.Connection) -> list[Series]:
    """The series in the order that they were added."""
    gone = removed(link)
    return [_series(*row) for row in link.execute(f"{SERIES} ORDER BY id") if row[0] not in gone]


def load_one(link: sqlite3.Connection, name: str) -> Series:
    return _series(*link.execute(f"{SERIES} WHERE name = ?", (name,)).fetchone())


def original_of(link: sqlite3.Connection, name: str) -> bytes:
    query = f"SELECT series.original, tails.original {WITH_TAILS} WHERE name = ?"
    head, tail = link.execute(query, (name,)).fetchone()
    return head if tail is None else originals.joined(head, tail, load_one(link, name).times)


def pack(arrays: Arrays) -> memoryview:
    packed = io.BytesIO()
    np.savez(packed, allow_pickle=False, **arrays)
    return packed.getbuffer()


def unpack(blob: bytes) -> Arrays:
    return dict(np.load(io.BytesIO(blob)))


def _series(
    name: str, variables: str, types: str, generated: int, head: bytes, tail: bytes | None
) -> Series:
    arrays, settled = unpack(head), 0
    if tail is not None:
        settled = len(arrays["times"])
        arrays = {key: np.concatenate([arrays[key], more]) for key, more in unpack(tail).items()}
    series = Series(name, tuple(json.loads(variables)), arrays["values"], arrays["times"])
    if "codes" in arrays:
        truth = Labels(arrays["codes"], tuple(json.loads(types)), arrays.get("by_variable"))
        series = replace(series, truth=truth)
    if "outside_flags" in arrays:
        series = replace(series, outside=Outside(arrays["outside_flags"], arrays["outside_score"]))
    return replace(series, generated=bool(generated), settled=settled)


def _names_in(series: Series) -> tuple[str, str]:
    return json.dumps(series.variables), json.dumps(series.truth.types if series.truth else ())


def _arrays(series: Series) -> Arrays:
    arrays = {"values": series.values, "times": series.times}
    if series.truth is not None:
        arrays["codes"] = series.truth.codes
        if series.truth.by_variable is not None:
            arrays["by_variable"] = series.truth.by_variable
    if series.outside is not None:
        arrays |= {"outside_flags": series.outside.flags, "outside_score": series.outside.score}
    return arrays
