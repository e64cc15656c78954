import numpy as np
import pandas as pd
import pytest

from ssal_core import evaluate

VARIABLES = ["temperature", "humidity"]


def frame(labels=(), rows=2880, variables=VARIABLES):
    index = pd.date_range("2025-01-01", periods=rows, freq="15min")
    column = np.full(rows, None)
    for row, kind in dict(labels).items():
        column[row] = kind
    return pd.DataFrame(0.0, index, variables).assign(anomaly_label=column)


def above_zero(values):
    return values > 0


def any_above_zero(values):
    return (values > 0).any(axis=1)


def first_example(second_false_row):
    series = frame({0: "spike_uv", 1: "spike_uv", 10: "step_uv", 11: "step_uv", 12: "step_uv"})
    series.iloc[[0, 1, 100], 0] = 1
    series.iloc[[10, second_false_row], 1] = 1
    return [series]


@pytest.mark.parametrize(
    ("granularity", "row", "expected"),
    [
        ("variable", 200, [2 / 5760, 1 / 5760, 2 / 5760]),
        ("data_point", 200, [2 / 2880, 1 / 2880, 2 / 2880]),
        ("data_point", 100, [2 / 2880, 1 / 2880, 1 / 2880]),
    ],
)
def test_the_methods_first_example(granularity, row, expected):
    result = evaluate(first_example(row), {"m": above_zero}, granularity)
    assert result == {
        "m": dict(zip(["spike_uv", "step_uv", "false_positives"], expected, strict=True))
    }


def test_the_methods_second_example():
    kinds = [None, None, None, "spike_uv", "step_uv", "pattern_uv", "clouds"]
    dataset = [frame({5: kind}) for kind in kinds]
    for flagged in (0, 3, 6):
        dataset[flagged].iloc[50, 0] = 1
    assert evaluate(dataset, {"m": any_above_zero}, "series")["m"] == {
        "spike_uv": 1 / 7,
        "clouds": 1 / 7,
        "false_positives": 1 / 7,
        "step_uv": 0.0,
        "pattern_uv": 0.0,
    }


@pytest.mark.parametrize("seed", range(8))
@pytest.mark.parametrize("granularity", ["variable", "data_point", "series"])
def test_it_agrees_with_counting_row_by_row(seed, granularity):
    rng = np.random.default_rng(seed)
    dataset = []
    for _ in range(5):
        rows, names = rng.integers(1, 30), list("abc")[: rng.integers(1, 4)]
        kinds = [None, np.nan, "", *rng.choice(list("xyz"), 1 if granularity == "series" else 2)]
        series = frame({row: kinds[rng.integers(len(kinds))] for row in range(rows)}, rows, names)
        series[names] = rng.random((rows, len(names))) - 0.9
        dataset.append(series)
    expected = {"false_positives": 0.0}
    for series in dataset:
        flags = series.drop(columns="anomaly_label").to_numpy() > 0
        kinds = [k if isinstance(k, str) and k else None for k in series["anomaly_label"]]
        expected = dict.fromkeys(filter(None, kinds), 0.0) | expected
        if granularity == "series":
            expected[next(filter(None, kinds), "false_positives")] += flags.any() / len(dataset)
            continue
        for kind, row in zip(kinds, flags, strict=True):
            share = row.sum() / flags.size if granularity == "variable" else row.any() / len(flags)
            expected[kind or "false_positives"] += share
    assert evaluate(dataset, {"m": above_zero}, granularity)["m"] == pytest.approx(expected)


def test_a_model_sees_no_labels_and_cannot_change_the_input():
    dataset = first_example(200)
    before, seen = dataset[0].copy(), []

    def meddler(values):
        seen.append(list(values.columns))
        values.iloc[:] = 9
        values.index.name = "changed"
        return values > 100

    result = evaluate(dataset, {"meddler": meddler, "after": above_zero})
    assert seen == [VARIABLES]
    assert result["after"]["spike_uv"] == 2 / 2880
    pd.testing.assert_frame_equal(dataset[0], before)


def test_point_flags_serve_for_variables_when_there_is_only_one():
    series = frame({0: "spike"}, 10, ["value"]).assign(value=1.0)
    assert evaluate([series], {"m": any_above_zero}, "variable")["m"]["spike"] == 0.1


@pytest.mark.parametrize(
    ("model", "granularity", "cause"),
    [
        (above_zero, "window", "Unknown granularity 'window'"),
        (any_above_zero, "variable", "Model 'mine' flags whole points"),
        (above_zero, "series", "series 0 has spike_uv and step_uv"),
        (lambda v: above_zero(v)[1:], "data_point", "'mine'.*misaligned.*2879"),
        (lambda v: above_zero(v)[::-1], "data_point", "misaligned.*index"),
        (lambda v: above_zero(v)[["humidity"]], "variable", "misaligned.*columns"),
        (lambda v: v * np.nan, "data_point", "missing flags"),
        (lambda v: v + 0.3, "data_point", "other than true"),
        (lambda v: None, "data_point", "NoneType"),
    ],
)
def test_errors_name_the_cause(model, granularity, cause):
    with pytest.raises(ValueError, match=cause):
        evaluate(first_example(200), {"mine": model}, granularity)
