"""New rows are judged against their series' past."""

import json

import numpy as np
import pandas as pd
import pytest

from ssal_core import Detector, Labeler


@pytest.fixture
def day(spiky, tmp_path):
    """The day after the project's s0, all of it an outage."""
    times = pd.date_range("2024-03-26", periods=24, freq="h", name="timestamp")
    rows = pd.Series(np.random.default_rng(0).normal(3, 0.3, 24), times, name="value")
    rows.to_csv(tmp_path / "s0.csv")
    return rows


def test_an_all_day_outage_is_one_new_incident(ssal, project, day, tmp_path):
    ssal("export", project.path, "-o", tmp_path / "d.json")
    assert Detector.load(tmp_path / "d.json").predict(day, "s0")[1:].all()
    for step in ("file", "project", "added"):
        if step == "added":
            ssal("add", tmp_path / "s0.csv", "--project", project.path)
        model = tmp_path / "d.json" if step == "file" else project.path
        (found,) = json.loads(ssal("score", model, tmp_path / "s0.csv", "--incidents", "json"))
        assert (found["series"], found["end"]) == ("s0", "2024-03-26 23:00:00")


def test_known_rows_raise_no_new_incident(ssal, project, spiky):
    assert len(ssal("score", project.path, spiky, "--incidents", "csv").splitlines()) == 1


def test_a_day_without_a_past_is_not_judged(ssal, project, day, tmp_path):
    ssal("export", project.path, "-o", tmp_path / "d.json", "--no-history")
    with pytest.warns(UserWarning, match="Too short to judge"):
        assert np.isnan(Detector.load(tmp_path / "d.json").decision_function(day, "s0")).all()
    rows = ssal("score", tmp_path / "d.json", tmp_path / "s0.csv").splitlines()
    assert len(rows) == 25 and rows[1].endswith(",0,,model")


def test_an_array_follows_the_series_that_it_names():
    wave = 50 + 10 * np.sin(np.arange(624) * np.pi / 12) + np.random.default_rng(0).normal(size=624)
    wave[610] += 30
    detector = Labeler({"web": wave[:600]}).detector()
    assert np.flatnonzero(detector.predict(wave[600:], "web")).tolist() == [10]


def test_an_event_at_the_end_of_an_old_past_does_not_reach_later_days():
    hours = pd.date_range("2025-03-01", periods=40 * 24, freq="h")
    noise = np.random.default_rng(0).normal(size=len(hours))
    load = pd.Series(50 + 10 * np.sin(hours.hour * np.pi / 12) + noise, hours)
    spikes = [100, 230, 370, 480, 610, 719]
    load.iloc[[*spikes, 912]] += 40
    labeler = Labeler({"web": load[:720]})
    while question := labeler.ask():  # with a point to each side
        own = (at for at in spikes if question.start <= at < question.stop)
        labeler.answer(question, [(at - 1, min(at + 2, 720)) for at in own])
    detector = labeler.detector()
    assert not detector.predict(load[840:864], "web").any()
    assert detector.predict(load[912:936], "web")[0] == 1


def test_the_first_night_makes_the_project_and_the_second_adds_to_it(ssal, spiky, day, tmp_path):
    path = tmp_path / "new.ssal"
    assert len(ssal("add", spiky, "--project", path, "--json")["series"]) == 10
    assert ssal("add", tmp_path / "s0.csv", "--project", path, "--json")["rows"] == {"s0": 24}


def test_a_missing_detector_is_named(refusal, spiky):
    assert refusal("score", "gone.json", spiky) == "Error: gone.json: No such file or directory."


def test_many_series_are_scored_in_order_as_each_is_alone(ssal, project, tmp_path):
    many = tmp_path / "many"
    many.mkdir()
    rng = np.random.default_rng(0)
    waves = {f"w{n:02}": rng.normal(size=9000) + 30 * (rng.random(9000) < 5e-4) for n in range(20)}
    for name, wave in waves.items():
        pd.Series(wave.round(3), name="value").to_csv(many / f"{name}.csv", index=False)
    ssal("export", project.path, "-o", tmp_path / "d.json")
    ssal("score", tmp_path / "d.json", many, "-o", tmp_path / "out.csv")
    scored, detector = pd.read_csv(tmp_path / "out.csv"), Detector.load(tmp_path / "d.json")
    assert list(scored["series"].unique()) == list(waves)
    for name, rows in scored.groupby("series"):
        assert rows["label"].tolist() == detector.predict(rows["value"], name).tolist()
    assert scored["label"].sum() > 20


def test_without_a_project_to_add_to_none_is_made_up(refusal, spiky):
    assert "neither a project nor data that has been opened" in refusal("add", spiky)
