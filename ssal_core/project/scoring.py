"""What a project is evaluated on, and the detectors that it has to compare."""

from dataclasses import replace
from functools import cache

import numpy as np

from ssal_core.data.notes import counted
from ssal_core.data.series import UNLABELLED, Labels, Series, Source
from ssal_core.evaluation.comparison import Detect
from ssal_core.evaluation.scope import Scope, known_points
from ssal_core.features.outside import alarms
from ssal_core.learning.final_labels import ModelOutput
from ssal_core.learning.learner import Learner
from ssal_core.project import bad_data
from ssal_core.project.project import Project
from ssal_core.project.snapshot import Snapshot

IN_DATA = "detector in the data"
FOLDS = 4


def scope_of(snapshot: Snapshot, all_series: bool = False) -> Scope:
    """The series with hidden labels, less what is bad data; or else the rows that are checked."""
    if not snapshot.has_truth:
        return _checked_rows(snapshot)
    bad = bad_data.find(snapshot.answers)
    labelled = [bad_data.unlabelled(series, bad) for series in snapshot.dataset if series.truth]
    held_out = [series for series in labelled if series.name in snapshot.held_out]
    if held_out and not all_series:
        scope = Scope.of_labels(held_out, "held-out series", labelled)
        return scope.noting("The model never learned from them.")
    learned = {answer.series for answer in snapshot.learner.answers} & {s.name for s in labelled}
    if not learned:
        return Scope.of_labels(labelled)
    which = (
        "series that it"
        if len(learned) == len(labelled)
        else f"series, {len(learned):,} of which it"
    )
    scope = replace(Scope.of_labels(labelled), where=f"{len(labelled):,} {which} learned from")
    return scope.noting(
        f"The model learned from answers on {len(learned):,} of them, so expect less on new data."
    )


def _checked_rows(snapshot: Snapshot) -> Scope:
    answered = (_as_checked(snapshot, name) for name in snapshot.answers_by_series)
    scored = [series for series in answered if known_points([series])]
    checked, points = known_points(scored), sum(map(len, snapshot.dataset))
    where = f"the {counted(checked, 'point')} checked by people"
    notes = (
        f"The data has no labels, so flags are scored on {where}, in {len(scored):,} series: "
        f"{checked / points:.1%} of all. They are no random sample.",
        "The model judges each series without the answers on it.",
    )
    return Scope(scored, where, notes)


def _as_checked(snapshot: Snapshot, name: str) -> Series:
    labelling = snapshot.untyped_labelling(name)
    codes = np.where(labelling.source == Source.PERSON, labelling.labels.codes, UNLABELLED)
    return replace(snapshot.series(name), truth=Labels(codes, labelling.labels.types))


def model_after(snapshot: Snapshot, answers: int | None = None) -> Detect:
    """The project's model now, or as it was after its first `answers` answers.

    Where answers are all that there is to score against, it must not have learned them.
    """
    learner, given = snapshot.learner, snapshot.learner.answers[:answers]
    answered = () if snapshot.has_truth else dict.fromkeys(answer.series for answer in given)
    fold_of = {name: place % FOLDS for place, name in enumerate(answered)}

    @cache
    def without(fold: int | None) -> Learner:
        kept = [answer for answer in given if fold is None or fold_of[answer.series] != fold]
        return learner if len(kept) == len(learner.answers) else learner.taught(kept)

    return lambda series: without(fold_of.get(series.name)).detect(series.name)


def has_detector_in_data(project: Project, scope: Scope) -> bool:
    """An upload that is consulted takes the place of the data's own flags and scores."""
    uploaded = project.database.get("consulted") in project.database.get("detectors", default={})
    return not uploaded and any(series.outside for series in scope.series)


def detector_in_data(series: Series) -> ModelOutput:
    """The flags and scores that the series carries."""
    if series.outside is None:
        return ModelOutput(np.zeros(len(series), bool))
    scored = not np.isnan(series.outside.score).all()
    return ModelOutput(alarms(series.outside), series.outside.score if scored else None)
