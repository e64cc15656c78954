"""A blank label is not labelled yet, unless its column marks only the anomalies."""

import numpy as np
import pytest

from ssal_core.data.options import Ambiguous
from ssal_core.data.series import UNLABELLED
from ssal_core.evaluation import comparison
from ssal_core.evaluation.outcomes import outcomes
from ssal_core.evaluation.scope import Scope
from ssal_core.learning.final_labels import ModelOutput
from ssal_core.project.project import Project

BLANK = UNLABELLED


def table(*labels, name="label"):
    return f"time,v,{name}\n" + "".join(f"{n},{n}.5,{cell}\n" for n, cell in enumerate(labels))


def said(project):
    return [(a.start, a.stop, a.verdict, a.ranges) for a in project.log.standing()]


@pytest.mark.parametrize("name", ["label", "label_v"])
@pytest.mark.parametrize(
    "cells", [("0", "1", ""), ("false", "true", "NaN"), ("normal", "x", " "), ("1", "-1", "")]
)
def test_a_blank_beside_a_normal_is_unlabelled(one, cells, name):
    for options in ({}, {"blank_labels": "normal"}):
        assert one(table(*cells, name=name), **options).truth.codes.tolist() == [0, 1, BLANK]


def test_types_and_change_points_leave_blanks_unlabelled(one):
    text = "v,label,type,changepoint\n5,0,,0\n6,1,dip,0\n7,,,0\n8,,,1\n"
    truth = one(text, changepoints=True).truth
    assert (truth.types, truth.codes.tolist()) == (("changepoint", "dip"), [0, 2, BLANK, 1])


def test_a_series_with_only_blanks_has_no_labels(read, one):
    long = "series,time,v,label\na,1,5,0\na,2,6,1\nb,1,5,\nb,2,6,\n"
    assert [series.truth is None for series in read(long).series] == [False, True]
    assert one(table("", "")).truth is None
    assert read({"a.csv": table("", ""), "b.csv": table(0, 1)}).series[0].truth is None
    beside_marks = read({"a.csv": table("", ""), "b.csv": table("", "dip")})
    assert beside_marks.series[0].truth.codes.tolist() == [0, 0]


def test_only_the_labelled_points_become_answers(read, tmp_path):
    dataset = read(table(0, 1, 0, "", "", 0, ""))
    project = Project.create(tmp_path / "p.ssal", "P", dataset, answers_by="me")
    project.add_series(dataset, "me")
    assert said(project) == [
        (0, 3, "normal", ()),
        (5, 6, "normal", ()),
        (1, 2, "anomalous", ((1, 2),)),
    ]


def test_blanks_that_could_mean_either_become_answers_only_once_that_is_settled(read, tmp_path):
    text, event = table("", 1, ""), (1, 2, "anomalous", ((1, 2),))
    assert read(text).series[0].truth.codes.tolist() == [0, 1, 0]
    with pytest.raises(Ambiguous, match=r"a\.csv.*--blank-labels"):
        Project.create(tmp_path / "p.ssal", "P", read(text), answers_by="me")
    for meaning, normal in [("normal", (0, 3)), ("unlabelled", (1, 2))]:
        dataset = read(text, blank_labels=meaning)
        project = Project.create(tmp_path / f"{meaning}.ssal", "P", dataset, answers_by="me")
        assert said(project) == [(*normal, "normal", ()), event]


@pytest.mark.parametrize("granularity", ["variable", "data_point", "series"])
def test_unlabelled_points_change_no_table(read, tmp_path, granularity):
    def tables(cells, flags):
        path = tmp_path / f"{len(cells)}.ssal"
        dataset = Project.create(path, "P", read(table(*cells))).series()
        found = ModelOutput(np.array(flags, dtype=bool), np.array(flags, dtype=float))
        scored = comparison.score_model("m", [comparison.merge_types(dataset[0])], lambda _: found)
        tables = comparison.tables([scored], granularity).values()
        alarms = outcomes(dataset[0], found.flags, "data_point")["false_alarm"].sum()
        return [each.to_csv() for each in tables], alarms, str(Scope.of_labels(dataset))

    assert tables([0, 1, 0, 0, "", ""], [0, 1, 0, 1, 0, 1]) == tables([0, 1, 0, 0], [0, 1, 0, 1])
