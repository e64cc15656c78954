"""What a project hands to writers and to evaluation."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from ssal_core.data.dataset import ExportItem
from ssal_core.data.notes import counted
from ssal_core.data.ranges import members
from ssal_core.data.series import UNLABELLED, Labels, Series, Source
from ssal_core.evaluation.comparison import Detect, describe_scope
from ssal_core.features.outside import alarms
from ssal_core.learning.final_labels import ModelOutput
from ssal_core.learning.verdicts import EXCLUDED, resolve
from ssal_core.parallel import Progress, no_progress
from ssal_core.project.project import Project
from ssal_core.project.snapshot import Snapshot

IN_DATA = "detector in the data"


def labelled(
    project: Project, snapshot: Snapshot, progress: Progress = no_progress
) -> Iterator[ExportItem]:
    """Each series with its original rows and its final labels. Hidden labels stay behind."""
    for done, (series, labelling) in enumerate(snapshot.labellings(), 1):
        yield ExportItem(replace(series, truth=None), project.original(series.name), labelling)
        progress(done, len(snapshot.dataset))


def has_truth(snapshot: Snapshot) -> bool:
    return any(series.truth for series in snapshot.dataset)


def scored_series(snapshot: Snapshot, held_out_only: bool) -> list[Series]:
    """The series with hidden labels, less what is bad data; or else those with checked rows."""
    if not has_truth(snapshot):
        answered = (_as_checked(snapshot, name) for name in snapshot.answers_by_series)
        return [series for series in answered if series.truth and series.truth.known.any()]
    return [
        _without_bad_data(series, snapshot)
        for series in snapshot.dataset
        if series.truth is not None and (series.name in snapshot.held_out or not held_out_only)
    ]


def _as_checked(snapshot: Snapshot, name: str) -> Series:
    labelling = snapshot.untyped_labelling(name)
    codes = np.where(labelling.source == Source.PERSON, labelling.labels.codes, UNLABELLED)
    return replace(snapshot.series(name), truth=Labels(codes, labelling.labels.types))


def scope(snapshot: Snapshot, scored: Sequence[Series], held_out_only: bool) -> str:
    """What the flags are scored against."""
    if has_truth(snapshot):
        return describe_scope(scored, held_out_only)
    checked = sum(int(series.truth.known.sum()) for series in scored if series.truth)
    return (
        f"The data has no labels, so flags are scored on the {counted(checked, 'point')} checked "
        f"by people, in {len(scored):,} series: {checked / sum(map(len, snapshot.dataset)):.1%} of "
        "all. They are no random sample, and this project's model has learned from them."
    )


def _without_bad_data(series: Series, snapshot: Snapshot) -> Series:
    excluded = resolve(snapshot.answers_by_series.get(series.name, [])).spans(EXCLUDED)
    if series.truth is None or len(excluded) == 0:
        return series
    codes = series.truth.codes.copy()
    codes[members(*excluded.T)] = UNLABELLED
    return replace(series, truth=replace(series.truth, codes=codes))


def model_after(snapshot: Snapshot, answers: int | None) -> Detect:
    """The project's model now, or as it was after its first `answers` answers."""
    learner = snapshot.learner
    if answers is not None and answers < len(learner.answers):
        learner = learner.taught(learner.answers[:answers])
    return lambda series: learner.detect(series.name)


def detector_in_data(series: Series) -> ModelOutput:
    """The flags and scores that the series carries."""
    if series.outside is None:
        return ModelOutput(np.zeros(len(series), bool))
    scored = not np.isnan(series.outside.score).all()
    return ModelOutput(alarms(series.outside), series.outside.score if scored else None)
