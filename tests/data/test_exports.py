import csv
import io
import json
import re
import zipfile
from dataclasses import replace
from xml.etree import ElementTree

import numpy as np
import openpyxl
import pandas as pd
import pyarrow as pa
import pytest

from ssal_core.data.answers import Answer
from ssal_core.data.export import EXPORTS, write_export
from ssal_core.data.parsing.cells import matches
from ssal_core.data.series import Source
from ssal_core.data.spreadsheet import FORMULA, NUMBER, to_csv, to_xlsx
from ssal_core.errors import SsalError

NEWEST_FIRST = (
    "Time,Load %,label,note\n"
    "2024-02-16T12:00:00+01:00,-1.50,0,=1+1\n"
    "2024-02-16T11:00:00.001+01:00,1e-9,0,\n"
    "2024-02-16T11:00:00+01:00,3,1,ok\n"
)


@pytest.fixture
def item(read, labelled):
    sources = [Source.PERSON, Source.PERSON, Source.MODEL]
    return labelled(
        read(NEWEST_FIRST).loaded[0], [0, 1, 2], ("spike", "a very long name!"), sources
    )


def export(format, items, answers=()):
    out = io.BytesIO()
    EXPORTS[format].write(iter(items), answers, out)
    return out.getvalue()


def test_rows_keep_their_order_and_spelling(item):
    assert export("csv", [item]).decode().splitlines() == [
        "Time,Load %,original_label,note,series,label,score,source,type",
        "2024-02-16T12:00:00+01:00,-1.50,0,'=1+1,a,1,0.9,model,a very long name!",
        "2024-02-16T11:00:00.001+01:00,1e-9,0,,a,1,0.9,person,spike",
        "2024-02-16T11:00:00+01:00,3,1,ok,a,0,0.1,person,",
    ]


def test_an_export_of_an_export_is_the_same(read, item):
    first = export("csv", [item])
    (loaded,) = read({"out.csv": first}).loaded
    assert loaded.score.tolist() == item.labelling.score.tolist()
    assert export("csv", [replace(item, original=loaded.original)]) == first


@pytest.mark.parametrize("format", ["csv", "trainset", "nab", "label-studio"])
def test_detected_columns_can_be_given_back_as_options(read, item, format):
    files = {f"out{EXPORTS[format].suffix}": export(format, [item])}
    found = read(files).loaded[0].columns
    options = {key: getattr(found, key) for key in ("time", "variables", "label", "series")}
    (back,) = read(files, **options).loaded
    labels = back.series.truth if format == "trainset" else back.exported.labels
    assert (back.series.name, labels.anomalous.tolist()) == ("a", [False, True, True])


def test_a_row_without_a_time_is_exported_without_a_label(read, labelled):
    item = labelled(read("time,v\n1,5\n,6\n3,7\n").loaded[0], [0, 1])
    assert export("csv", [item]).decode().splitlines()[2:] == [",6,a,,,", "3,7,a,1,0.9,model"]


def test_parquet_has_numbers_and_times_in_their_own_zone(item):
    frame = pd.read_parquet(io.BytesIO(export("parquet", [item])))
    assert frame["Load %"].tolist() == [-1.5, 1e-9, 3]
    assert frame["Time"][0].isoformat() == "2024-02-16T12:00:00+01:00"


def test_parquet_holds_what_the_text_was_read_as(read, labelled):
    (loaded,) = read("time;a;b\n16.02.2024;1,5;1.234\n;2;2\n17.02.2024;3;3\n").loaded
    frame = pd.read_parquet(io.BytesIO(export("parquet", [labelled(loaded, [0, 1])])))
    assert frame["time"].dt.day.fillna(0).tolist() == [16, 0, 17]
    assert frame[["a", "b"]].to_numpy().tolist() == [[1.5, 1234], [2, 2], [3, 3]]


