"""Where a `Labeler` keeps its series and answers: in memory, or in a project file."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pyarrow as pa

from ssal_core.data import originals
from ssal_core.data.answers import Answer
from ssal_core.data.dataset import Columns, Dataset, FileSeries, claim_name
from ssal_core.data.growth import Growth, History
from ssal_core.data.merging import IfDifferent, counts_rows
from ssal_core.data.namesakes import pair_up
from ssal_core.data.series import Series
from ssal_core.data.time_text import time_text
from ssal_core.learning.learner import Description, Learner
from ssal_core.learning.settings import Settings
from ssal_core.project.additions import Added
from ssal_core.project.project import Project
from ssal_core.project.snapshot import Snapshot
from ssal_core.project.workspace import Workspace


class InMemory:
    def __init__(
        self, dataset: Sequence[Series], settings: Settings, method: type[Learner]
    ) -> None:
        self._described: dict[Series, Description] = {}
        self._editions: dict[str, int] = {}
        self._snapshot = Snapshot(dataset, (), self._start(dataset, settings, method))

    def current(self) -> Snapshot:
        return self._snapshot

    def answer(self, answer: Answer, edition: int) -> None:
        before, batch = self._snapshot, str(len(self._editions))
        self._editions[batch] = edition
        answers = (
            *before.answers,
            *before.history.answers([replace(answer, batch=batch)], edition),
        )
        self._take(before.dataset, answers, before.learner, before.history, before.revision)

    def add(self, coming: Sequence[Series], if_different: IfDifferent | None) -> Added:
        before, added = self._snapshot, Added()
        known, revision = {series.name: series for series in before.dataset}, before.revision + 1
        growths = [*before.history.growths]
        pairs = pair_up(coming, list(known), known.__getitem__, if_different)
        for merged, series in zip(pairs, coming, strict=True):
            if merged is None:
                added.series.append(name := claim_name(series.name, set(known)))
                known[name] = replace(series, name=name)
            elif merged.added.any() or merged.changed.any() or series.outside:
                added.count(merged)
                known[merged.series.name] = merged.series
                growths.append(Growth.of(merged, revision))
        dataset, history = list(known.values()), History([g for g in growths if g.disturbs])
        answers = tuple(history.answers(before.answers, before.history.edition))
        learner = self._start(dataset, before.learner.settings, type(before.learner))
        self._take(dataset, answers, learner, history, revision)
        added.to_review = len(self._snapshot.outdated)
        return added

    def _start(
        self, dataset: Sequence[Series], settings: Settings, method: type[Learner]
    ) -> Learner:
        self._described = {
            series: self._described.get(series) or method.describe([series], settings)
            for series in dataset
        }
        return method(dataset, method.join(list(self._described.values())), settings)

    def _take(
        self,
        dataset: Sequence[Series],
        answers: tuple[Answer, ...],
        learner: Learner,
        history: History,
        revision: int,
    ) -> None:
        self._snapshot = Snapshot(
            dataset,
            answers,
            learner.taught(answers),
            revision=revision,
            history=history,
            outdated=history.outdated(answers, self._editions),
        )


class InFile:
    def __init__(self, project: Project) -> None:
        self._project, self._workspace = project, Workspace(project)

    def current(self) -> Snapshot:
        return self._workspace.current()

    def answer(self, answer: Answer, edition: int) -> None:
        self._project.log.add([answer], edition=edition)

    def add(self, coming: Sequence[Series], if_different: IfDifferent | None) -> Added:
        dataset = Dataset(list(map(_as_if_read, coming)))
        return self._project.add_series(dataset, if_different=if_different)


def _as_if_read(series: Series) -> FileSeries:
    """With the rows that an export gives back."""
    time = "" if counts_rows(series) else claim_name("timestamp", set(series.variables))
    cells = {time: time_text(series.times)} if time else {}
    for name, column in zip(series.variables, series.values.T, strict=True):
        cells[name] = pa.array(np.ascontiguousarray(column), from_pandas=True)
    columns = Columns(tuple(cells), time, series.variables, "", "")
    return FileSeries(series, originals.of(pa.table(cells), time), columns)
