from dataclasses import replace

import numpy as np
import pytest

from ssal_core.data.demos import load_demo
from ssal_core.evaluation.simulation import Simulation
from ssal_core.features.extract import WindowPool
from ssal_core.features.windows import Windows
from ssal_core.learning.settings import Settings
from ssal_core.learning.verdicts import ANOMALOUS, NORMAL, UNKNOWN
from ssal_core.learning.windows.loop import Loop
from ssal_core.learning.windows.model import Model
from ssal_core.learning.windows.state import LoopState, Retraining, TrainingSet
from ssal_core.learning.windows.stopping import settled
from ssal_core.learning.windows.strategies import boundary
from tests.learning.rounds import SIZE, answer, pool_of, round_of

DEFAULT = Settings(learner="windows")


@pytest.fixture(scope="module")
def traffic():
    return load_demo("traffic").series


@pytest.fixture(scope="module")
def taught(traffic):
    simulation = Simulation(traffic, DEFAULT)
    return simulation, list(simulation.rounds(50))


def test_answers_improve_on_the_prior(taught):
    first, *_, last = taught[1]
    assert first.f1 > 0.8 and last.f1 > 0.88
    assert last.pool_f1 > first.pool_f1 + 0.02


def test_a_restart_and_a_refit_give_the_same_model(taught):
    loop = taught[0].learner.loop
    again = Loop(loop.pool, loop.names, DEFAULT, taught[0].learner.held_out, loop.answers)
    np.testing.assert_array_equal(again.state.probability, loop.state.probability)
    assert (again.propose(3), again.stop_reason()) == (loop.propose(3), loop.stop_reason())
    refitted, own = Model(loop.state.model.rows, "default", 0), loop.pool.windows.of(2)
    alone = refitted.probability(loop.pool.features[own], loop.pool.suspicion[own])
    np.testing.assert_allclose(alone, loop.state.probability[own], atol=1e-5)


def test_held_out_series_teach_nothing(taught):
    loop = taught[0].learner.loop
    trainable, pool = loop.state.training.trainable, loop.pool
    features = np.where(trainable[:, None], pool.features, 99)
    spoilt = replace(pool, features=features, suspicion=np.where(trainable, pool.suspicion, 9))
    other = Loop(spoilt, loop.names, DEFAULT, taught[0].learner.held_out, loop.answers).state
    np.testing.assert_array_equal(other.model.rows.features, loop.state.model.rows.features)
    assert (other.pseudo[~trainable] == UNKNOWN).all()


def test_every_sure_window_is_pseudo_labelled_and_only_some_are_fitted(taught):
    state = taught[0].learner.loop.state
    assert (state.pseudo[state.unlabelled & (state.probability < 0.05)] == NORMAL).all()
    assert (state.pseudo[state.unlabelled & (state.probability > 0.95)] == ANOMALOUS).all()
    assert (state.pseudo[~state.unlabelled] == UNKNOWN).all()
    assert 0 < (state.model.rows.weights < 1).sum() < (state.pseudo != UNKNOWN).sum()


def test_a_pseudo_label_is_taken_back_when_answers_contradict_it():
    loop = Loop(pool_of([[3.0]] * 20 + [[-3.0]] * 20), ["s"], DEFAULT)
    assert loop.state.pseudo[19] == ANOMALOUS
    loop.learn([answer(window, False) for window in range(5)])
    assert not loop.state.flags[19]


@pytest.mark.parametrize(
    "changes",
    [
        {"feature_set": "classic"},
        {"columns": ("share_zero",)},
        {"classifier": "knn"},
        {"window": 4},
    ],
)
def test_it_works_with_other_settings(traffic, changes):
    dataset, settings = traffic[:10], replace(DEFAULT, holdout=0, **changes)
    *_, last = Simulation(dataset, settings).rounds(15)
    assert last.answers == 15 and last.f1 > 0.5


def picks(probability, series, count):
    """The first picks, were each skipped, among `series` equally long series."""
    total = len(probability)
    windows = Windows.over([SIZE * total // series] * series, SIZE, overlap=False)
    pool = WindowPool(windows, ("f",), np.zeros((total, 1)), np.zeros(total), [])
    unknown = np.full(total, UNKNOWN, np.int8)
    training = TrainingSet(pool, DEFAULT, np.ones(total, bool), unknown)
    state, chosen = LoopState(training, None, probability, unknown), []
    for seed in range(count):
        offered = np.setdiff1d(np.arange(total), chosen)
        chosen.append(boundary.pick(state, offered, np.random.default_rng(seed)).window)
    return np.array(chosen)


def test_the_doubtful_window_is_asked_about_first():
    probability = np.tile([0.01, 0.99], boundary.SHORTLIST)
    probability[1234] = 0.45
    assert picks(probability, 1, 1).tolist() == [1234]


def test_questions_spread_over_series():
    assert len(set(picks(np.repeat([0.5, 0.55, 0.55, 0.55], 500), 4, 6) // 500)) == 4


def test_one_event_is_not_asked_about_twice_while_others_wait():
    probability = np.full(300, 0.001)
    probability[10:15], probability[[110, 210]] = 0.5, 0.52
    assert sorted(picks(probability, 1, 3) // 100) == [0, 1, 2]


@pytest.mark.parametrize(
    ("flagged", "doubtful", "answers", "fires"),
    [
        (100, 0, 29, False),
        (100, 5, 30, True),
        (100, 12, 150, False),
        (100, 12, 300, True),
        (0, 0, 30, True),
        (0, 1, 30, False),
    ],
)
def test_the_stop_hint_waits_until_little_doubt_is_left(flagged, doubtful, answers, fires):
    probability = [0.99] * flagged + [0.3] * doubtful + [0.01] * 50
    state = round_of(probability, probability)
    assert bool(settled.check(state, [Retraining(0, 0), Retraining(answers, 0)])) == fires
