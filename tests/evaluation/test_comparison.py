from functools import partial

import numpy as np
import pytest
from sklearn.metrics import average_precision_score, precision_recall_fscore_support

from ssal_core.data.read import read_data
from ssal_core.data.series import Labels, Series
from ssal_core.evaluation import comparison, report
from ssal_core.evaluation.baselines import BASELINES, run_baseline
from ssal_core.evaluation.granularity import SeveralTypes
from ssal_core.evaluation.thinning import thin
from ssal_core.learning.final_labels import ModelOutput


def series(name, codes, types=("a", "b"), by_variable=None):
    variables = ("v",) if by_variable is None else ("v", "w")
    truth = Labels(np.array(codes, np.int16), types, by_variable)
    return Series(
        name, variables, np.zeros((len(codes), len(variables))), np.arange(len(codes)), truth
    )


def test_point_figures_match_scikit_learn():
    rng = np.random.default_rng(0)
    dataset = [series(f"f{i % 2}/s{i}", rng.choice(3, 200, p=[0.8, 0.1, 0.1])) for i in range(4)]
    scores = {s.name: rng.random(200) + 0.4 * s.truth.anomalous for s in dataset}
    scored = comparison.score_model(
        "m", dataset, lambda s: ModelOutput(scores[s.name] > 0.8, scores[s.name])
    )
    tables = comparison.tables([scored], "data_point")
    truth, score = (
        np.concatenate([s.truth.anomalous for s in dataset]),
        np.concatenate([*scores.values()]),
    )
    summary = tables["summary"].iloc[0]
    expected = precision_recall_fscore_support(truth, score > 0.8, average="binary")[:3]
    assert tuple(summary[["precision", "recall", "f1"]]) == pytest.approx(expected)
    assert summary["average_precision"] == pytest.approx(average_precision_score(truth, score))
    assert list(tables["folders"]["folder"]) == ["f0", "f1"]
    assert tables["folders"]["hits"].sum() == tables["series"]["hits"].sum() == summary["hits"]


def test_one_flag_in_a_long_event_finds_the_event_but_not_its_points():
    truth = series("s", [0, 1, 1, 1, 1, 0, 0, 1, 0, 0])
    flags = np.isin(np.arange(10), [2, 9])
    scored = comparison.score_model("m", [truth], lambda s: ModelOutput(flags))
    summary = comparison.tables([scored], "data_point")["summary"].iloc[0]
    assert (summary["recall"], summary["event_f1"]) == (0.2, 0.5)
    assert np.isnan(summary["average_precision"])


def test_the_wrong_variable_counts_towards_the_value_but_is_a_false_alarm():
    at_fault = np.array([[True, False], [False, False]])
    wrong = ModelOutput(np.array([[False, True], [False, False]]))
    scored = comparison.score_model(
        "m", [series("s", [1, 0], by_variable=at_fault)], lambda s: wrong
    )
    tables = comparison.tables([scored], "variable")
    assert tuple(tables["types"].iloc[0][["value", "best", "exact"]]) == (0.25, 0.5, 0.25)
    assert tuple(tables["summary"].iloc[0][["hits", "false_alarms", "misses"]]) == (0, 1, 1)


def test_merging_types_lets_a_mixed_series_be_scored_whole():
    mixed, detect = series("mixed", [1, 2, 0]), lambda s: ModelOutput(np.ones(3, bool))
    with pytest.raises(SeveralTypes, match="mixed has a and b"):
        comparison.tables([comparison.score_model("m", [mixed], detect)], "series")
    merged = comparison.score_model("m", [comparison.merge_types(mixed)], detect)
    assert list(comparison.tables([merged], "series")["types"]["value"]) == [1, 0]


@pytest.mark.parametrize("name", BASELINES)
def test_only_the_random_baseline_ranks_like_chance(name, spiky):
    scored = comparison.score_model(name, read_data(spiky).series[:4], partial(run_baseline, name))
    assert (scored.average_precision["data_point"] > 0.07) == (name != "random")  # chance: 0.007


def test_the_report_keeps_names_as_text_and_needs_nothing_outside():
    odd = series("<b>x</b>/<script>", [1, 0], ("<img src=x>",))
    scored = comparison.score_model("<i>", [odd], lambda s: ModelOutput(np.ones(2, bool)))
    page = report.html_report(
        "<u>", "Scope.", "data_point", comparison.tables([scored], "data_point")
    )
    assert "&lt;img src=x&gt;" in page
    assert not any(text in page for text in ("<script", "<img", "<u>", "<i>", "http"))


@pytest.mark.parametrize("seed", range(10))
def test_thinning_keeps_the_extremes_of_any_range(seed):
    rng = np.random.default_rng(seed)
    column = np.where(rng.random(5000) < 0.1, np.nan, rng.normal(size=5000))
    start, stop = sorted(rng.choice(5000, 2, replace=False))
    rows = thin(column, start, stop, 100)
    assert len(rows) <= 102 and (rows[0], rows[-1]) == (start, stop - 1)
    assert {start + pick(column[start:stop]) for pick in (np.nanargmin, np.nanargmax)} <= set(rows)
