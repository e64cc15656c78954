import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ssal_core.features.extract import build_pool
from ssal_core.features.spec import FeatureSpec
from ssal_core.learning.points import LIKELY, SHARE, flag_points


@settings(max_examples=100, deadline=None, derandomize=True)
@given(st.lists(st.tuples(st.integers(0, 40), st.integers(1, 20)), max_size=6), st.integers(0, 99))
def test_flags_match_a_loop_over_points(spans, seed):
    scores = np.random.default_rng(seed).random((60, 2)) ** 4
    starts, lengths = np.array(spans, int).reshape(-1, 2).T
    expected = np.zeros(scores.shape, bool)
    for start, length in spans:
        for point, variable in np.ndindex(length, 2):
            score = scores[start + point, variable]
            if score >= LIKELY or score >= SHARE * scores[start : start + length].max():
                expected[start + point, variable] = True
    np.testing.assert_array_equal(flag_points(scores, starts, starts + lengths), expected)


def test_a_range_where_nothing_stands_out_is_flagged_whole():
    flags = flag_points(np.zeros((9, 1)), np.array([2]), np.array([5]))
    assert np.flatnonzero(flags).tolist() == [2, 3, 4]


@pytest.mark.parametrize("length", [1, 3, 15, 80])
@pytest.mark.parametrize("variable", [0, 1])
def test_the_points_and_the_variable_of_an_event_are_found(length, variable):
    wave = 50 + 10 * np.sin(2 * np.pi * np.arange(2000) / 96)
    values = wave[:, None] + np.random.default_rng(0).normal(0, 0.5, (2000, 2))
    truth = np.zeros(values.shape, bool)
    truth[1000 : 1000 + length, variable] = True
    pool = build_pool([(values + 25 * truth) * [1, 1000]], FeatureSpec())
    windows, chosen = pool.windows, pool.windows.holding([truth.any(axis=1)])
    flags = flag_points(pool.point_scores[0], windows.starts[chosen], windows.stops[chosen])
    assert np.count_nonzero(flags != truth) <= length // 10
