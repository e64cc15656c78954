"""Each part of the event learner's self-training does its job, and healthy data stays quiet."""

import numpy as np
from scipy.special import logit

from ssal_core.learning.events.learner import EventLearner
from ssal_core.learning.settings import Settings
from tests.learning.signals import daily, dated
from tests.learning.teaching import flags, found, learner_on, marked


def without_self_training(learner):
    return EventLearner(learner.dataset, learner.description, Settings(self_training="none"))


def gains(learner, name, rows):
    with_it, plain = (
        each.detect(name).score[rows] for each in (learner, without_self_training(learner))
    )
    return logit(with_it) - logit(plain)


def test_an_incident_spreads_to_the_same_moment_in_another_series():
    rng = np.random.default_rng(0)
    columns = [daily(rng) for _ in range(6)]
    for column, size in zip(columns, [60, 60, 60, 60, 60, 9], strict=True):
        column[2000:2003] += size
    columns[5][3000:3003] += 9
    shared, alone = gains(learner_on(map(dated, columns)), "s5", [2001, 3001])
    assert shared > alone + 0.3


def test_the_surer_cases_of_one_kind_carry_the_doubtful_ones():
    rng, columns, spikes = np.random.default_rng(0), [], []
    for index in range(40):
        columns.append(daily(rng, 1500, 24))
        spikes.append((f"s{index}", row := rng.integers(100, 1400), row + 1))
        columns[-1][row] += rng.uniform(11, 16)
    learner = learner_on(columns)
    assert found(learner, spikes) > found(without_self_training(learner), spikes) + 0.05


def test_on_healthy_series_it_clears_false_alarms_and_adds_none():
    rng = np.random.default_rng(0)
    columns = [daily(rng, 1500, 24) + 2 * rng.standard_t(3, 1500) for _ in range(40)]
    columns[0][700:740] += 90
    learner, answer = learner_on(columns), marked("s0", 700, 740)
    with_it, plain = (
        sum(flags(each.taught([answer]), f"s{index}").sum() for index in range(1, 40))
        for each in (learner, without_self_training(learner))
    )
    assert with_it < plain
