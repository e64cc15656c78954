from functools import partial

import numpy as np
import pytest
from sklearn.metrics import average_precision_score, precision_recall_fscore_support

from ssal_core.data.read import read_data
from ssal_core.data.series import Labels, Series
from ssal_core.evaluation import comparison, report
from ssal_core.evaluation.baselines import BASELINES, run_baseline
from ssal_core.evaluation.granularity import GRANULARITIES, SeveralTypes
from ssal_core.evaluation.headline import MODEL, Headline
from ssal_core.evaluation.metrics import average_precision
from ssal_core.evaluation.outcomes import outcomes
from ssal_core.evaluation.scope import Scope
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
    scope = Scope.of_labels([odd]).noting("<script>")
    tables = comparison.tables([scored], "data_point")
    page = report.html_report("<u>", scope, Headline.of([scored], scope.where), tables)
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


def scored(name, dataset, flags):
    return comparison.score_model(name, dataset, lambda s: ModelOutput(np.array(flags, bool)))


@pytest.mark.parametrize("seed", range(10))
def test_average_precision_is_scikit_learns_with_ties_too(seed):
    rng = np.random.default_rng(seed)
    truth, scores = rng.random(60) < 0.3, rng.integers(2 + 5 * seed, size=60)
    assert average_precision(truth, scores) == pytest.approx(average_precision_score(truth, scores))


def test_f1_is_undefined_with_nothing_to_find_and_zero_with_nothing_found():
    def summary(codes, flags):
        return comparison.tables([scored("m", [series("s", codes)], flags)], "series")["summary"]

    clean, missed = summary([0, 0], [1, 0]).iloc[0], summary([1, 0], [0, 0]).iloc[0]
    assert clean[["f1", "event_f1", "recall"]].isna().all() and clean["precision"] == 0
    assert (missed["f1"], missed["event_f1"], missed["unit"]) == (0, 0, "series")
    assert np.isnan(missed["precision"])


def test_the_headline_counts_incidents_against_the_best_baseline():
    dataset = [series("s", [0, 1, 1, 0, 0, 1, 0, 0, 0, 1])]
    results = [
        scored(MODEL, dataset, [0, 1, 0, 0, 0, 1, 0, 1, 0, 0]),
        scored("random", dataset, [1, 0, 0, 1, 0, 0, 0, 1, 0, 0]),
        scored("min/max", dataset, [1, 0, 0, 1, 0, 0, 0, 0, 0, 1]),
    ]
    assert str(Headline.of(results, "1 series")) == (
        "On 1 series, the model found 2 of 3 incidents, missed 1 and raised 1 false alarm; "
        "the best of 2 baselines, min/max, found 1 and raised 2."
    )


def test_flagging_just_the_variable_at_fault_is_drawn_as_all_of_it():
    at_fault = np.array([[True, False], [False, False]])
    result = scored("m", [series("s", [1, 0], by_variable=at_fault)], at_fault)
    assert "<b>100%</b>" in report.types_picture(comparison.tables([result], "variable")["types"])


def test_by_series_flagging_everything_is_drawn_with_its_false_positives():
    dataset = [series("ill", [1, 0]), series("well", [0, 0])]
    types = comparison.tables([scored("random", dataset, [1, 1])], "series")["types"]
    false_positives, _ = report.types_picture(types).split("</section>", 1)
    assert "of 1 normal series" in false_positives and "--share:1.0" in false_positives
    assert report.exact_values(types).index[0] == "false_positives"


def test_types_that_no_scored_series_has_are_named():
    dataset = [series("held", [1, 0]), series("other", [2, 0])]
    assert str(Scope.of_labels(dataset[:1], "held-out series", dataset)).endswith("has them: b.")


@pytest.mark.parametrize("granularity", GRANULARITIES)
@pytest.mark.parametrize("seed", range(12))
def test_a_series_chart_marks_what_its_row_counts(granularity, seed):
    rng = np.random.default_rng(seed)
    codes = rng.choice([-1, 0, 1], 12, p=[0.1, 0.9 - seed / 30, seed / 30])
    one = series("s", codes, by_variable=rng.random((12, 2)) < 0.4)
    flags = rng.random((12, 2)) < seed % 3 / 6
    row = comparison.tables([scored("m", [one], flags)], granularity)["series"].iloc[0]
    marks, total = outcomes(one, flags, granularity), np.any if granularity == "series" else np.sum
    drawn = [total(marks.get(kind, False)) for kind in ("hit", "miss", "false_alarm")]
    assert drawn == list(row[["hits", "misses", "false_alarms"]])


def test_scattered_flags_in_one_incident_do_not_make_up_for_false_alarms():
    result = scored("m", [series("s", [1] * 7 + [0] * 5)], [1, 0] * 6)
    assert result.incidents.incident_f1 == 0.5
