import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ssal_core.features.extract import build_pool
from ssal_core.features.spec import FeatureSpec
from ssal_core.features.trimming import start_up_length

STEADY = 50 + np.sin(np.arange(200.0))


def starting(*first, rest=STEADY):
    return np.concatenate([first, rest[len(first) :]])


@pytest.mark.parametrize(
    ("values", "dropped"),
    [
        (STEADY, 0),
        (starting(90, 10), 2),
        (starting(50, 90), 0),
        (starting(0, rest=STEADY - 48.9), 1),  # within 3 SD, but the rest is all positive
        (starting(0, rest=STEADY - 50), 0),
        (starting(0, 30, rest=STEADY - 48.9), 2),
        (np.full(200, 0.1), 0),
        (np.arange(1.0, 200), 0),
        (starting(90)[:10], 0),
    ],
)
def test_start_up_outliers(values, dropped):
    assert start_up_length(values) == dropped


@settings(max_examples=50, deadline=None, derandomize=True)
@given(st.floats(0.01, 3))
def test_no_rise_or_decay_eats_the_series(rate):
    assert start_up_length(rate ** np.arange(100.0)) <= 5


@pytest.mark.parametrize("window", [4, 24, 200])
def test_trimming_hides_the_outliers_from_features_and_moves_no_window(window):
    def pool(values, trim):
        return build_pool([values[:, None]], FeatureSpec(window, feature_set="pool", trim=trim))

    trimmed, whole = pool(starting(900, 700), True), pool(starting(900, 700), False)
    np.testing.assert_array_equal(trimmed.features, pool(starting(-5, 80), True).features)
    assert not np.array_equal(trimmed.features, whole.features)
    np.testing.assert_array_equal(trimmed.windows.starts, whole.windows.starts)
    np.testing.assert_array_equal(trimmed.point_scores, whole.point_scores)
