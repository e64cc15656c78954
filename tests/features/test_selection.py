import json
from dataclasses import asdict

import numpy as np
import pytest
from joblib import parallel_config
from sklearn.ensemble import RandomForestClassifier
from sklearn.feature_selection import SequentialFeatureSelector
from sklearn.model_selection import cross_val_score
from sklearn.tree import DecisionTreeClassifier

from ssal_core.errors import Cancelled, SsalError
from ssal_core.features.selection import cross_validate, select_features
from ssal_core.features.selection.scoring import series_folds, shuffled_folds
from ssal_core.features.selection.screening import Screen

TREE = DecisionTreeClassifier(max_depth=4, random_state=0)
RNG = np.random.default_rng(0)
BASE = RNG.random((400, 8))
LABELS = ((BASE[:, 5] > 0.75) | (BASE[:, 2] > 0.9)).astype(int)
GROUPS = np.arange(400) // 25
FEATURES = np.column_stack([BASE[:, 5] + RNG.normal(0, 0.08, 400), BASE, np.ones(400)])
NAMES = ["blurred", "n0", "n1", "minor", "n3", "n4", "major", "n6", "n7", "constant"]


@pytest.fixture(autouse=True)
def in_this_process():
    with parallel_config(backend="sequential"):
        yield


def select(labels=LABELS, groups=GROUPS, **options):
    return select_features(FEATURES, NAMES, labels, groups, TREE, **options)


@pytest.mark.parametrize("quick", [True, False])
def test_the_features_that_matter_are_chosen_and_the_next_gains_nothing(quick):
    selection = select(quick=quick)
    assert selection.dropped == ["blurred", "constant"]
    assert selection.chosen == ["major", "minor"]
    assert [step.size for step in selection.steps] == [1, 2, 3]
    assert json.loads(json.dumps(asdict(selection))) == asdict(selection)
    score = cross_validate(FEATURES[:, [3, 6]], LABELS, GROUPS, TREE)
    assert asdict(selection.steps[1]) == {"size": 2, "added": "minor", **asdict(score)}


def test_the_full_search_on_two_cores_chooses_as_scikit_learn_does():
    forest = RandomForestClassifier(2, random_state=0)  # sensitive to the order of columns
    features, names = FEATURES[:, 2:7], NAMES[2:7]
    scored = {"scoring": "f1", "cv": shuffled_folds(LABELS, 0)}
    plain = SequentialFeatureSelector(forest, n_features_to_select=3, **scored)
    chosen = plain.fit(features, LABELS).get_support(indices=True).tolist()
    with parallel_config(backend="threading"):
        ours = select_features(features, names, LABELS, GROUPS, forest, sizes=(3, 3), quick=False)
    assert sorted(map(names.index, ours.chosen)) == chosen
    assert (
        ours.steps[-1].f1 == cross_val_score(forest, features[:, chosen], LABELS, **scored).mean()
    )


def test_tsfel_keeps_the_earlier_of_a_pair():
    assert select(tsfel=True, sizes=(1, 1)).dropped == ["major", "constant"]


@pytest.mark.parametrize(("sizes", "count"), [((1, 1), 1), ((4, 6), 4), ((20, 30), 8)])
def test_the_size_stays_in_range_as_far_as_features_last(sizes, count):
    assert len(select(sizes=sizes).chosen) == count


def test_bad_input_is_explained():
    with pytest.raises(SsalError, match=r"10 anomalous and 10 normal.*3 anomalous and 397 normal"):
        select(labels=np.arange(400) < 3)
    with pytest.raises(SsalError, match="from 5 to 2"):
        select(sizes=(5, 2))
    with pytest.raises(SsalError, match="same value"):
        select_features(FEATURES[:, -1:], NAMES[-1:], LABELS, GROUPS, TREE)


def test_one_series_has_no_score_by_series():
    selection = select(groups=np.zeros(400))
    assert selection.chosen == ["major", "minor"]
    assert {(step.f1_by_series, step.f1_by_series_sd) for step in selection.steps} == {(None, None)}


def test_progress_rises_to_its_total_and_can_cancel():
    def cancel(done, total):
        if done > 100:
            raise Cancelled

    calls = []
    select(progress=lambda *call: calls.append(call))
    assert calls == sorted(calls)
    assert calls[-1] == (1600, 1600)
    with pytest.raises(Cancelled):
        select(progress=cancel)


def test_the_shuffled_score_is_scikit_learns():
    f1 = cross_val_score(TREE, BASE[:, 4:], LABELS, scoring="f1", cv=shuffled_folds(LABELS, 3))
    score = cross_validate(BASE[:, 4:], LABELS, GROUPS, TREE, 3)
    assert (score.f1, score.f1_sd) == (f1.mean(), f1.std())


def test_series_stay_whole_and_every_fold_has_an_anomaly():
    labels = LABELS * (GROUPS % 4 == 0)
    folds = series_folds(labels, GROUPS, 0)
    assert sorted(np.concatenate([test for _, test in folds])) == list(range(400))
    for train, test in folds:
        assert labels[test].any()
        assert not set(GROUPS[train]) & set(GROUPS[test])


def test_quick_mode_keeps_every_anomaly_and_its_lookalikes_but_few_easy_rows():
    features = np.random.default_rng(0).normal(size=(12_000, 3))
    labels = (features[:, 0] > 2).astype(int)
    screen = Screen(features, labels, 0)
    fitted = screen.worth_fitting(screen.leaves([0]))
    assert fitted[features[:, 0] > 1.99].all()
    assert 0.15 < fitted[features[:, 0] < 0].mean() < 0.3
