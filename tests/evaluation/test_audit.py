import numpy as np
import pytest

from ssal_core.evaluation.audit import Drawn, weigh
from ssal_core.learning.quality import ErrorCount, Evidence, assess


@pytest.mark.parametrize("factor", [0.4, 1, 2.5])
def test_the_interval_covers_the_misses_though_the_model_is_off_by_a_factor(factor):
    rng, near_misses, covered = np.random.default_rng(0), np.full(300, 0.1), []
    expected = assess(0, np.ones(0), near_misses, 1, Evidence()).missed.value
    for _ in range(300):
        audit = Evidence(missed=ErrorCount(30, rng.poisson(30 * factor)))
        missed = assess(0, np.ones(0), near_misses, 1, audit).missed
        covered.append(missed.low <= rng.poisson(expected * factor) <= missed.high)
    assert np.mean(covered) >= 0.95
    assert missed.high < 3 * expected * factor


def test_where_all_is_checked_nothing_is_in_doubt():
    quality = assess(12, np.ones(0), np.ones(0), 0, Evidence())
    assert vars(quality.precision) == vars(quality.recall) == {"value": 1, "low": 1, "high": 1}


def test_the_stop_hint_goes_by_the_same_estimate():
    def fires(answers, audit):
        return bool(assess(80, np.full(20, 0.9), np.full(40, 0.1), 0.5, audit).stop_reason(answers))

    assert fires(10, Evidence()) and not fires(9, Evidence())
    assert not fires(10, Evidence(missed=ErrorCount(3, 20)))


def test_an_outage_counts_once_and_only_where_its_middle_is():
    first = Drawn(("s", 0, 500), [(10, 12), (100, 104), (450, 1500)], 0.5, 0.25)
    second = Drawn(("s", 2000, 2500), [], 0, 1)
    evidence = weigh([(first, [(103, 110), (300, 301)]), (second, [(2100, 2400), (2490, 4000)])])
    assert evidence == Evidence(false=ErrorCount(0.5, 1), missed=ErrorCount(1.25, 2))
