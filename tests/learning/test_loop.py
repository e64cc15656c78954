from dataclasses import replace

import numpy as np
import pytest

from ssal_core.data.answers import Answer
from ssal_core.data.read import read_data
from ssal_core.data.series import Source
from ssal_core.evaluation.simulation import Simulation
from ssal_core.features.extract import build_pool
from ssal_core.features.windows import Windows, window_starts
from ssal_core.learning.expert import expert_answer
from ssal_core.learning.holdout import choose_held_out
from ssal_core.learning.settings import PRESETS, Settings
from ssal_core.learning.verdicts import ANOMALOUS, NORMAL, UNKNOWN, resolve
from ssal_core.learning.windows.loop import Loop


@pytest.fixture(scope="module")
def dataset(spiky):
    return read_data(spiky).series


def make_loop(dataset, settings=PRESETS["windows"], held_out=(), answers=()):
    pool = build_pool([series.values for series in dataset], settings.feature_spec)
    return Loop(pool, [series.name for series in dataset], settings, held_out, answers)


@pytest.mark.parametrize(
    ("points", "overlap", "starts"),
    [
        (48, True, [0, 12, 24]),
        (50, True, [0, 12, 24, 26]),
        (50, False, [0, 24, 26]),
        (5, True, [0]),
    ],
)
def test_the_last_window_ends_on_the_last_point(points, overlap, starts):
    assert window_starts(points, 24, overlap).tolist() == starts


@pytest.mark.parametrize("seed", range(20))
def test_window_lookups_agree_with_a_scan(seed):
    rng = np.random.default_rng(seed)
    windows = Windows.over([30, 101, 7], int(rng.integers(4, 25)), seed % 2 == 0)
    start, stop = sorted(rng.choice(102, 2, replace=False))
    own = [(i, windows.starts[i], windows.stops[i]) for i in np.flatnonzero(windows.series == 1)]
    ids = range(len(windows))
    assert list(ids[windows.touching(1, start, stop)]) == [
        i for i, a, b in own if a < stop and b > start
    ]
    assert list(ids[windows.inside(1, start, stop)]) == [
        i for i, a, b in own if start <= a and b <= stop
    ]
    assert list(ids[windows.around(1, start, stop)]) == [
        i for i, a, b in own if a <= start and stop <= b
    ]


@pytest.mark.parametrize("seed", range(40))
def test_resolving_answers_agrees_with_painting_point_by_point(seed):
    rng = np.random.default_rng(seed)
    answers, expected = [], np.full(40, UNKNOWN)
    for _ in range(8):
        span, exact = (tuple(sorted(rng.choice(41, 2, replace=False).tolist())) for _ in range(2))
        verdict = ["normal", "anomalous", "skip"][rng.integers(3)]
        ranges = (exact,) if verdict == "anomalous" and rng.random() < 0.5 else ()
        answers.append(Answer("s", *span, verdict, ranges, source=Source(rng.integers(1, 3))))
    for source in (Source.SIMULATED, Source.PERSON):
        for answer in (a for a in answers if a.source == source and a.verdict != "skip"):
            points = expected[answer.start : answer.stop]
            if answer.verdict == "normal" or answer.ranges:
                points[:] = NORMAL
            elif (points == NORMAL).all():
                points[:] = UNKNOWN
            for start, stop in answer.ranges:
                expected[start:stop] = ANOMALOUS
    found = np.full(40, UNKNOWN)
    for start, stop, state, _ in resolve(answers).stretches():
        found[start:stop] = state
    assert found.tolist() == expected.tolist()


def test_two_normal_windows_settle_the_one_between_unless_classic(dataset):
    answers = [Answer("s0", 0, 24, "normal"), Answer("s0", 24, 48, "normal")]
    assert make_loop(dataset, answers=answers).state.training.answered[1] == NORMAL
    assert make_loop(dataset, PRESETS["classic"], (), answers).state.training.answered[1] == UNKNOWN


