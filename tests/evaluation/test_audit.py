import numpy as np
import pytest

from benchmarks.audit_coverage import coverage, population
from ssal_core.evaluation.audit import Stratum, draw_sample, estimate


@pytest.mark.parametrize(("precision", "near", "calm"), [(0.9, 0.1, 0.001), (0.5, 0.5, 0.1)])
def test_the_intervals_cover_at_least_as_often_as_claimed(precision, near, calm):
    found = coverage(*population(precision, near, calm), questions=50, audits=150)
    assert found["precision"]["covered"] >= 0.93  # 95%, less the luck of 150 draws
    assert found["recall"]["covered"] >= 0.93
    assert found["precision"]["width"] < 0.5


def test_a_census_leaves_no_doubt():
    found = estimate([Stratum(10, 10, 8), Stratum(10, 10, 2), Stratum(0, 0, 0)])
    assert (
        vars(found["precision"]) == vars(found["recall"]) == {"value": 0.8, "low": 0.8, "high": 0.8}
    )


def test_recall_waits_for_an_answer_in_every_stratum():
    assert set(estimate([Stratum(50, 5, 4), Stratum(50, 2, 1), Stratum(900, 0, 0)])) == {
        "precision",
        "recall_if_calm",
    }
    assert estimate([Stratum(50, 0, 0), Stratum(50, 2, 1), Stratum(900, 1, 0)]) == {}


def test_a_small_pool_is_asked_about_once_each():
    probability = np.linspace(0, 1, 12)
    sizes, sample = draw_sample(probability > 0.5, probability, 50, np.random.default_rng(0))
    assert sizes == [6, 6, 0]
    assert sorted(window for window, _ in sample) == list(range(12))
