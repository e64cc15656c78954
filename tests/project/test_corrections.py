from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from ssal_core.data.answers import Answer
from ssal_core.data.read import read_data
from ssal_core.data.series import UNTYPED, Source
from ssal_core.learning.settings import PRESETS
from ssal_core.learning.verdicts import ANOMALOUS, uncorrected
from ssal_core.project import review
from ssal_core.project.project import Project
from ssal_core.project.workspace import Workspace
from tests.samples import write_spiky


def correction(start, stop, verdict):
    ranges = ((start, stop),) if verdict == "anomalous" else ()
    return Answer("s0", start, stop, verdict, ranges, purpose="review")


@pytest.fixture
def unsplit(project):
    project.configure(replace(project.settings, holdout=0))
    return project


@pytest.mark.parametrize("preset", PRESETS)
def test_a_correction_replaces_the_answer_in_the_list_and_in_training(unsplit, preset):
    unsplit.configure(replace(PRESETS[preset], holdout=0))
    workspace = Workspace(unsplit)
    unsplit.log.add([Answer("s0", 24, 48, "anomalous", ((30, 200),))])
    ((listed, _),) = review.standing_verdicts(workspace.current())
    assert listed == ("s0", 30, 200)
    unsplit.log.add([correction(30, 200, "normal")])
    snapshot = workspace.current()
    assert [answer.verdict for _, answer in review.standing_verdicts(snapshot)] == ["normal"]
    assert ANOMALOUS not in snapshot.learner.survey().answered
    assert not snapshot.labelling("s0").labels.anomalous[24:200].any()


def test_what_a_correction_leaves_of_an_answer_stands():
    two = Answer("s0", 0, 500, "anomalous", ((10, 20), (300, 340)))
    assert uncorrected([two, correction(290, 320, "normal")])[0].ranges == ((10, 20), (320, 340))
    found = correction(5, 9, "anomalous")
    assert uncorrected([Answer("s0", 0, 500, "normal"), found]) == [found]
    assert len(uncorrected([two, replace(two, who="another")])) == 2


def test_a_persons_points_and_types_stay_as_given_whatever_the_settings(unsplit):
    unsplit.log.add([Answer("s0", 0, 500, "anomalous", ((40, 43),))])
    unsplit.log.add([Answer("s1", 0, 500, "anomalous", ((7, 9),), "spike")])
    for settings in (*PRESETS.values(), replace(PRESETS["windows"], window=60)):
        unsplit.configure(replace(settings, holdout=0))
        labelling = Workspace(unsplit).current().labelling("s0")
        labels, own = labelling.labels, labelling.source == Source.PERSON
        assert own.nonzero()[0].tolist() == list(range(500))
        assert np.flatnonzero(labels.anomalous & own).tolist() == [40, 41, 42]
        assert labels.types[labels.codes[40] - 1] == UNTYPED


@pytest.mark.parametrize(("preset", "hides"), [("default", False), ("windows", True)])
def test_excluded_data_hides_no_incident_beside_it(tmp_path, preset, hides):
    path = write_spiky(tmp_path / "d", count=1, seed=2) / "s0.csv"
    rows = pd.read_csv(path)
    spikes = rows.pop("is_anomaly").to_numpy(bool)
    rows.loc[10:15, "value"] = -9999
    rows.to_csv(path, index=False)
    project = Project.create(tmp_path / "p.ssal", "P", read_data(path), PRESETS[preset])
    workspace = Workspace(project)

    def found():
        return workspace.current().labelling("s0").labels.anomalous[spikes].sum()

    hidden = found()
    project.log.add([Answer("s0", 10, 16, "excluded", who="me")])
    assert found() == spikes.sum() and (hidden < found()) == hides
    assert workspace.current().series("s0").values[12, 0] == -9999
    assert np.isnan(workspace.current().detector().known.series[0].recent.values[12, 0])
    project.log.undo("me", ["question"])
    assert found() == hidden
