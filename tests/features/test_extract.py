from dataclasses import replace

import numpy as np
import pytest

from ssal_core.data.series import Series
from ssal_core.errors import Cancelled, SsalError
from ssal_core.features import residual
from ssal_core.features.extract import FEATURE_SETS, build_pool, feature_names, feature_table
from ssal_core.features.spec import FeatureSpec

NOISE = np.random.default_rng(0).normal(size=(120, 3))
NOISE[[15, 60, 105], [0, 1, 2]] = 30  # each variable is the most suspicious somewhere


@pytest.fixture(params=FEATURE_SETS)
def spec(request, monkeypatch, tmp_path_factory):
    monkeypatch.setenv("SSAL_CACHE", str(tmp_path_factory.getbasetemp() / "cache"))
    return FeatureSpec(feature_set=request.param)


def dataset(*values):
    return [
        Series(f"s{i}", tuple("abc")[: each.shape[1]], each, np.arange(len(each)))
        for i, each in enumerate(values)
    ]


@pytest.mark.parametrize("window", [4, 5, 24])
def test_awkward_series_give_finite_features(spec, window):
    gaps = np.where(NOISE[:40, :1] > 1, np.nan, NOISE[:40, :1])
    values = [NOISE[:1], NOISE[:3, :1], np.ones((30, 1)), gaps, np.full((9, 1), np.nan)]
    spec = replace(spec, window=window, trim=True)
    pool = build_pool(values, spec)
    assert pool.features.shape == (len(pool.windows), len(feature_names(spec)))
    assert np.isfinite(pool.features).all()
    assert not pool.point_scores[3][np.isnan(gaps)].any()


def test_the_most_suspicious_variable_describes_a_window(spec):
    together = build_pool([NOISE], spec)
    apart = [build_pool([NOISE[:, [variable]]], spec) for variable in range(3)]
    winners = np.argmax([pool.suspicion for pool in apart], axis=0)
    assert len(set(winners)) > 1
    for window, winner in enumerate(winners):
        np.testing.assert_array_equal(together.features[window], apart[winner].features[window])
        assert together.suspicion[window] == apart[winner].suspicion[window]


def test_the_table_holds_what_the_pool_holds(spec):
    values = [NOISE[:50, :1], NOISE[:30], NOISE[:24, 1:2]]
    table, pool = feature_table(dataset(*values), spec), build_pool(values, spec)
    assert tuple(table) == ("series", "start", *pool.names)
    assert table["series"].tolist() == ["s0"] * 4 + ["s1"] * 2 + ["s2"]
    assert table["start"].tolist() == [0, 12, 24, 26, 0, 6, 0]
    np.testing.assert_array_equal(table.iloc[:, 2:].to_numpy(np.float32), pool.features)


def test_chosen_columns_come_in_the_order_asked(spec):
    names = feature_names(spec)
    part = build_pool([NOISE], replace(spec, columns=(names[-1], names[1])))
    assert part.names == (names[-1], names[1])
    np.testing.assert_array_equal(part.features, build_pool([NOISE], spec).features[:, [-1, 1]])


def test_progress_rises_to_its_total_and_can_cancel(spec):
    def cancel(done, total):
        raise Cancelled

    calls = []
    build_pool([NOISE, NOISE[:24, :1]], spec, lambda *call: calls.append(call))
    assert calls == [(9, 28), (18, 28), (27, 28), (28, 28)]
    with pytest.raises(Cancelled):
        build_pool([NOISE], spec, cancel)


@pytest.mark.parametrize(
    "wrong", [{"columns": ("odd",)}, {"feature_set": "odd"}, {"signal": "odd"}]
)
def test_an_unknown_name_is_refused(wrong):
    with pytest.raises(SsalError, match="'odd'"):
        build_pool([NOISE], FeatureSpec(**wrong))


def test_a_table_of_one_variable_needs_no_residual_analysis(monkeypatch):
    monkeypatch.delattr(residual, "analyse")
    assert len(feature_table(dataset(NOISE[:, :1]), FeatureSpec(feature_set="pool"))) == 9
