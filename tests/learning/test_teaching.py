"""Answers teach the event learner what the person meant, and no more."""

import numpy as np
import pytest
from threadpoolctl import threadpool_info, threadpool_limits

from ssal_core.data.answers import Answer
from ssal_core.data.demos import load_demo
from ssal_core.data.ranges import meet
from ssal_core.data.series import runs
from ssal_core.evaluation.metrics import Counts
from ssal_core.learning import ridge
from ssal_core.learning.events.learner import EventLearner
from ssal_core.learning.expert import expert_answer
from ssal_core.learning.settings import Settings
from tests.learning.signals import daily, dated
from tests.learning.teaching import flags, found, learner_on, marked


def after(learner, dataset, count):
    for _ in range(count):
        (question,) = learner.questions()
        series = dataset[learner.timeline.positions[question.series]]
        answer = expert_answer(series, question.start, question.stop, exact=True)
        learner = learner.taught([*learner.answers, answer])
    return learner


@pytest.fixture(scope="module")
def demo():
    dataset = load_demo("traffic").series
    return dataset, EventLearner.start(dataset, Settings())


def f1_elsewhere(learner, dataset, name):
    others = (series for series in dataset if series.name != name)
    return sum((Counts.of(flags(learner, s.name), s.truth.anomalous) for s in others), Counts()).f1


@pytest.mark.parametrize("answers", [0, 12])
@pytest.mark.parametrize("length", [20, 300])
def test_marking_calm_points_does_little_harm(demo, answers, length):
    dataset, learner = demo[0], after(demo[1], demo[0], answers)
    for series in dataset[3::15]:
        calm = runs(~series.truth.anomalous)
        start = calm[np.diff(calm).argmax(), 0] + 30
        misled = learner.taught([*learner.answers, marked(series.name, start, start + length)])
        before = f1_elsewhere(learner, dataset, series.name)
        assert f1_elsewhere(misled, dataset, series.name) > before - 0.08


def test_rejecting_one_true_event_does_little_harm(demo):
    dataset, learner = demo
    for series in dataset[1::10]:
        for start, stop in runs(series.truth.anomalous)[:1]:
            misled = learner.taught([marked(series.name, start, stop, anomalous=False)])
            before = f1_elsewhere(learner, dataset, series.name)
            assert f1_elsewhere(misled, dataset, series.name) > before - 0.15


def test_a_long_outage_floods_no_other_series():
    rng = np.random.default_rng(0)
    columns = [daily(rng, 8000) for _ in range(8)]
    for column in columns:
        column[rng.integers(8000, size=3)] += 60
    columns[0][3000:3582] = rng.normal(70, 8, 582)
    learner = learner_on(map(dated, columns))
    taught = learner.taught([marked("s0", 3000, 3582)])
    before, later = (
        sum(flags(each, f"s{i}").sum() for i in range(1, 8)) for each in (learner, taught)
    )
    assert 15 < before < 60 and later < 2 * before


