"""A lesson stays where it belongs: with its folder, its kind, and cases no more blatant."""

from dataclasses import replace

import numpy as np
import pytest

from ssal_core.data.answers import Answer
from ssal_core.data.ranges import meet
from ssal_core.data.read import read_data
from ssal_core.data.series import UNTYPED, runs
from ssal_core.project.project import Project
from ssal_core.project.snapshot import Snapshot
from ssal_core.project.workspace import Workspace
from tests.learning.signals import daily, dated
from tests.learning.teaching import flags, found, learner_on, marked


def spiky(rng, row):
    column = daily(rng)
    column[row] += 80
    return column


def test_the_margins_of_one_folder_do_not_reach_another():
    rng = np.random.default_rng(0)
    names = [f"{folder}/s{index}" for folder in ("wide", "exact") for index in range(5)]
    learner = learner_on([spiky(rng, 2000) for _ in names], names)
    taught = learner.taught([marked(name, 1997, 2004) for name in names[:4]])
    assert runs(flags(taught, "wide/s4")).tolist() == [[1997, 2004]]
    assert runs(flags(taught, "exact/s4")).tolist() == [[2000, 2001]]


@pytest.mark.parametrize("seed", range(3))
def test_two_answers_settle_that_a_lasting_change_is_labelled_only_at_its_onset(seed):
    rng, onsets = np.random.default_rng(seed), [1000, 1150, 1080, 1250, 1200]
    columns = [rng.normal(50, 2, 1500) + 25 * (np.arange(1500) >= onset) for onset in onsets]
    learner = learner_on(columns, ["a/s0", "a/s1", "a/s2", "a/s3", "b/s4"])
    given = [
        Answer(f"a/s{index}", 750, 1500, "anomalous", ((onset, onset + 1),))
        for index, onset in enumerate(onsets[:2])
    ]
    at_onset = learner.taught(given)
    for index in (2, 3):
        assert runs(flags(at_onset, f"a/s{index}")).tolist() == [[onsets[index], onsets[index] + 1]]
    assert runs(flags(at_onset, "b/s4")).tolist() == [[1200, 1500]]
    whole = learner.taught([replace(each, ranges=((each.ranges[0][0], 1500),)) for each in given])
    assert runs(flags(whole, "a/s3")).tolist() == [[1250, 1500]]


def test_one_short_incident_at_an_onset_is_not_yet_a_habit():
    rng = np.random.default_rng(0)
    columns = [rng.normal(50, 2, 1500) + 25 * (np.arange(1500) >= 1000) for _ in range(2)]
    taught = learner_on(columns).taught([marked("s0", 1000, 1040)])
    assert not taught.model().habits.onsets.any()


def test_a_lasting_change_whose_onset_is_taken_is_still_asked_about():
    column = np.random.default_rng(0).normal(50, 2, 6000) + 25 * (np.arange(6000) >= 4500)
    learner = learner_on([column])
    (question,) = learner.questions(avoid=[("s0", 0, 4600)])
    assert question.start < 5250 < question.stop


def test_normal_said_of_many_modest_bumps_does_not_excuse_a_blatant_one():
    rng, columns, bumps = np.random.default_rng(0), [], []
    for index in range(6):
        columns.append(daily(rng))
        for start in 700 * np.arange(5) + rng.integers(100, 500, 5):
            columns[-1][start : start + 30] += rng.uniform(15, 30)
            bumps.append((f"s{index}", start, start + 30))
    taught = learner_on(columns).taught([marked(*bump, anomalous=False) for bump in bumps[:25]])
    assert found(taught, bumps[25:]) == 0
    later = columns[0].copy()
    later[3800:3830] += 400
    series = replace(taught.dataset[0], values=later[:, None])
    assert runs(taught.model().detect(series).flags[:, 0]).tolist() == [[3800, 3830]]


def test_a_type_goes_to_incidents_like_its_own_on_the_same_variable():
    rng, frames = np.random.default_rng(0), []
    for _ in range(2):
        frame = dated(daily(rng)).to_frame("flow").assign(heat=daily(rng))
        frame.iloc[500, 0] += 300
        frame.iloc[1500, 1] += 300
        frame.iloc[2500:2700, 0] = 0
        frames.append(frame)
    learner = learner_on(frames).taught([replace(marked("s0", 500, 501), type="surge")])
    labels = Snapshot(learner.dataset, tuple(learner.answers), learner).labelling("s1").labels
    assert [labels.types[code - 1] for code in labels.codes[[500, 1500, 2600]]] == [
        "surge",
        UNTYPED,
        UNTYPED,
    ]


def test_after_straight_fills_are_marked_as_bad_data_the_others_are_not_asked_about(tmp_path):
    rng, fills = np.random.default_rng(0), []
    for index in range(8):
        column, start = daily(rng), 300 + 410 * index
        column[start : start + 150 + 20 * index] = np.nan
        frame = dated(column).interpolate().rename("value").rename_axis("time")
        frame.to_csv(tmp_path / f"s{index}.csv")
        fills.append((f"s{index}", start, start + 150 + 20 * index))
    project = Project.create(tmp_path / "work.ssal", "Work", read_data(tmp_path))
    project.configure(replace(project.settings, holdout=0))
    workspace = Workspace(project)

    def proposed():
        questions = workspace.current().learner.questions(30)
        spans = [(each.series, *own) for each in questions for own in each.proposed]
        return sum(any(meet(fill, span) for span in spans) for fill in fills[3:])

    assert proposed() > 0
    project.log.add([Answer(*fill, "excluded", purpose="review") for fill in fills[:3]])
    assert proposed() == 0
