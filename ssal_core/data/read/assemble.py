"""The last step: put each series' rows in time order, and give it its labels."""

from dataclasses import dataclass, replace
from posixpath import basename

import numpy as np

from ssal_core.data import originals
from ssal_core.data.dataset import Columns, Exported, FileSeries
from ssal_core.data.notes import counted, oddities
from ssal_core.data.options import ReadOptions
from ssal_core.data.parsing.cells import Rows
from ssal_core.data.parsing.conventions import Conventions
from ssal_core.data.parsing.times import is_known
from ssal_core.data.read.marks import paint, paint_sources
from ssal_core.data.read.roles import Roles
from ssal_core.data.read.values import Values
from ssal_core.data.series import UNLABELLED, UNTYPED, Labels, Outside, Series, Source
from ssal_core.data.table import Table
from ssal_core.errors import SsalError


@dataclass(frozen=True, eq=False)
class Picker:
    """Takes one series' points, in time order, out of arrays that run along its table."""

    points: Rows
    variables: tuple[str, ...]

    def by_variable(self, marks: dict[str, np.ndarray]) -> np.ndarray | None:
        own = {name: marks[name][self.points] for name in self.variables if name in marks}
        if not own:
            return None
        unmarked = np.zeros_like(next(iter(own.values())))
        return np.column_stack([own.get(name, unmarked) for name in self.variables])

    def labels(self, labels: Labels, marks: dict[str, np.ndarray]) -> Labels:
        """One series of a long table has only some of the table's types."""
        codes = labels.codes[self.points]
        used = np.bincount(codes[codes > 0], minlength=len(labels.types) + 1)[1:] > 0
        renumbered = np.array([0, *np.cumsum(used), UNLABELLED], np.int16)[codes]
        names = tuple(name for name, kept in zip(labels.types, used, strict=True) if kept)
        return Labels(renumbered, names or (UNTYPED,), self.by_variable(marks))


@dataclass(frozen=True)
class Assembler:
    """Makes the series of one table."""

    table: Table
    roles: Roles
    times: np.ndarray | None
    values: Values
    file: str
    options: ReadOptions
    conventions: Conventions
    keep_originals: bool

    def load(self, name: str, members: Rows) -> FileSeries:
        table, roles, values = self.table, self.roles, self.values
        count = len(table.cells) if isinstance(members, slice) else len(members)
        times = np.arange(count) if self.times is None else self.times[members]
        order = _time_order(times)
        points = (
            members if order is None else order if isinstance(members, slice) else members[order]
        )
        picked = {variable: each[points] for variable, each in values.variables.items()}
        picked = {variable: each for variable, each in picked.items() if not np.isnan(each).all()}
        if not picked:
            raise SsalError("It has no row with both a time and a number.")
        times = np.require(times, requirements="W") if order is None else times[order]
        series = Series(name, tuple(picked), np.column_stack(list(picked.values())), times)
        pick = Picker(points, series.variables)

        notes = list(values.notes)
        marks = table.marks_by_series.get(basename(name), table.marks)
        if marks is not None and not self.options.label:
            labels: Labels | None = paint(marks, series, self.conventions, notes)
        else:
            labels = self._labels(pick, series)
        truth, exported = self._set_apart(labels, pick, series)
        flags = self._flags(pick, series)
        outside = Outside.of(flags, None if values.score is None else values.score[points])
        score = table.added.score if table.added else values.score
        reordered = order is not None and bool((np.diff(order) < 0).any())
        notes += oddities(series, reordered)
        if timeless := count - len(series):
            notes.append(f"{counted(timeless, 'row')} with no readable time, left out.")
        if truth and (blank := int((~truth.known).sum())):
            notes.append(f"{counted(blank, 'point')} with a blank label, not labelled yet.")
        original: originals.Kept = b""
        if self.keep_originals:
            cells = table.cells if isinstance(members, slice) else table.cells.take(members)
            original = originals.of(cells, roles.time, order, self._within(members))
        if self.options.flag or self.options.score:  # they beat the columns that this product added
            exported, score = None, values.score
        return FileSeries(
            series=replace(series, truth=truth, outside=outside),
            original=original,
            columns=Columns(
                table.header,
                roles.time,
                series.variables,
                "label" if table.added else roles.label,
                table.split_by or next(iter(roles.keys), ""),
                "label" if exported else ", ".join(roles.variable_flags.values()) or roles.flag,
                "score" if table.added and exported else roles.score,
            ),
            flags=_flags_of(exported.labels) if exported else flags,
            score=None if score is None else score[points].astype(np.float32),
            notes=tuple(notes),
            file=self.file,
            blanks_in_doubt=bool(truth and not marks and values.blanks_in_doubt[points].any()),
            exported=exported,
        )

    def _labels(self, pick: Picker, series: Series) -> Labels | None:
        labels, by_variable = self.values.truth, self.values.truth_by_variable
        own = {key: each for key, each in by_variable.items() if key in series.variables}
        if labels is None and own and self.options.label is None:
            labels = Labels(np.max([each.codes.clip(max=1) for each in own.values()], axis=0))
        labels = labels and pick.labels(labels, {key: each.anomalous for key, each in own.items()})
        return labels if labels and labels.known.any() else None

    def _set_apart(
        self, labels: Labels | None, pick: Picker, series: Series
    ) -> tuple[Labels | None, Exported | None]:
        """The true labels, and those that this product wrote."""
        if added := self.table.added:
            written = pick.labels(added.labels, added.by_variable)
            return labels, Exported(written, added.source[pick.points])
        if labels and self.table.credits is not None:
            source = paint_sources(self.table.credits, series, self.conventions)
            if self.table.marks is not None:  # a range of times cannot part rows that share one
                repeated = series.times[1:][series.times[1:] == series.times[:-1]]
                source[np.isin(series.times, repeated)] = Source.MODEL
            return None, Exported(labels, source)
        return labels, None

    def _flags(self, pick: Picker, series: Series) -> np.ndarray | None:
        if self.table.predicted is not None:
            return paint(self.table.predicted, series, self.conventions, []).anomalous
        overall, flags = self.values.flags, pick.by_variable(self.values.flags_by_variable)
        return overall[pick.points] if flags is None and overall is not None else flags

    def _within(self, members: Rows) -> tuple[str, np.ndarray] | None:
        """The table of several series that these rows are from, and their places in it."""
        if not isinstance(members, slice):
            return f"{self.file}, {len(self.table.cells)} rows", members
        return self.table.within


def _flags_of(labels: Labels) -> np.ndarray:
    return labels.anomalous if labels.by_variable is None else labels.by_variable


def _time_order(times: np.ndarray) -> np.ndarray | None:
    """The rows that have a time, earliest first; None if that is all of them as they stand."""
    known = is_known(times)
    if known.all() and (times[1:] >= times[:-1]).all():
        return None
    rows = np.flatnonzero(known)
    return rows[np.argsort(times[rows], kind="stable")]
