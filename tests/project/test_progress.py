from dataclasses import replace

import numpy as np
import pytest
from sklearn.metrics import f1_score

from ssal_core.data.answers import Answer
from ssal_core.data.frames import series_from
from ssal_core.data.series import Source, runs
from ssal_core.evaluation.work import Truth, actions_for
from ssal_core.features.expected import echoes, expectation
from ssal_core.learning.learner import Origin
from ssal_core.learning.settings import PRESETS
from ssal_core.project import oddness, overview, queues, scoring
from ssal_core.project.workspace import Workspace
from tests.learning.signals import daily, dated
from tests.project.test_labels import let_the_expert_answer


@pytest.mark.parametrize("preset", PRESETS)
def test_the_counts_and_the_curve_are_those_of_the_export(project, preset):
    project.configure(PRESETS[preset])
    workspace = Workspace(project)
    snapshot = let_the_expert_answer(workspace, 4)
    labels = [labelling.labels.anomalous for _, labelling in snapshot.labellings()]
    quality, truth = snapshot.quality(), [series.truth.anomalous for series in snapshot.dataset]
    assert quality.checked + quality.unchecked == sum(len(runs(each)) for each in labels)
    assert (
        len(queues.items(snapshot, "Incidents", queues.Filters(checked="no"))) == quality.unchecked
    )
    assert workspace.curve.own[-1][1] == pytest.approx(
        f1_score(*map(np.concatenate, (truth, labels)))
    )


def test_before_any_answer_no_credit_goes_to_answers(project):
    origins = set(Workspace(project).current().flagged.origin)
    assert origins - {Origin.SELF_TRAINING} == {Origin.STARTING_MODEL}


def test_the_curve_keeps_only_the_answers_that_stand_under_one_setting(project):
    workspace = Workspace(project)
    let_the_expert_answer(workspace, 3)
    reopened = Workspace(project)
    name = reopened.current().learner.questions()[0].series
    assert reopened.curve.own == workspace.curve.own and len(workspace.curve.own) == 4
    project.log.add([Answer(name, 0, 9, "normal")])
    workspace.current()
    project.log.remove_simulated("me")
    workspace.current()
    assert [actions for actions, _ in workspace.curve.own] == [0, 1]
    project.configure(replace(project.settings, strategy="uncertainty"))
    workspace.current()
    assert len(workspace.curve.own) == 1


def test_work_is_a_look_and_a_drag_for_each_event_not_proposed(project):
    two = Answer("s0", 0, 500, "anomalous", ((10, 20), (30, 40)))
    assert [actions_for(two, proposed) for proposed in ([], [(10, 20), (31, 40)])] == [3, 1]
    snapshot = Workspace(project).current()
    truth = Truth(snapshot.dataset, snapshot.learner.timeline)
    assert truth.by_hand()[-1] == (2 * 10 + len(truth.events), (1, 1))


def test_bad_data_is_no_incident_and_is_neither_scored_nor_asked_about(project):
    project.configure(replace(project.settings, holdout=0))
    workspace = Workspace(project)
    before = workspace.current()
    project.log.add([Answer("s0", 0, 500, "anomalous", ((100, 300),))])
    project.log.add([Answer("s0", 0, 600, "excluded", purpose="review")])
    after = workspace.current()
    assert len(before.learner.said.events) == len(after.learner.said.events) == 0
    assert after.learner.model().examples.match_weight.sum() == 0
    assert "s0" not in {question.series for question in after.learner.questions(99, reopen=True)}
    assert not scoring.scope_of(after).series[0].truth.known.any()
    assert set(after.labelling("s0").source) == {Source.EXCLUDED}
    assert set(overview.states(after)[0]) == {overview.EXCLUDED}


def test_the_usual_is_not_dragged_along_by_the_event_and_is_said_in_units():
    values = daily(np.random.default_rng(0))
    unusual = np.zeros(len(values), bool)
    unusual[2000:2038] = True
    series, _ = series_from(dated(np.where(unusual, 0.38, 1) * values), "web")
    expected = expectation(series.values[:, 0], series.times, unusual, 1500, 2500)
    assert np.mean(np.abs(values - expected.usual) <= expected.reach) > 0.98
    assert expected.reach.max() < 9
    said = oddness.describe(series, 0, (2000, 2038), expected).replace("\N{NO-BREAK SPACE}", " ")
    assert said[:2] in ("61", "62", "63") and "% below the usual for this hour" in said
    assert said.endswith("for 3 h 10 min")
    found = echoes(series.values[:, 0], series.times, np.arange(2100, 2200), expected.period)
    np.testing.assert_array_equal(found["Day before"], values[2100 - 288 : 2200 - 288])
    np.testing.assert_array_equal(found["Week before"], values[2100 - 2016 : 2200 - 2016])


def test_the_usual_range_of_a_coarse_sensor_holds_its_neighbouring_readings():
    values = np.round(np.random.default_rng(0).normal(32, 0.42, 1200))
    expected = expectation(values, np.arange(1200.0), np.zeros(1200, bool), 0, 1200)
    assert np.mean(np.abs(values - expected.usual) <= expected.reach) > 0.95


def test_a_range_that_the_model_nearly_flags_comes_back_drawn(project):
    snapshot = Workspace(project).current()
    missed = queues.items(snapshot, "Possibly missed", queues.Filters())[0]
    assert queues.item_at(snapshot, missed.span).drawn == (missed.span[1:],)