def test_events_and_answers(item):
    events = list(csv.DictReader(io.StringIO(export("events", [item]).decode())))
    assert [(e["first_point"], e["source"]) for e in events] == [("1", "person"), ("2", "model")]
    answer = Answer("a", 0, 3, "anomalous", ranges=((1, 2),), who="@ann")
    (row,) = csv.DictReader(io.StringIO(export("answers", [item], [answer]).decode()))
    assert (row["end"], row["ranges"], row["who"]) == ("2024-02-16 11:00:00", "1 to 1", "'@ann")


def test_trainset_gets_only_what_it_accepts(item):
    _, *rows = export("trainset", [item]).decode().splitlines()
    accepted = r"a,\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{3}\+01:00,-?\d+(\.\d+)?,[A-Za-z0-9_-]{0,16}"
    assert [bool(re.fullmatch(accepted, row)) for row in rows] == [True] * 3
    assert rows[0].startswith("a,2024-02-16T11:00:00.000+01:00")


def test_trainset_can_save_every_name_again(read, item):
    name = 'pump 1, "été" %20'
    saved = export("trainset", [replace(item, series=replace(item.series, name=name))])
    assert saved.isascii() and b'"' not in saved
    (back,) = read(saved).series
    assert (back.name, back.times.tolist()) == (name, item.series.times.tolist())


def test_a_name_that_trainset_saved_without_its_quotes(read):
    rows = "".join(f"hall, east,2024-02-16T1{n}:00:00.000-05:00,{n},\n" for n in range(3))
    (series,) = read("series,timestamp,value,label\n" + rows).series
    assert (series.name, str(series.times[0])[11:13]) == ("hall, east", "15")


def test_nab_gets_one_value_column_and_windows_that_end_on_one_row(read, labelled):
    rows = "".join(f"2024-02-16 1{hour}:00,{n},{-n}\n" for n, hour in enumerate("0112"))
    item = labelled(read("time,in,out\n" + rows).loaded[0], [1, 1, 0, 0])
    archive = zipfile.ZipFile(io.BytesIO(written := export("nab", [item])))
    windows = json.loads(archive.read("labels/combined_windows.json"))
    assert list(windows) == ["series/a_in.csv", "series/a_out.csv"]
    for path, (window,) in windows.items():
        frame = pd.read_csv(archive.open(f"data/{path}"), parse_dates=[0])
        assert list(frame) == ["timestamp", "value"]
        assert [(frame["timestamp"] == end).sum() for end in window] == [1, 1]
    assert read({"out.zip": written}).loaded[0].exported.labels.codes.tolist() == [1, 1, 0, 0]


def test_label_studio_gets_numbers_for_times_finer_than_it_keeps(read, labelled):
    rows = "".join(f"2024-02-16 10:00:00.000{n}00,{n}\n" for n in range(4))
    item = labelled(read("time,v\n" + rows).loaded[0], [0, 1, 0, 0])
    written = export("label-studio", [item])
    assert b"timeFormat" not in zipfile.ZipFile(io.BytesIO(written)).read("labelling.xml")
    (back,) = read({"out.zip": written}).loaded
    assert back.series.times.tolist() == item.series.times.tolist()
    assert back.exported.labels.codes.tolist() == [0, 1, 0, 0]


@pytest.mark.parametrize(("name", "path"), [("CON", "_CON"), ("aux/nul.1", "_aux/_nul.1")])
def test_no_path_names_a_windows_device(read, item, name, path):
    written = export("yahoo", [replace(item, series=replace(item.series, name=name))])
    assert zipfile.ZipFile(io.BytesIO(written)).namelist()[0] == f"{path}.csv"
    assert read({"out.zip": written}).series[0].name == name


def test_a_quantity_is_no_formula():
    cells = ["-1.2 °C", "-3 m/s²", "+5%", "-$4", "-1+A1", "-2/A2", "-A1"]
    written = to_csv(pd.DataFrame({"v": cells})).decode().splitlines()[1:]
    assert written == [*cells[:4], *(f"'{cell}" for cell in cells[4:])]


