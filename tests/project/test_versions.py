"""Files that released versions saved."""

import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import numpy as np
import pytest

from ssal_core import Detector, Labeler
from ssal_core.data.frames import series_from
from ssal_core.data.series import Source
from ssal_core.evaluation.experiments import summarise
from ssal_core.learning.learner import Question
from ssal_core.project import audits, saved_experiments
from ssal_core.project.project import Project
from ssal_core.project.workspace import Workspace
from tests.learning.signals import daily, dated

FIXTURES = Path(__file__).parents[1] / "fixtures"


def version_1(folder, *statements, **settings):
    path = shutil.copy(FIXTURES / "version_1.ssal", folder)
    with closing(sqlite3.connect(path)) as link, link:
        patch = "UPDATE documents SET body = json_patch(body, ?) WHERE kind = 'settings'"
        link.execute(patch, [json.dumps(settings)])
        for statement in statements:
            link.execute(statement)
    return Project(path)


@pytest.mark.parametrize(
    ("settings", "learner"),
    [
        ({}, "events"),
        ({"window": 72, "seed": 4, "holdout": 0}, "events"),
        ({"strategy": "random"}, "windows"),
        ({"overlap": False}, "windows"),
        ({"feature_set": "classic", "classifier": "forest"}, "windows"),
    ],
)
def test_only_the_default_method_moves_to_the_event_learner(tmp_path, settings, learner):
    project = version_1(tmp_path, **settings)
    assert project.settings.learner == learner
    assert settings.items() <= vars(project.settings).items()
    assert len(Workspace(project).current().learner.answers) == 3


def test_an_old_plain_anomalous_stays_one_and_no_point_is_credited_to_the_person(tmp_path):
    project = version_1(
        tmp_path,
        "INSERT INTO actions VALUES (99, 'plain', 'first', '2026-01-01T00:00:00.000+00:00', NULL)",
        "INSERT INTO answers VALUES (99, 99, 's1', 36, 48, 'anomalous', '[]', '', '[]', 'person',"
        " 'question')",
    )
    assert project.log.standing()[-1].ranges == ()
    labelling = Workspace(project).current().labelling("s1")
    assert 0 < labelling.labels.anomalous[36:48].sum() < 12
    assert set(labelling.source[36:48]) == {Source.MODEL}


def test_an_old_audit_keeps_its_result_and_answers_stay_append_only(tmp_path):
    project = version_1(
        tmp_path,
        """INSERT INTO documents VALUES ('audit', '', '{"sample": [["s1", 24, 36, 0]]}')""",
        "INSERT INTO actions VALUES (99, 'drawn', 'first', '2026-01-01T00:00:00.000+00:00', NULL)",
        "INSERT INTO answers VALUES (99, 99, 's1', 24, 36, 'normal', '[]', '', '[]', 'person',"
        " 'audit')",
    )
    assert audits.earlier_window_audit(project) == {(True, "normal"): 1}
    assert audits.kept(project) == []
    with project.database.connect() as link, pytest.raises(sqlite3.IntegrityError):
        link.execute("DELETE FROM answers")


def test_a_version_1_detector_scores_as_it_did():
    values = np.sin(np.arange(300) / 4) + np.random.default_rng(0).normal(0, 0.1, 300)
    values[[100, 222]] += 3
    detector = Detector.load(FIXTURES / "detector_1.json")
    assert np.flatnonzero(detector.predict(values)).tolist() == [100, 222]
    scores = detector.decision_function(values)[[50, 100, 222]]
    np.testing.assert_allclose(scores, [0, 0.999612, 0.999362], atol=1e-5)


def nightly_dips(seed):
    """Like the series that taught detector_2.json: dips are normal, and a spike has margins."""
    rng = np.random.default_rng(seed)
    values, dips = daily(rng, 9 * 288), 288 * np.arange(9) + rng.integers(10, 60, 9)
    for start in dips:
        values[start : start + 4] -= rng.uniform(35, 45)
    values[1000] += 70
    return dated(values), dips


def test_a_version_2_detector_keeps_its_lessons_margins_types_and_past():
    detector, (values, dips) = Detector.load(FIXTURES / "detector_2.json"), nightly_dips(5)
    untaught = Labeler({"new": values}).detector().predict(values)
    labels = detector.label(series_from(values, "web/new")[0]).labels
    assert untaught[dips + 1].all() and labels.anomalous[dips + 1].mean() < 0.5
    assert np.flatnonzero(labels.anomalous[990:1010]).tolist() == [9, 10, 11]
    assert labels.types[labels.codes[1000] - 1] == "spike"
    next_day = values[:288].shift(9, freq="D")
    assert not np.isnan(detector.decision_function(next_day, "web/s0")).any()


def test_a_detector_outlives_a_change_of_the_traits(tmp_path):
    values, dips = nightly_dips(5)
    labeler = Labeler({"s": values})
    labeler.answer(Question("s", 0, 900, [], ""), [])
    saved = json.loads(labeler.detector().to_json())
    for group in ("example", "pseudo"):
        saved["rows"][f"{group}_since_dropped"] = saved["rows"].pop(f"{group}_roughness")
    (tmp_path / "detector.json").write_text(json.dumps(saved))
    flags = Detector.load(tmp_path / "detector.json").predict(values, "s")
    assert flags[1000] and not flags[dips + 1].any()


def test_an_old_experiment_keeps_its_figures_and_claims_no_others(tmp_path):
    record = dict.fromkeys(["precision", "recall", "f1", "pool_f1", "seconds"], 0.5)
    record |= dict.fromkeys(["seed", "answers", "classified", "left", "wrong_pseudo_labels"], 0)
    body = json.dumps({"runs": 1, "rounds": [record | {"variant": "old", "stop": False}]})
    project = version_1(tmp_path, f"INSERT INTO documents VALUES ('experiment', '2026', '{body}')")
    (old,) = saved_experiments.kept(project)
    (summary,) = summarise(old.rounds).to_dict("records")
    assert (old.title, old.plan, summary["mean_f1"]) == ("2026", None, 0.5)
    assert np.isnan(summary["label_point_f1"])
