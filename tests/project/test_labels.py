from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from ssal_core import Detector, evaluate
from ssal_core.data.answers import Answer
from ssal_core.data.demos import load_demo
from ssal_core.data.series import Source, runs
from ssal_core.errors import SsalError
from ssal_core.learning.expert import expert_answer
from ssal_core.learning.settings import PRESETS
from ssal_core.project import audits, review, scoring
from ssal_core.project.project import Project
from ssal_core.project.workspace import Workspace


def let_the_expert_answer(workspace, count):
    for _ in range(count):
        snapshot = workspace.current()
        name, start, stop = snapshot.learner.questions()[0].span
        exact = snapshot.learner.learns_edges
        workspace.project.log.add([expert_answer(snapshot.series(name), start, stop, exact=exact)])
    return workspace.current()


@pytest.fixture
def workspace(project):
    return Workspace(project)


def test_a_person_beats_the_expert_and_the_model_to_the_last_point(workspace):
    flagged = int(workspace.current().labelling("s0").labels.anomalous[:500].argmax())
    workspace.project.log.add(
        [
            Answer("s0", flagged, flagged + 1, "normal"),
            Answer("s0", 576, 600, "anomalous", ((598, 600),), "odd"),
            Answer("s0", 564, 600, "normal", source=Source.SIMULATED),
        ]
    )
    labelling = workspace.current().labelling("s0")
    assert flagged and not labelling.labels.anomalous[flagged]
    assert np.flatnonzero(labelling.labels.anomalous[564:]).tolist() == [34, 35]
    assert labelling.labels.types[labelling.labels.codes[599] - 1] == "odd"
    assert labelling.source[[563, 564, 576]].tolist() == [
        Source.MODEL,
        Source.SIMULATED,
        Source.PERSON,
    ]


def test_a_plain_anomalous_flags_a_point_that_no_neighbour_has_cleared(workspace):
    workspace.project.log.add([Answer("s0", 0, 24, "anomalous"), Answer("s0", 12, 36, "normal")])
    anomalous = workspace.current().labelling("s0").labels.anomalous
    assert anomalous[:12].any() and not anomalous[12:36].any()
    source = workspace.current().labelling("s0").source
    assert set(source[:12]) == {Source.MODEL} and set(source[12:36]) == {Source.PERSON}


@pytest.mark.parametrize("preset", PRESETS)
def test_a_saved_detector_gives_the_apps_flags(workspace, tmp_path, preset):
    workspace.project.configure(PRESETS[preset])
    snapshot = let_the_expert_answer(workspace, 8)
    (tmp_path / "d.json").write_text(snapshot.detector().to_json())
    detector = Detector.load(tmp_path / "d.json")
    for series in snapshot.dataset:
        own = snapshot.learner.detect(series.name)
        assert detector.predict(series.values).tolist() == own.flags[:, 0].tolist()
        np.testing.assert_allclose(detector.decision_function(series.values), own.score, atol=1e-5)
    assert own.flags.any()
    frame = pd.DataFrame({"value": series.values[:, 0], "anomaly_label": None})
    assert evaluate([frame], {"d": detector})["d"]["false_positives"] == own.flags.mean()


@pytest.mark.parametrize("content", ["", "[]", '{"format": "other"}', "\x80\x04pickle"])
def test_another_file_is_not_taken_for_a_detector(tmp_path, content):
    (tmp_path / "d.json").write_text(content)
    with pytest.raises(SsalError, match="not a detector"):
        Detector.load(tmp_path / "d.json")


def test_the_model_as_it_was_is_the_model_that_was(workspace):
    earlier = let_the_expert_answer(workspace, 3)
    series, later = earlier.dataset[0], let_the_expert_answer(workspace, 5)
    recalled = scoring.model_after(later, 3)(series).score
    np.testing.assert_array_equal(recalled, earlier.learner.detect(series.name).score)
    assert not np.array_equal(recalled, later.learner.detect(series.name).score)


def test_events_take_their_type_and_variable_from_typed_answers(tmp_path):
    project = Project.create(tmp_path / "c.ssal", "C", load_demo("climate"))
    workspace, shown = Workspace(project), set()
    for series in workspace.current().dataset:
        kinds = {series.truth.types[code - 1] for code in set(series.truth.codes) - {0}}
        if series.name not in project.held_out and kinds - shown:
            shown |= kinds
            for start, stop in runs(series.truth.anomalous).tolist():
                project.log.add([expert_answer(series, start, stop, exact=True)])
    snapshot, right_type, right_variable = workspace.current(), [], []
    for series, labelling in snapshot.labellings():
        labels, truth = labelling.labels, series.truth
        for row in np.flatnonzero(labels.anomalous & truth.anomalous & (labelling.source == 0)):
            right_type.append(
                labels.types[labels.codes[row] - 1] == truth.types[truth.codes[row] - 1]
            )
            right_variable.append((labels.by_variable[row] <= truth.by_variable[row]).all())
    assert np.mean(right_type) > 0.5  # among nine
    assert np.mean(right_variable) > 0.9


def test_similar_shapes_to_a_spike_are_unanswered_spikes(workspace):
    spike = int(workspace.current().learner.detect("s0").score.argmax())
    example = Answer("s0", spike, spike + 1, "anomalous", ((spike, spike + 1),))
    workspace.project.log.add([example])
    snapshot = workspace.current()
    found = review.similar(snapshot, example.span, 12)
    assert len(found) == 12 and len({name for name, _, _ in found}) > 3
    assert all(snapshot.series(name).truth.anomalous[a:b].any() for name, a, b in found)
    assert not any(name == "s0" and a <= spike < b for name, a, b in found)


def test_the_most_doubted_answer_is_the_wrong_one(workspace):
    learner = let_the_expert_answer(workspace, 4).learner
    survey, trainable = learner.survey(), learner.trainable[learner.windows.series]
    calmest = np.where(trainable & (survey.answered < 0), survey.probability, np.inf).argmin()
    span = learner.windows.span(calmest, learner.timeline.names)
    workspace.project.log.add([Answer(*span, "anomalous", (span[1:],))])
    assert review.doubts(workspace.current())[0][0] == span


def test_an_audit_sharpens_the_estimate_without_teaching(workspace):
    project, before = workspace.project, workspace.current()
    audits.start(project, before, 12, seed=0)
    for name, start, stop in audits.unanswered(project):
        answer = expert_answer(before.series(name), start, stop, exact=True)
        project.log.add([replace(answer, purpose="audit")])
    after = workspace.current()
    assert audits.unanswered(project) == [] and after.audit.missed.expected > 0
    assert after.quality().missed.high < before.quality().missed.high / 2
    assert after.quality().checked > 15
    np.testing.assert_equal(vars(after.learner.survey()), vars(before.learner.survey()))
