import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.spatial.distance import cdist

from ssal_core.learning.windows.strategies.nearest import nearest_other
from ssal_core.learning.windows.strategies.ranking import utilities
from tests.learning.rounds import round_of


def all_distances(features, windows, candidates):
    distances = cdist(features[windows], features[candidates])
    distances[windows[:, None] == candidates] = np.inf
    return distances


@settings(max_examples=100, deadline=None, derandomize=True)
@given(
    seed=st.integers(0, 999),
    count=st.integers(1, 500),
    distinct=st.integers(1, 2000),
    columns=st.integers(1, 30),
    share=st.sampled_from([0.01, 0.2, 1]),
)
def test_utility_matches_brute_force(seed, count, distinct, columns, share):
    rng = np.random.default_rng(seed)
    rows = rng.standard_t(3, (distinct, columns)).astype(np.float32)
    features = rows[rng.integers(distinct, size=count)]
    state = round_of(features, np.zeros(count), answered=dict.fromkeys(range(1, count, 7), 0))
    windows = np.flatnonzero(state.unlabelled)
    candidates = np.sort(rng.permutation(windows)[: int(share * count) + 1])
    expected = np.zeros(len(candidates), int)
    for distances in all_distances(features, windows, candidates):
        expected[distances.argmin()] += np.isfinite(distances.min())
    np.testing.assert_array_equal(utilities(state, candidates), expected)


def test_on_a_grid_full_of_equal_distances_none_is_nearer_than_the_one_found():
    features = 1000 + np.random.default_rng(0).integers(6, size=(1500, 4)).astype(np.float32)
    windows, candidates = np.arange(1500), np.arange(0, 1500, 2)
    distances = all_distances(features, windows, candidates)
    found = distances[windows, nearest_other(features, windows, candidates)]
    np.testing.assert_array_equal(found, distances.min(axis=1))


@pytest.mark.parametrize("scale", [1e-30, 1, 1e30])
def test_differences_too_fine_or_coarse_for_float32_still_count(scale):
    rng = np.random.default_rng(0)
    features = scale * (rng.integers(2, size=(1000, 1)) + 1e-4 * rng.normal(size=(1000, 5)))
    features, windows = features.astype(np.float32), np.arange(1000)
    expected = all_distances(features, windows, windows).argmin(axis=1)
    np.testing.assert_array_equal(nearest_other(features, windows, windows), expected)
