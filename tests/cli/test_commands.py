import io
import shutil
from pathlib import Path

import pandas as pd
import pytest
from sklearn.metrics import f1_score

from ssal_core.data.answers import Answer
from ssal_core.data.export import EXPORTS
from ssal_core.project import catalogue
from ssal_core.project.project import Project
from ssal_core.ui.server import launch
from tests.samples import write_spiky

CASES = next(Path(__file__).parents[1].rglob("expected_values.csv")).parent


def test_inspect_lists_series_and_what_was_left_out(ssal, tmp_path):
    write_spiky(tmp_path / "d" / "web", count=1)
    (tmp_path / "d" / "bad.csv").write_text("a,b\nx,y\n")
    found = ssal("inspect", tmp_path / "d", "--json")
    assert found["series"] == [
        {"name": "web/s0", "points": 600, "variables": ["value"], "anomalous_points": 4}
    ]
    assert [each["file"] for each in found["skipped"]] == ["bad.csv"]
    assert "1 series, 600 points" in ssal("inspect", tmp_path / "d")


@pytest.mark.parametrize("signal", ["values", "differences"])
def test_the_pool_matches_the_expected_files(ssal, tmp_path, signal):
    ssal(
        "features",
        CASES / "series.csv",
        "--set",
        "pool",
        "--signal",
        signal,
        "-o",
        tmp_path / "f.csv",
    )
    found, expected = pd.read_csv(tmp_path / "f.csv"), pd.read_csv(CASES / f"expected_{signal}.csv")
    pd.testing.assert_frame_equal(
        found.drop(columns="series"), expected, check_dtype=False, atol=1e-6
    )


def test_the_f1_that_simulate_reports_is_that_of_its_predictions(ssal, spiky, tmp_path):
    result = ssal(
        "simulate",
        spiky,
        "--answers",
        6,
        "--seeds",
        2,
        "--predictions",
        tmp_path / "p.csv",
        "--json",
    )
    flags = pd.read_csv(tmp_path / "p.csv")
    assert list(flags) == ["seed", "series", "start", "flag"]
    labels = {path.stem: pd.read_csv(path)["is_anomaly"] for path in spiky.iterdir()}
    for run, (_, own) in zip(result["runs"], flags.groupby("seed"), strict=True):
        truth = [labels[row.series][row.start : row.start + 24].any() for row in own.itertuples()]
        assert own["series"].nunique() == 3 and run["answers"] == 6
        assert run["f1"] == pytest.approx(f1_score(truth, own["flag"]))
    assert result["summary"][0]["mean_f1"] > 0.8


def test_simulate_runs_a_grid_into_a_workbook(ssal, spiky, tmp_path):
    modes = ["--self-training", "none", "--self-training", "recursive"]
    ssal(
        "simulate", spiky, "--preset", "classic", *modes, "--answers", 4, "-o", tmp_path / "r.xlsx"
    )
    rounds = pd.read_excel(tmp_path / "r.xlsx").groupby("variant", sort=False).last()
    assert [name.split(", ")[2] for name in rounds.index] == ["none", "recursive"]
    assert rounds["classified"].iloc[0] == 4 < rounds["classified"].iloc[1]


def test_selected_features_can_be_adopted(ssal, project):
    found = ssal(
        "select-features", project.path, "--set", "residual", "--max-size", 2, "--adopt", "--json"
    )
    assert project.settings.columns == tuple(found["chosen"]) != ()
    assert found["steps"][0]["f1"] > 0.7


@pytest.mark.parametrize("kind", [name for name in EXPORTS if name not in ("answers", "events")])
def test_each_export_reads_back_with_the_same_labels(ssal, project, tmp_path, kind):
    project.log.add([Answer("s0", 0, 24, "anomalous", ((0, 7),))])
    ssal("export", project.path, "-o", tmp_path / "rows.csv")
    expected = pd.read_csv(tmp_path / "rows.csv").groupby("series")["label"].sum()
    out = tmp_path / f"out{EXPORTS[kind].suffix}"
    ssal("export", project.path, "--format", kind, "-o", out)
    found = ssal("inspect", out, "--json")["series"]
    assert [each["anomalous_points"] for each in found] == list(expected)


def test_score_flags_as_the_project_does(ssal, project, spiky, tmp_path):
    project.log.add([Answer("s0", 0, 24, "normal"), Answer("s3", 0, 24, "anomalous", ((3, 5),))])
    ssal("export", project.path, "-o", tmp_path / "app.csv")
    ssal("export", project.path, "-o", tmp_path / "model.json")
    app = pd.read_csv(tmp_path / "app.csv")
    scored = pd.read_csv(io.StringIO(ssal("score", tmp_path / "model.json", spiky)))
    own = app["source"] == "model"
    assert (~own).sum() == 48 and app["label"][own].any()
    pd.testing.assert_frame_equal(scored[own], app[own])

    ssal("score", tmp_path / "model.json", spiky, "-o", tmp_path / "flags.csv")
    both = ssal("evaluate", project.path, "--flags", tmp_path / "flags.csv", "--json")["results"]
    assert both["model"] == both[str(tmp_path / "flags.csv")]


def test_evaluate_reads_flagged_tables(ssal, tmp_path):
    (tmp_path / "t.csv").write_text(
        "Time,Temperature,Humidity,Anomaly Label,Temperature Anomaly,Humidity Anomaly\n"
        "1,20,50,spike,1,0\n2,21,51,None,1,1\n3,22,52,,0,0\n4,23,53,step,0,0\n"
    )
    found = ssal("evaluate", tmp_path / "t.csv", "--granularity", "variable", "--json")
    assert found["results"] == {"flags": {"spike": 1 / 8, "step": 0, "false_positives": 2 / 8}}