def test_a_table_too_long_for_a_sheet_is_refused():
    with pytest.raises(SsalError, match=r"1,048,575 rows.*\.csv"):
        to_xlsx({"a": pd.DataFrame({"v": range(2**20)})})


def test_nab_windows_have_microseconds(item):
    archive = zipfile.ZipFile(io.BytesIO(export("nab", [item])))
    assert json.loads(archive.read("labels/combined_windows.json")) == {
        "series/a.csv": [["2024-02-16 10:00:00.001000", "2024-02-16 11:00:00.000000"]]
    }
    assert archive.read("data/series/a.csv").startswith(b"timestamp,value\n")


def test_label_studio_keeps_people_and_the_model_apart(item, tmp_path):
    write_export("label-studio", [item], [], tmp_path / "out.json")
    (task,) = json.loads((tmp_path / "out.json").read_text())
    view = ElementTree.parse(tmp_path / "out.xml")

    def names(kind):
        return [result["value"]["timeserieslabels"][0] for result in task[kind][0]["result"]]

    assert (names("annotations"), names("predictions")) == (
        ["normal", "spike"],
        ["a very long name!"],
    )
    assert [label.get("value") for label in view.iter("Label")] == names("annotations") + names(
        "predictions"
    )
    assert ["time", *(c.get("column") for c in view.iter("Channel"))] == list(task["data"]["ts"])
    pd.to_datetime(task["data"]["ts"]["time"], format=view.find("TimeSeries").get("timeFormat"))


def test_a_folder_is_written_and_no_name_leads_out_of_it(item, tmp_path):
    outward = replace(item, series=replace(item.series, name="../b"))
    write_export("yahoo", [item, outward], [], tmp_path / "out")
    written = sorted(path.relative_to(tmp_path).as_posix() for path in tmp_path.rglob("*.csv"))
    assert written == ["out/__/b.csv", "out/a.csv"]


@pytest.mark.parametrize("format", EXPORTS)
def test_a_failed_export_leaves_the_old_file(item, tmp_path, format):
    def failing():
        yield item
        raise OSError(28, "No space left on device")

    path = tmp_path / f"out{EXPORTS[format].suffix}"
    path.write_text("old")
    with pytest.raises(SsalError, match="No space left"):
        write_export(format, failing(), [], path, force=True)
    assert (list(tmp_path.iterdir()), path.read_text()) == ([path], "old")


def test_text_stays_text_in_spreadsheets():
    frame = pd.DataFrame({"=name": ["=1+1", "{=A1}", None], "n": [-1.5, 2, None]})
    assert to_csv(frame) == b"'=name,n\n'=1+1,-1.5\n{=A1},2\n,\n"
    sheet = openpyxl.load_workbook(io.BytesIO(to_xlsx({"a/b": frame}))).active
    cells = [(cell.value, cell.data_type) for row in sheet["A2:B3"] for cell in row]
    assert cells == [("=1+1", "s"), (-1.5, "n"), ("{=A1}", "s"), (2, "n")]


def test_the_quick_csv_writer_agrees_with_a_cell_by_cell_one():
    def field(text):
        text = f"'{text}" if re.search(FORMULA, text) and not is_number(text) else text
        return '"' + text.replace('"', '""') + '"' if re.search('[",;\t\r\n]|^ ', text) else text

    def is_number(text):
        return matches(pa.chunked_array([[text]]), NUMBER)[0]

    rng = np.random.default_rng(0)
    for letters in ("-.19", "-1e", "a-+=@'1", '-1 ,;"\t', "ab "):
        cells = ["".join(rng.choice(list(letters), rng.integers(5))) for _ in range(80)]
        expected = "".join(f"{field(cell)},1\n" for cell in ["x", *cells])
        assert to_csv(pd.DataFrame({"x": cells, 1: 1})).decode() == expected
