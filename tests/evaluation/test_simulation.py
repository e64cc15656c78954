from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import f1_score

from ssal_core import Labeler
from ssal_core.data.read import read_data
from ssal_core.data.series import runs
from ssal_core.evaluation.experiments import across_seeds, summarise, variants
from ssal_core.evaluation.simulation import Expert, Simulation
from ssal_core.learning.settings import PRESETS
from ssal_core.project.snapshot import Snapshot


def slow_scores(labels, truth):
    found = [
        own[a:b].mean() >= 0.5 for own, t in zip(labels, truth, strict=True) for a, b in runs(t)
    ]
    right = [
        t[a:b].mean() >= 0.5 for own, t in zip(labels, truth, strict=True) for a, b in runs(own)
    ]
    recall, precision = np.mean(found), np.mean(right)
    points = f1_score(np.concatenate(truth), np.concatenate(labels))
    return points, 2 * recall * precision / (recall + precision)


@pytest.mark.parametrize("preset", PRESETS)
def test_the_labels_that_a_round_scores_are_those_of_an_export(spiky, preset):
    dataset = read_data(spiky).series
    run = Simulation(dataset, PRESETS[preset])
    *_, last = run.rounds(8)
    snapshot = Snapshot(dataset, tuple(run.learner.answers), run.learner)
    labels = [own.labels.anomalous for _, own in snapshot.labellings()]
    expected = slow_scores(labels, [series.truth.anomalous for series in dataset])
    assert (last.label_point_f1, last.label_event_f1) == pytest.approx(expected)


def test_the_quick_expert_does_what_a_person_would_through_the_labeler(spiky):
    dataset = {series.name: series for series in read_data(spiky).series}
    settings = replace(PRESETS["default"], holdout=0)
    *_, last = Simulation([*dataset.values()], settings, Expert(quick=True)).rounds(work=0.25)

    labeler = Labeler({name: pd.DataFrame(s.values, s.times) for name, s in dataset.items()})
    truth, spent = [series.truth.anomalous for series in dataset.values()], 0
    allowed = round(0.25 * sum(2 + len(runs(each)) for each in truth))
    while question := labeler.ask():
        events = runs(dataset[question.series].truth.anomalous).tolist()
        events = [(a, b) for a, b in events if a < question.stop and b > question.start]
        true, proposed = (
            {i for r in own for i in range(*r)} for own in (events, question.proposed)
        )
        accepts = len(true & proposed) >= 0.8 * len(true | proposed)
        if spent + (cost := 1 if accepts else 1 + len(events)) > allowed:
            break
        labeler.answer(question, question.proposed if accepts else events)
        spent += cost
    labels = [each.to_numpy(bool) for each in labeler.labels().values()]
    assert last.actions == spent > 0
    assert (last.label_point_f1, last.label_event_f1) == pytest.approx(slow_scores(labels, truth))


def test_a_seed_with_nothing_to_find_is_left_out_of_the_mean(spiky):
    dataset = read_data(spiky).series[:2]
    dataset[1].truth.codes[:] = 0
    settings = PRESETS["default"]
    ends = [next(Simulation(dataset, settings, held_out=[name]).rounds(0)) for name in ("s0", "s1")]
    rounds = pd.DataFrame({"variant": "v", "seed": n, **vars(end)} for n, end in enumerate(ends))
    (summary,) = summarise(rounds).to_dict("records")
    assert (summary["seeds"], summary["scored_seeds"], summary["f1_unit"]) == (2, 1, "window")
    assert summary["mean_f1"] == summary["worst_f1"] == ends[0].f1 > 0


def test_by_work_each_seed_keeps_its_figure_until_its_next_answer():
    rounds = pd.DataFrame({"seed": [0, 0, 1, 1], "actions": [0, 2, 0, 5], "f1": [0.1, 0.5, 0.2, 1]})
    assert across_seeds(rounds, "f1", "actions").loc[2].tolist() == [0.5, 0.2]


def test_other_strategies_can_run_beside_a_presets_own():
    grid = variants(["classic"], ["", "random"], [""])
    assert [each.strategy for each in grid.values()] == ["uncertainty-utility-1", "random"]