def test_evaluate_scores_a_project_on_held_out_series(ssal, project, tmp_path):
    found = ssal(
        "evaluate", project.path, "--baseline", "random", "--report", tmp_path / "r.html", "--json"
    )
    assert {row["series"] for row in found["series"]} == project.held_out
    model, random = found["summary"]
    assert model["f1"] > 0.7 > random["f1"]
    assert f"{model['f1']:.3f}" in (tmp_path / "r.html").read_text()


def test_opening_data_again_resumes_its_project_and_adds_what_is_new(ssal, tmp_path, monkeypatch):
    opened = []
    monkeypatch.setattr(launch, "serve", lambda project, *more, **named: opened.append(project))
    data = write_spiky(tmp_path / "d", count=2)
    ssal(data)
    Project(opened[0]).log.add([Answer("s0", 0, 24, "normal")])
    ssal(data, "--preset", "classic")
    ssal(write_spiky(data, count=3))
    shutil.rmtree(data)
    ssal(data)
    assert len(set(opened)) == 1
    assert catalogue.summary(opened[0]) == ("d", 3, 1)
    assert Project(opened[0]).settings.feature_set == "classic"


def test_demo_writes_files_that_read_back(ssal, tmp_path):
    ssal("demo", tmp_path / "d", "--name", "climate")
    first = ssal("inspect", tmp_path / "d", "--json")["series"][0]
    assert (first["points"], first["variables"]) == (2880, ["temperature", "humidity"])


@pytest.mark.parametrize(
    ("args", "cause"),
    [
        ("inspect nowhere", "nowhere"),
        ("nowhere --no-browser", "nowhere"),
        ("inspect dates.csv", "--day-first"),
        ("simulate bare", "needs labels"),
        ("simulate bare --strategy best", "'best' is not one of"),
        ("simulate bare --holdout 2", "Held-out share"),
        ("select-features bare", "needs labels"),
        ("evaluate bare", "no true labels"),
        ("export bare -o out.csv", "neither a project"),
        ("export work.ssal -o work.ssal", "would replace your data"),
        ("export work.ssal -o out.zip", "--format"),
        ("features dates.csv -o dates.csv", "would replace your data"),
        ("features bare -o bare/s0.csv", "would replace your data"),
        ("score dates.csv bare", "not a detector"),
        ("--host 0.0.0.0", "needs sign-in"),
        ("--allow-host labels.test", "needs sign-in"),
    ],
)
def test_bad_input_gets_one_line_of_cause(refusal, project, tmp_path, monkeypatch, args, cause):
    monkeypatch.chdir(tmp_path)
    write_spiky(tmp_path / "bare", count=1, labels=False)
    Path("dates.csv").write_text(
        "time,value\n" + "".join(f"01/02/2024 {h}:00,{h}\n" for h in range(24))
    )
    assert cause in refusal(*args.split())


@pytest.mark.parametrize(
    ("options", "variant"),
    [
        ("", "default, boundary"),
        ("--strategy random", "default, random"),
        ("--learner events --window 48", "default, boundary"),
        ("--window 48", "windows, boundary"),
        ("--classifier knn", "windows, boundary"),
        ("--strategy utility", "windows, utility"),
    ],
)
def test_an_option_of_the_window_learner_chooses_it(ssal, spiky, options, variant):
    (run,) = ssal("simulate", spiky, "--answers", 1, *options.split(), "--json")["runs"]
    assert run["variant"].startswith(variant)


def test_the_detector_reads_files_with_the_projects_column_choices(ssal, tmp_path, monkeypatch):
    monkeypatch.setattr(launch, "serve", lambda *args, **named: None)
    data = write_spiky(tmp_path / "d", count=2, labels=False)
    for path in data.iterdir():
        table = pd.read_csv(path)
        table.assign(retries=(table.index == 77) * 900.0 + table.index % 2).to_csv(
            path, index=False
        )
    ssal(data, "--variable", "value")
    ssal("export", data, "-o", tmp_path / "app.csv")
    ssal("export", data, "-o", tmp_path / "model.json")
    scored = pd.read_csv(io.StringIO(ssal("score", tmp_path / "model.json", data)))
    assert scored["label"].tolist() == pd.read_csv(tmp_path / "app.csv")["label"].tolist()


def test_add_grows_a_project_and_asks_about_other_data(ssal, refusal, project, spiky, tmp_path):
    day = pd.read_csv(spiky / "s0.csv", parse_dates=["timestamp"])[-24:]
    day["timestamp"] += pd.Timedelta(days=1)
    day.to_csv(tmp_path / "s0.csv", index=False)
    add = ["add", tmp_path / "s0.csv", "--project", project.path]
    assert ssal(*add) == "Added 24 new rows to 1 series.\n"
    assert ssal(*add).startswith("Nothing is new")
    day.assign(value=day["value"] + 1).to_csv(tmp_path / "s0.csv", index=False)
    assert "--if-different" in refusal(*add)
    assert ssal(*add, "--if-different", "replace", "--json")["changed"] == {"s0": 24}
    assert project.series_count() == 10


@pytest.mark.parametrize(
    "command",
    ["features {} -o", "simulate {} --answers 1 -o", "evaluate {} --baseline random --report"],
)
def test_force_replaces_a_file_that_is_not_an_earlier_export(
    ssal, refusal, spiky, tmp_path, command
):
    (mine := tmp_path / "mine.csv").write_text("mine")
    args = [spiky if word == "{}" else word for word in command.split()]
    assert "--force" in refusal(*args, mine) and mine.read_text() == "mine"
    ssal(*args, mine, "--force")
    assert mine.read_text() != "mine"