@pytest.mark.parametrize("seed", range(3))
def test_a_few_answers_excuse_the_nightly_dips_and_not_the_spikes(seed):
    rng, columns, dips = np.random.default_rng(seed), [], []
    for index in range(5):
        column = daily(rng, 9 * 288)
        for start in 288 * np.arange(9) + rng.integers(10, 60, 9):
            column[start : start + 4] -= rng.uniform(35, 45)
            dips.append((f"s{index}", start, start + 4))
        column[1000 + 77 * index] += 70
        columns.append(dated(column))
    learner = learner_on(columns)
    assert found(learner, dips) > 0.5
    taught = learner
    for _ in range(4):
        if left := [dip for dip in dips if found(taught, [dip])]:
            taught = taught.taught(
                [*taught.answers, marked(*left[len(left) // 2], anomalous=False)]
            )
    assert found(taught, dips) < 0.05
    assert found(taught, [(f"s{i}", 1000 + 77 * i, 1001 + 77 * i) for i in range(5)]) == 1


@pytest.mark.parametrize("seed", range(3))
def test_a_third_of_the_faint_bumps_find_most_of_the_others(seed):
    rng, columns, bumps = np.random.default_rng(seed), [], []
    for index in range(5):
        column = daily(rng, 9 * 288)
        for start in 300 * np.arange(8) + rng.integers(20, 260, 8):
            column[start : start + 14] += 6 * np.hanning(16)[1:-1] ** 0.5
            bumps.append((f"s{index}", start, start + 14))
        columns.append(dated(column))
    learner = learner_on(columns)
    examples, others = bumps[::3], [bump for i, bump in enumerate(bumps) if i % 3]
    taught = learner.taught([marked(*bump) for bump in examples])
    assert found(learner, others) < 0.4 and found(taught, others) > 0.6
    assert sum(flags(taught, f"s{i}").sum() for i in range(5)) < 1.5 * 14 * len(bumps)


def test_no_question_or_proposal_lies_in_a_range_that_was_answered():
    column = daily(np.random.default_rng(0), 6000)
    column[2000:3400] = 0
    learner = learner_on([column]).taught([Answer("s0", 2500, 3000, "anomalous", ((2000, 3400),))])
    questions = learner.questions(100)
    assert sum(q.stop - q.start for q in questions) > 4000
    assert not any(meet(question.reach, ("s0", 2000, 3400)) for question in questions)


def test_three_answers_excuse_the_odd_starts_of_series():
    rng, columns, spikes = np.random.default_rng(0), [], []
    for _ in range(30):
        column = daily(rng, 2400, 24)
        column[: rng.integers(1, 3)] *= rng.choice([0, 0.4])
        spikes.append(rng.integers(700, 1700))
        column[spikes[-1]] += rng.uniform(10, 25)
        columns.append(column)
    learner = learner_on(columns)
    odd = [f"s{index}" for index in range(30) if flags(learner, f"s{index}")[:3].any()]
    taught = learner.taught([marked(name, 0, 500, anomalous=False) for name in odd[:3]])
    assert len(odd) > 10 and sum(flags(taught, name)[:3].any() for name in odd) < len(odd) / 4
    middles = [(f"s{index}", row, row + 1) for index, row in enumerate(spikes)]
    assert found(taught, middles) > found(learner, middles) - 0.1


def test_the_margins_that_a_person_gives_are_given_to_the_other_events():
    rng = np.random.default_rng(0)
    columns = [daily(rng) for _ in range(6)]
    for index, column in enumerate(columns):
        column[500 * index + 300] += 80
    learner = learner_on(columns)
    assert runs(flags(learner, "s5")).tolist() == [[2800, 2801]]
    taught = learner.taught([marked(f"s{i}", 500 * i + 298, 500 * i + 302) for i in range(3)])
    assert runs(flags(taught, "s5")).tolist() == [[2798, 2802]]


def test_one_wide_drag_does_not_widen_the_other_events_of_its_length():
    rng = np.random.default_rng(0)
    columns = [daily(rng) for _ in range(6)]
    columns[0][1000:1400] += 80
    for index in range(1, 6):
        columns[index][500 * index :][:6] += 80
    taught = learner_on(columns).taught([marked("s0", 1000, 1409), marked("s1", 500, 515)])
    assert runs(flags(taught, "s5")).tolist() == [[2500, 2506]]


def test_training_uses_one_blas_thread_and_gives_the_others_back(demo, monkeypatch):
    def threads():
        return {pool["num_threads"] for pool in threadpool_info() if pool["user_api"] == "blas"}

    seen, solve = set(), ridge.cho_solve
    monkeypatch.setattr(
        ridge, "cho_solve", lambda *a, **k: seen.update(threads()) or solve(*a, **k)
    )
    with threadpool_limits(2, "blas"):
        after(demo[1], demo[0], 1)
        assert (seen, threads()) == ({1}, {2})


def test_answers_teach_which_of_several_variables_matters():
    rng, frames = np.random.default_rng(0), []
    for index in range(8):
        frame = rng.normal(size=(1500, 3))
        frame[300 + 40 * index :][:120, 0] += 4  # a change of load
        frame[900 + 30 * index :][:120, 2] -= 4  # the fault
        frames.append(frame)
    loads, faults = (
        [(f"s{i}", a + b * i, a + b * i + 120) for i in range(8)] for a, b in ((300, 40), (900, 30))
    )
    given = [Answer(name, 0, 1500, "anomalous", ((a, b),)) for name, a, b in faults[:3]]
    taught = learner_on(frames).taught(given)
    assert found(taught, faults[3:]) == 1 and found(taught, loads[3:]) == 0
    assert taught.detect("s7").flags[1150].tolist() == [False, False, True]


def test_a_fault_that_shows_only_between_two_variables_is_found():
    rng = np.random.default_rng(0)
    load = rng.normal(size=3000)
    pair = np.column_stack([load, 2 * load + rng.normal(0, 0.15, 3000)])
    pair[1200:1400, 1] = 2 * rng.normal(size=200)
    assert found(learner_on([pair[:, 1]]), [("s0", 1200, 1400)]) == 0
    assert found(learner_on([pair]), [("s0", 1200, 1400)]) == 1
