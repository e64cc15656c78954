from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ssal_core.data.series import Series
from ssal_core.features import classic
from ssal_core.features.classic import names, ranges
from ssal_core.features.extract import feature_table
from ssal_core.features.spec import FeatureSpec
from tests.features.naive_pool import naive_pool

CASES = Path(__file__).parent / "cases"
NOISE = np.random.default_rng(0).normal(size=400)


def table(values, feature_set="pool", **spec):
    series = Series("s", ("value",), np.array(values, float)[:, None], np.arange(len(values)))
    features = feature_table([series], FeatureSpec(feature_set=feature_set, **spec))
    return features.drop(columns="series")


@pytest.mark.parametrize("signal", ["differences", "values"])
def test_the_pool_matches_the_expected_file(signal):
    found = table(pd.read_csv(CASES / "series.csv")["value"], signal=signal)
    expected = pd.read_csv(CASES / f"expected_{signal}.csv")
    pd.testing.assert_frame_equal(found, expected, check_dtype=False, atol=1e-6, rtol=0)


@settings(max_examples=30, deadline=None, derandomize=True)
@given(
    seed=st.integers(0, 999),
    size=st.integers(4, 15),
    extra=st.integers(0, 110),
    overlap=st.booleans(),
    signal=st.sampled_from(["differences", "values"]),
    level=st.sampled_from([0, -50, 1e6]),
)
def test_the_pool_matches_the_obvious_version(seed, size, extra, overlap, signal, level):
    values = level + np.random.default_rng(seed).standard_t(2, size + extra)
    found = table(values, window=size, overlap=overlap, signal=signal)
    expected = pd.DataFrame(naive_pool(values, size, overlap, signal))
    np.testing.assert_allclose(found[list(expected)], expected, atol=1e-6)


def test_what_follows_a_flat_stretch_is_not_outside_its_reach_of_zero():
    values = np.concatenate([NOISE[:24], np.full(168, 0.1), NOISE[:60]])
    after = table(values, signal="values").set_index("start").loc[192]
    assert not after.filter(like="recent_sd").any()
    assert after.filter(like="history_sd").any()


@pytest.mark.parametrize("points", [1, 2, 3, 23, 24, 25, 300])
@pytest.mark.parametrize("signal", ["differences", "values"])
def test_a_constant_series_has_nothing_outside_and_no_skew(points, signal):
    found = table(np.full(points, 0.1), signal=signal, trim=True)
    assert not found.filter(regex="outside|skew").any(axis=None)
    assert (found.filter(like="in_range") == 0.5).all(axis=None)


def test_a_series_shorter_than_the_window_is_one_window_of_its_own_length():
    pd.testing.assert_frame_equal(table(NOISE[:9]), table(NOISE[:9], window=9))


def test_a_wide_window_counts_past_255():
    values = np.concatenate([NOISE, NOISE + 1000])
    found = table(values, window=400, overlap=False, signal="values")
    assert found["outside_series_mean_3_mean_sd"].tolist() == [1, 1]


def test_working_in_blocks_changes_nothing(monkeypatch):
    whole = table(NOISE)
    monkeypatch.setattr(classic, "BLOCK", 50)
    monkeypatch.setattr(ranges, "BLOCK", 300)
    pd.testing.assert_frame_equal(table(NOISE), whole)


def test_the_classic_eleven_are_columns_of_the_pool():
    pd.testing.assert_frame_equal(table(NOISE, "classic"), table(NOISE)[["start", *names.CLASSIC]])


def test_both_signals_stand_side_by_side_under_their_names():
    both = table(NOISE, signal="both").set_index("start")
    each = [
        table(NOISE, signal=signal).set_index("start").add_prefix(f"{signal}_")
        for signal in ("differences", "values")
    ]
    pd.testing.assert_frame_equal(both, pd.concat(each, axis=1))
