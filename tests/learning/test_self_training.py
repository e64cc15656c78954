"""Each part of the event learner's self-training does its job, and healthy data stays quiet."""

import numpy as np
from scipy.special import logit

from ssal_core.learning.events.learner import EventLearner
from ssal_core.learning.settings import Settings
from tests.learning.signals import daily, dated
from tests.learning.teaching import learner_on, marked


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


def spiky(sizes):
    """A series for each size, with one spike at row 700."""
    rng = np.random.default_rng(0)
    columns = [daily(rng, 1500, 24) for _ in sizes]
    for column, size in zip(columns, sizes, strict=True):
        column[700] += size
    return learner_on(columns)


def test_the_surer_cases_of_one_kind_carry_a_doubtful_one():
    among_sure, among_calm = (gains(spiky([9, *[size] * 30]), "s0", 700) for size in (16, 0))
    assert among_sure > 0.3 and among_calm <= 0


def test_on_healthy_series_it_clears_false_alarms():
    rng = np.random.default_rng(0)
    learner = learner_on([rng.lognormal(0, 0.4, 1500) for _ in range(120)])
    with_it, plain = (
        len(each.events().chance) for each in (learner, without_self_training(learner))
    )
    assert with_it < 0.9 * plain


def test_look_alikes_do_not_outvote_an_answer():
    taught = spiky([16] * 30).taught([marked("s0", 700, 701, anomalous=False)])
    assert gains(taught, "s0", 700) <= 0
