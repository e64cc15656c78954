"""Put data into a project: as new series, or as more of those that it has."""

import sqlite3
from dataclasses import dataclass, field, replace
from functools import partial

import numpy as np

from ssal_core.data.dataset import Dataset, Exported, FileSeries, claim_name
from ssal_core.data.growth import Growth, Insertion
from ssal_core.data.merging import IfDifferent, Merged, placed, placed_labels
from ssal_core.data.namesakes import pair_up
from ssal_core.data.notes import counted
from ssal_core.data.ranges import as_ranges
from ssal_core.data.series import Series, Source, runs
from ssal_core.project import growth_log, series_store


@dataclass
class Added:
    """What adding data did. Series are named as in the project."""

    series: list[str] = field(default_factory=list)  # that were not there before
    rows: dict[str, int] = field(default_factory=dict)  # that each known series gained
    changed: dict[str, int] = field(default_factory=dict)  # rows whose values were replaced
    updated: list[str] = field(default_factory=list)  # in any way, if only in their labels
    answers: int = 0  # that came with the files
    to_review: int = 0  # answered stretches whose values have changed since

    def count(self, merged: Merged) -> None:
        self.updated.append(merged.series.name)
        for counts, rows in ((self.rows, merged.added), (self.changed, merged.changed)):
            if rows.any():
                counts[merged.series.name] = int(rows.sum())

    def __str__(self) -> str:
        said = [f"Added {len(self.series):,} series."] if self.series else []
        if self.rows:
            rows = counted(sum(self.rows.values()), "new row")
            said.append(f"Added {rows} to {len(self.rows):,} series.")
        if self.changed:
            rows, names = counted(sum(self.changed.values()), "stored row"), list(self.changed)
            more = f" and {len(names) - 3:,} more" if len(names) > 3 else ""
            said.append(f"The values of {rows} changed, in {', '.join(names[:3])}{more}.")
        if self.changed and self.to_review:
            places = counted(self.to_review, "answered place")
            said.append(f"Review offers {places} under “Changed values”.")
        if others := {*self.updated} - {*self.rows, *self.changed}:
            said.append(f"Updated the labels or scores of {len(others):,} series.")
        if self.answers:
            said.append(f"{counted(self.answers, 'answer')} came with the data.")
        return " ".join(said) or "Nothing is new: all of this was there already."


class Addition:
    """One data set on its way in, inside the caller's transaction."""

    def __init__(self, link: sqlite3.Connection, revision: int, keep_truth: bool) -> None:
        self._link, self._revision, self._keep_truth = link, revision, keep_truth
        self._taken = {*series_store.names(link), *series_store.removed(link)}
        self._is_first = not self._taken
        self.added = Added()
        self.items: list[FileSeries] = []  # each on the rows of its series in the project
        self.newly_labelled: list[str] = []

    def store(self, dataset: Dataset, if_different: IfDifferent | None) -> None:
        known = [*series_store.names(self._link), *sorted(series_store.removed(self._link))]
        coming = [s if self._keep_truth else replace(s, truth=None) for s in dataset.series]
        long = {item.series.name for item in dataset.loaded if item.columns.series}
        pairs = pair_up(
            coming, known, partial(series_store.load_one, self._link), if_different, long
        )
        for merged, item, series in zip(pairs, dataset.loaded, coming, strict=True):
            if merged is None:
                self._insert(item, series)
            else:
                self._grow(item, merged)

    def _insert(self, item: FileSeries, series: Series) -> None:
        name = claim_name(series.name, self._taken)
        series_store.insert(self._link, replace(series, name=name), item.original)
        if not self._is_first:
            growth = Growth(
                as_ranges([(0, len(series))]), name, self._revision, as_ranges([]), False
            )
            growth_log.record(self._link, growth)
        self.added.series.append(name)
        self.items.append(replace(item, series=replace(item.series, name=name)))
        if series.truth:
            self.newly_labelled.append(name)

    def _grow(self, item: FileSeries, merged: Merged) -> None:
        stored = merged.stored
        self.items.append(_within(item, merged))
        if not series_store.update(self._link, merged, item.original):
            return
        self.added.count(merged)
        if merged.added.any() or merged.changed.any():
            growth_log.record(self._link, Growth.of(merged, self._revision))
        if merged.series.truth and not stored.truth:
            self.newly_labelled.append(stored.name)


def _within(item: FileSeries, merged: Merged) -> FileSeries:
    """The file's labels and answers, on the rows of the whole series."""
    whole, rows, own = merged.series, merged.new_rows, item.series
    if not set(own.variables) <= set(whole.variables):  # they were paired by position
        own = replace(own, variables=whole.variables)
    exported = item.exported and Exported(
        placed_labels(item.exported.labels, rows, own, whole),
        placed(item.exported.source, rows, len(whole), Source.MODEL),
    )
    others = Insertion(runs(placed(np.zeros(len(rows), bool), rows, len(whole), True)))
    return replace(
        item,
        series=replace(whole, truth=own.truth and placed_labels(own.truth, rows, own, whole)),
        exported=exported,
        answers=tuple(part for answer in item.answers for part in others.answers(answer)),
    )
