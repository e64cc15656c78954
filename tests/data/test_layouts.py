import io
import json

import pandas as pd
import pytest

from ssal_core.data.read import read_data
from ssal_core.errors import SsalError

PARTS = (
    '"timestamps","value","anomaly","changepoint","trend","noise","seasonality1"\n'
    "1416722400,1.5,0,1,0.1,0.2,0.3\n1416726000,9.5,1,0,0.1,8.2,0.3\n"
)


def test_yahoo_gives_only_the_value_and_skips_its_summaries(read):
    data = read({"A3/A3-TS1.csv": PARTS, "A3/A3_all.csv": "t,a\n1,2\n", "README.txt": "1 2\n3 4"})
    (series,) = data.series
    assert (series.name, series.variables) == ("A3/A3-TS1", ("value",))
    assert series.truth.codes.tolist() == [0, 1]
    assert [each.file for each in data.skipped] == ["A3/A3_all.csv", "README.txt"]


def test_changepoints_can_be_a_type(one):
    truth = one(PARTS, changepoints=True).truth
    assert [truth.types[code - 1] for code in truth.codes] == ["changepoint", "anomaly"]


@pytest.mark.parametrize(("inside", "name"), [("", "data/c/x"), ("data/c/x.csv", "x")])
def test_nab_windows_include_both_ends(tmp_path, inside, name):
    (tmp_path / "data/c").mkdir(parents=True)
    (tmp_path / "labels").mkdir()
    rows = "".join(f"2014-04-10 0{hour}:00:00,{hour}\n" for hour in (1, 2, 2, 3))
    (tmp_path / "data/c/x.csv").write_text("timestamp,value\n" + rows)
    windows = {"c/x.csv": [[f"2014-04-10 0{h}:00:00.000000" for h in (1, 2)]], "d/x.csv": []}
    (tmp_path / "labels/combined_windows.json").write_text(json.dumps(windows))
    (series,) = read_data(tmp_path / inside).series
    assert (series.name, series.truth.codes.tolist()) == (name, [1, 1, 1, 0])


def test_a_flagged_table(read):
    (loaded,) = read(
        "Time,Temperature,Humidity,Anomaly Label,Temperature Anomaly,Humidity Anomaly\n"
        "2,9,5,spike,True,False\n1,1,6,None,False,True\n"
    ).loaded
    assert loaded.series.variables == ("Temperature", "Humidity")
    assert (loaded.series.truth.types, loaded.series.truth.codes.tolist()) == (("spike",), [0, 1])
    assert loaded.flags.tolist() == [[False, True], [True, False]]


def test_one_flag_column_and_its_score(read):
    (loaded,) = read("value,predicted,score\n1,0,0.25\n9,1,0.75\n").loaded
    assert (loaded.series.variables, loaded.series.truth) == (("value",), None)
    assert (loaded.flags.tolist(), loaded.score.tolist()) == ([False, True], [0.25, 0.75])


@pytest.mark.parametrize("name", ["anomaly", "score", "noise", "target", "temperature anomaly"])
def test_a_measurement_is_a_variable_whatever_its_name(one, name):
    assert one(f"temperature,{name}\n1,0.37\n2,-0.2\n").variables == ("temperature", name)


@pytest.mark.parametrize("column", ["series", "host", "where"])
def test_a_long_table_is_split(read, column):
    data = read(f"{column},time,value,label\na,1,1,\nb,1,2,dip\na,2,3,spike\nb,2,4,\n")
    found = [(s.name, s.values.ravel().tolist(), s.truth.types) for s in data.series]
    assert found == [("a/a", [1, 3], ("spike",)), ("a/b", [2, 4], ("dip",))]


def test_a_long_table_can_have_two_keys(read):
    rows = [f"{t},10.0.0.{n},{metric},{t}" for t in (1, 2) for n in (1, 2) for metric in "xy"]
    data = read("\n".join(["time,address,metric,value", *rows]))
    assert [s.name for s in data.series] == [f"a/10.0.0.{n}/{m}" for n in (1, 2) for m in "xy"]


def test_options_overrule_detection(read):
    text = "when,value,other,label,bad\n2,1,5,1,0\n1,2,6,0,1\n"
    (loaded,) = read(text, time="When", variables=("other",), label="bad").loaded
    assert loaded.series.values.ravel().tolist() == [6, 5]
    assert loaded.series.truth.codes.tolist() == [1, 0]
    (series,) = read(text, label="").series
    assert series.truth is None
    assert "label" not in series.variables
    with pytest.raises(SsalError, match=r"no column 'x' \(--label\)"):
        read(text, label="x")


FRAME = pd.DataFrame(
    {
        "at": pd.date_range("2024-01-01", periods=3),
        "v": [1.5, None, 3],
        "label": [False, True, False],
    }
)


def workbook():
    out = io.BytesIO()
    with pd.ExcelWriter(out) as writer:
        pd.DataFrame({"About": ["Readings"]}).to_excel(writer, sheet_name="Notes", index=False)
        FRAME.to_excel(writer, index=False, startrow=2, startcol=1)
    return out.getvalue()


@pytest.mark.parametrize(
    "files", [{"a.xlsx": workbook()}, {"a.parquet": FRAME.set_index("at").to_parquet()}]
)
def test_formats_with_types(one, files):
    series = one(files)
    assert (series.name, series.truth.codes.tolist()) == ("a", [0, 1, 0])
    assert pd.Series(series.values.ravel()).equals(FRAME["v"])
    assert (series.times == FRAME["at"]).all()


def test_label_studio_tasks(read):
    def marked(start, end, **more):
        value = {"start": start, "end": end, "instant": False, "timeserieslabels": ["Run"]}
        return {"result": [{"type": "timeserieslabels", "value": value}], **more}

    data = {"ts": {"time": [10, 20, 30], "speed": [1, 5, None]}}
    annotations = [marked(15, 30), marked(10, 10, was_cancelled=True)]
    tasks = [
        {"id": 7, "data": data, "annotations": annotations, "predictions": [marked(10, 20)]},
        {"id": 8, "data": data},
    ]
    first, second = read({"a.json": json.dumps(tasks)}).loaded
    assert (first.series.name, first.series.truth.types) == ("a/7", ("Run",))
    assert first.series.truth.codes.tolist() == [0, 1, 1]
    assert first.flags.tolist() == [True, True, False]
    assert second.series.truth is None
