from dataclasses import replace

import numpy as np
import pytest

from ssal_core.learning.verdicts import UNKNOWN
from ssal_core.learning.windows.classifiers import CLASSIFIERS
from ssal_core.learning.windows.self_training import PERMANENT, SELF_TRAINING, plain
from tests.learning.rounds import answer, loop_of, two_clouds

FEATURES, TRUTH = two_clouds()
each_mode = pytest.mark.parametrize("mode", PERMANENT)


def run(mode, questions=8, **changes):
    """The loop after some questions, and its round before any and after each."""
    loop = loop_of(FEATURES, self_training=mode, **changes)
    rounds = [loop.state]
    while len(rounds) <= questions and (picks := loop.propose()):
        loop.answer(answer(picks[0].window, TRUTH[picks[0].window]))
        rounds.append(loop.state)
    return loop, rounds


def first_round(mode, **changes):
    answers = [replace(answer(window, TRUTH[window]), batch="start") for window in range(16)]
    return loop_of(FEATURES, answers, self_training=mode, **changes).state


@pytest.mark.parametrize("limit", [1, 0.9, 0.8])
def test_non_recursive_labels_exactly_what_reaches_the_limit(limit):
    state = first_round("non-recursive", limit=limit)
    answered, pool = state.training.answered, state.training.pool
    belief = plain.fit(state.training, answered).probability(pool.features, pool.suspicion)
    normal, anomalous = np.array([1 - belief, belief], float).round(4) >= limit
    expected = np.select([answered != UNKNOWN, anomalous, normal], [UNKNOWN, 1, 0], UNKNOWN)
    np.testing.assert_array_equal(state.pseudo, expected)


def test_recursive_goes_on_until_nothing_changes():
    state = first_round("recursive")
    assert 0 < state.unlabelled.sum() < first_round("non-recursive").unlabelled.sum()
    again = SELF_TRAINING["recursive"](state.training, state)
    np.testing.assert_array_equal(again.pseudo, state.pseudo)


@each_mode
@pytest.mark.parametrize("classifier", CLASSIFIERS)
def test_a_pseudo_label_stays_for_good(mode, classifier):
    _, rounds = run(mode, 5, classifier=classifier, limit=0.7)
    assert (rounds[-1].pseudo != UNKNOWN).any()
    for earlier in rounds:
        given = earlier.pseudo != UNKNOWN
        np.testing.assert_array_equal(rounds[-1].pseudo[given], earlier.pseudo[given])
        assert not rounds[-1].unlabelled[given].any()


@each_mode
@pytest.mark.parametrize(("windows", "start_count"), [([1, 2, 3], 2), ([0, 4], 0), ([0, 1], 6)])
def test_nothing_is_labelled_before_both_classes_and_the_starting_set(mode, windows, start_count):
    answers = [answer(window, TRUTH[window]) for window in windows]
    loop = loop_of(FEATURES, answers, self_training=mode, limit=0.6, start_count=start_count)
    assert (loop.state.pseudo == UNKNOWN).all()


@each_mode
def test_held_out_windows_get_a_probability_and_no_label(mode):
    training = replace(first_round(mode).training, trainable=np.arange(200) < 100)
    state = SELF_TRAINING[mode](training, None)
    assert (state.pseudo[100:] == UNKNOWN).all()
    assert np.mean(state.flags[100:] == TRUTH[100:]) > 0.8


def overrule(loop):
    """Answer against the earliest pseudo-label, and return its window."""
    window = int(np.flatnonzero(loop.state.pseudo != UNKNOWN)[0])
    loop.answer(answer(window, not loop.state.pseudo[window]))
    return window


@each_mode
def test_an_answer_beats_a_pseudo_label(mode):
    loop, rounds = run(mode)
    window = overrule(loop)
    assert loop.state.pseudo[window] == UNKNOWN
    assert loop.state.flags[window] != rounds[-1].flags[window]


@each_mode
def test_undo_and_a_fresh_loop_arrive_at_the_same_round(mode):
    loop, rounds = run(mode, 10)
    answers = loop.answers
    assert len({each.pseudo.tobytes() for each in rounds}) > 2
    for count in (len(answers) - 1, 4, 6, 1, 0, len(answers)):
        loop.learn(answers[:count])
        fresh = loop_of(FEATURES, answers[:count], self_training=mode)
        for state in (loop.state, fresh.state):
            np.testing.assert_array_equal(state.pseudo, rounds[count].pseudo)
            np.testing.assert_array_equal(state.probability, rounds[count].probability)


@each_mode
def test_undoing_a_correction_brings_the_pseudo_label_back(mode):
    loop, rounds = run(mode, 12)
    answers = loop.answers
    for window in np.flatnonzero(rounds[-3].pseudo != UNKNOWN)[::40]:
        loop.answer(answer(window, not loop.state.pseudo[window]))
        loop.learn(answers)
        np.testing.assert_array_equal(loop.state.pseudo, rounds[-1].pseudo)
        np.testing.assert_array_equal(loop.state.probability, rounds[-1].probability)
        assert loop.steps == loop_of(FEATURES, answers, self_training=mode).steps