def test_an_exact_range_settles_each_window_that_it_touches(dataset):
    loop = make_loop(dataset, answers=[Answer("s0", 12, 36, "anomalous", ((14, 16),))])
    assert loop.state.training.answered[:4].tolist() == [ANOMALOUS, ANOMALOUS, UNKNOWN, UNKNOWN]


@pytest.mark.parametrize("window", [8, 60])
def test_an_anomaly_still_teaches_at_another_window_size(dataset, window):
    loop = make_loop(dataset, Settings(window=window), (), [Answer("s0", 96, 120, "anomalous")])
    taught = np.flatnonzero(loop.state.training.answered == ANOMALOUS)
    assert len(taught) and all(loop.span(w)[1] < 120 and loop.span(w)[2] > 96 for w in taught)


def test_undo_and_a_restart_arrive_at_the_same_model(dataset):
    loop, history = make_loop(dataset), []
    for _ in range(6):
        history.append(loop.state.probability)
        name, start, stop = loop.span(loop.propose()[0].window)
        loop.answer(expert_answer(dataset[int(name[1:])], start, stop))
    assert not np.array_equal(history[0], loop.state.probability)
    restarted = make_loop(dataset, answers=loop.answers)
    np.testing.assert_array_equal(restarted.state.probability, loop.state.probability)
    for count in (4, 0):
        loop.learn(loop.answers[:count])
        np.testing.assert_array_equal(loop.state.probability, history[count])


def test_audits_and_held_out_series_never_teach(dataset):
    ignored = [Answer("s1", 0, 24, "anomalous"), Answer("s0", 0, 24, "anomalous", purpose="audit")]
    loop = make_loop(dataset, held_out={"s1"}, answers=ignored)
    assert (loop.state.training.answered == UNKNOWN).all()
    assert all(loop.span(pick.window)[0] != "s1" for pick in loop.propose(200))


def test_a_skipped_window_comes_back_once_when_the_pool_is_reopened(dataset):
    loop = make_loop([replace(dataset[0], values=dataset[0].values[:24])])
    loop.answer(Answer("s0", 0, 24, "skip"))
    assert loop.propose() == [] and len(loop.propose(reopen=True)) == 1
    loop.answer(Answer("s0", 0, 24, "skip"))
    assert loop.propose(reopen=True) == []


def test_classic_opens_with_the_most_and_then_the_least_suspicious_window(dataset):
    loop = make_loop(dataset, PRESETS["classic"])
    first = loop.propose()[0].window
    assert first == loop.pool.suspicion.argmax()
    loop.answer(Answer(*loop.span(first), "anomalous"))
    assert loop.propose()[0].window == loop.pool.suspicion.argmin()


@pytest.mark.parametrize("preset", PRESETS)
def test_held_out_labels_have_no_effect_on_what_is_learned(dataset, preset):
    settings = replace(PRESETS[preset], holdout=0.3)
    honest = Simulation(dataset, settings)
    flipped = [
        replace(s, truth=replace(s.truth, codes=1 - s.truth.codes))
        if s.name in honest.learner.held_out
        else s
        for s in dataset
    ]
    other = Simulation(flipped, settings)
    assert list(honest.rounds(8))[-1].f1 != list(other.rounds(8))[-1].f1
    assert len(honest.learner.answers) == 8
    np.testing.assert_equal(vars(honest.learner.survey()), vars(other.learner.survey()))


def test_each_folder_gives_its_share_and_keeps_one():
    names = [f"a/{i}" for i in range(10)] + [f"b/{i}" for i in range(20)] + ["c/alone"]
    held_out = choose_held_out(names, 0.3, 0)
    assert sorted(name[0] for name in held_out) == ["a"] * 3 + ["b"] * 6
    assert held_out != choose_held_out(names, 0.3, 1)
    assert not held_out & choose_held_out(names, 0.3, 0, spare=held_out)
