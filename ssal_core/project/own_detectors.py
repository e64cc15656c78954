"""The output of users' own detectors, kept by its times so that series can grow under it."""

import sqlite3
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from posixpath import basename

import numpy as np

from ssal_core.data.dataset import Dataset, FileSeries, same_series
from ssal_core.data.merging import placed, same_times
from ssal_core.data.series import Outside, Series
from ssal_core.errors import SsalError
from ssal_core.features.outside import default_threshold
from ssal_core.learning.final_labels import ModelOutput
from ssal_core.project.database import read_document, write_document
from ssal_core.project.series_store import Arrays, pack, unpack


@dataclass(frozen=True, eq=False)
class OwnDetector:
    about: str  # which columns were taken
    rows: dict[str, Arrays]  # by series: times, flags and any score

    @classmethod
    def read(
        cls, output: Dataset, dataset: Sequence[Series], threshold: float | None
    ) -> OwnDetector:
        """Scores decide where there are no flags, or where a `threshold` is given."""
        by_file = defaultdict(list)
        for item in output.loaded:
            by_file[basename(item.series.name)].append(item)
        rows, taken = {}, []
        for series in dataset:
            matches = [
                i for i in by_file[basename(series.name)] if same_series(i.series.name, series.name)
            ]
            matches = [item for item in matches if item.series.name == series.name] or matches
            if len(matches) > 1:
                raise SsalError(f"The flags hold several tables for the series {series.name}.")
            for item in matches:
                flags, how = flags_of(item, threshold)
                rows[series.name] = _checked(item, series, flags)
                taken.append(how)
        if not rows:
            raise SsalError(f"The flags hold no table for any series, such as {dataset[0].name}.")
        return cls("; ".join(dict.fromkeys(taken)), rows)

    def detect(self, series: Series) -> ModelOutput:
        """Rows that it says nothing of are not flagged."""
        if (own := self.rows.get(series.name)) is None:
            return ModelOutput(np.zeros(series.values.shape, bool))
        places = same_times(series.times, own["times"])
        flags, score = (
            placed(own[name], places, len(series), blank) if name in own else None
            for name, blank in (("flags", False), ("score", np.nan))
        )
        assert flags is not None
        return ModelOutput(flags, score)

    def describe(self, dataset: Sequence[Series]) -> str:
        given = sum(len(self.rows[s.name]["times"]) for s in dataset if s.name in self.rows)
        lacking = sum(map(len, dataset)) - given
        more = (
            f" It says nothing of {lacking:,} rows, which count as not flagged." if lacking else ""
        )
        return f"Took {self.about}.{more}"


def flags_of(item: FileSeries, threshold: float | None = None) -> tuple[np.ndarray, str]:
    """A table's flags, and where they are from. True labels are never taken for flags."""
    flag, score = item.columns.flag, item.columns.score
    if item.flags is not None and (threshold is None or item.score is None):
        return item.flags, f"the flags in {flag!r}" + (
            f" and the scores in {score!r}" if score else ""
        )
    if item.score is None:
        raise SsalError(
            f"{item.series.name} has no flags or scores: choose their column among "
            f"{', '.join(item.columns.all)}, or name it flag or score."
        )
    limit = default_threshold(item.score) if threshold is None else threshold
    over = "in each series' highest 1%" if threshold is None and limit != 0.5 else f"over {limit:g}"
    return item.score > limit, f"the scores in {score!r}, flagging those {over}"


def _checked(item: FileSeries, series: Series, flags: np.ndarray) -> Arrays:
    times = item.series.times
    found = same_times(series.times, times) >= 0 if item.series.dated == series.dated else None
    if found is None or found.mean() < 0.5 or not (item.columns.time or len(times) == len(series)):
        raise SsalError(
            f"The flags for {series.name} are misaligned: their times are not the series' "
            f"({len(times):,} rows for {len(series):,} points)."
        )
    if flags.ndim == 2 and flags.shape[1] > 1:
        own = [name.lower() for name in item.series.variables]
        if sorted(own) != sorted(name.lower() for name in series.variables):
            raise SsalError(f"The flags for {series.name} are for other variables than its own.")
        flags = flags[:, [own.index(name.lower()) for name in series.variables]]
    arrays = {"times": times, "flags": flags, "score": item.score}
    return {name: array[found] for name, array in arrays.items() if array is not None}


def save(link: sqlite3.Connection, name: str, detector: OwnDetector | None) -> None:
    """Replace the one of this name, or with None remove it."""
    about = read_document(link, "detectors", default={})
    about.pop(name, None)
    link.execute("DELETE FROM detectors WHERE name = ?", (name,))
    if detector:
        about[name] = detector.about
        rows = ((name, series, pack(arrays)) for series, arrays in detector.rows.items())
        link.executemany("INSERT INTO detectors VALUES (?, ?, ?)", rows)
    write_document(link, "detectors", about)


def load(link: sqlite3.Connection) -> dict[str, OwnDetector]:
    query = "SELECT series, points FROM detectors WHERE name = ?"
    return {
        name: OwnDetector(about, {s: unpack(points) for s, points in link.execute(query, (name,))})
        for name, about in read_document(link, "detectors", default={}).items()
    }


def consulted(link: sqlite3.Connection, dataset: list[Series]) -> list[Series]:
    """With the upload that was chosen, if any, in place of the data's own flags and scores."""
    name = read_document(link, "consulted")
    if name is None or (detector := load(link).get(name)) is None:
        return dataset
    found = {s.name: detector.detect(s) for s in dataset if s.name in detector.rows}
    return [
        replace(s, outside=Outside.of(own.flags, own.score)) if (own := found.get(s.name)) else s
        for s in dataset
    ]
