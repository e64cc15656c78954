import numpy as np
import pandas as pd
import pytest

from ssal_core import Detector, Labeler
from ssal_core.data.read import read_data
from ssal_core.data.series import runs
from ssal_core.errors import SsalError
from ssal_core.evaluation.simulation import Simulation
from ssal_core.learning.settings import PRESETS, Settings
from ssal_core.project.leases import QuestionLeases, TabRequest
from ssal_core.project.project import Project
from ssal_core.project.workspace import Workspace
from tests.learning.signals import daily, dated


@pytest.fixture(scope="module")
def dataset(spiky):
    return read_data(spiky).series


def frames_of(dataset):
    return {s.name: pd.DataFrame(s.values, pd.DatetimeIndex(s.times), s.variables) for s in dataset}


def answer_truly(labeler, dataset, count):
    truth, asked = {series.name: series.truth.anomalous for series in dataset}, []
    while len(asked) < count and (question := labeler.ask()):
        events = runs(truth[question.series])
        labeler.answer(
            question, [e for e in events if e[0] < question.stop and e[1] > question.start]
        )
        asked.append(question)
    return asked


def test_answering_everything_gives_the_true_labels_and_then_no_question(dataset):
    labeler = Labeler(frames_of(dataset))
    assert len(answer_truly(labeler, dataset, 100)) < 30 and labeler.ask() is None
    for series, labels in zip(dataset, labeler.labels().values(), strict=True):
        assert labels.tolist() == series.truth.anomalous.tolist()
    events = labeler.events()
    assert set(events["source"]) == {"person"}
    assert events["first"][0] == dataset[0].times[dataset[0].truth.anomalous][0]


def test_python_a_project_the_page_and_a_simulation_ask_the_same(dataset, spiky, tmp_path):
    settings = Settings(holdout=0, seed=3)
    project = Project.create(tmp_path / "p.ssal", "P", read_data(spiky), settings)
    on_page = QuestionLeases(project).questions(
        TabRequest("tab", "me"), Workspace(project).current()
    )[0]
    asked = answer_truly(Labeler(frames_of(dataset), seed=3), dataset, 5)
    assert on_page == asked[0]
    assert answer_truly(Labeler.open(project.path), dataset, 3) == asked[:3]
    assert answer_truly(Labeler.open(project.path), dataset, 2) == asked[3:]
    assert [answer.span for answer in project.log.standing()] == [q.span for q in asked]
    simulation = Simulation(dataset, settings)
    list(simulation.rounds(5))
    assert [answer.span for answer in simulation.learner.answers] == [q.span for q in asked]


def test_labels_come_back_on_each_index_whatever_its_order():
    values = daily(np.random.default_rng(0), 2000)
    values[700] += 90
    series = dated(values).tz_localize("Asia/Tokyo")
    shuffled = series.sample(frac=1, random_state=0)
    labeler = Labeler({"array": values, "shuffled": shuffled, 7: series.to_frame()})
    labels = labeler.labels()
    assert labels["array"].idxmax() == 700
    assert labels["shuffled"].index.equals(shuffled.index)
    assert labels["shuffled"].idxmax() == labels[7].idxmax() == series.index[700]
    assert labeler.events()[["start", "stop"]].to_numpy().tolist() == [[700, 701]] * 3
    assert labeler.detector().predict(shuffled).tolist() == labels["shuffled"].tolist()


@pytest.mark.parametrize("ranges", [[(5, 5)], [(-1, 3)], [(0, 601)], (3, 9), [(1.5, 3)], None])
def test_a_bad_range_is_refused_and_changes_nothing(dataset, ranges):
    labeler = Labeler(frames_of(dataset[:2]))
    question = labeler.ask()
    with pytest.raises(SsalError, match="range"):
        labeler.answer(question, ranges)
    assert labeler.ask() == question


@pytest.mark.parametrize("series", [{}, [np.ones(9)], {"a": []}, {"a": pd.Series(["x", "y"])}])
def test_bad_series_are_refused(series):
    with pytest.raises(SsalError, match="Give"):
        Labeler(series)


@pytest.mark.parametrize("preset", PRESETS)
def test_each_preset_runs_behind_it(dataset, preset):
    labeler = Labeler(frames_of(dataset), settings=PRESETS[preset])
    widths = {q.stop - q.start for q in answer_truly(labeler, dataset, 4)}
    assert widths == ({500} if preset == "default" else {24})


def test_a_detector_says_when_it_is_given_other_variables(dataset, tmp_path):
    (tmp_path / "d.json").write_text(Labeler(frames_of(dataset)).detector().to_json())
    other = pd.DataFrame({"heat": np.arange(99.0), "damp": 1.0})
    with pytest.warns(UserWarning, match="learned on value, and was given heat, damp"):
        Detector.load(tmp_path / "d.json").predict(other)


def test_a_question_and_a_series_can_be_plotted_with_an_outside_detector(dataset):
    frames = frames_of(dataset[:1])
    labeler = Labeler(frames, outside={"s0": frames["s0"]["value"]})
    question = labeler.ask()
    drawn = {trace.name: trace for trace in labeler.plot(question).data}
    assert drawn["Proposed"].customdata[0] == question.proposed[0][0]
    assert "Your detector’s alarm" in drawn and len(labeler.plot("s0").data[0].y) == 600
