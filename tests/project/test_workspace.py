import time
from dataclasses import replace
from unittest.mock import Mock

import numpy as np
import pytest

from ssal_core.data.answers import Answer
from ssal_core.data.series import Source
from ssal_core.errors import SsalError
from ssal_core.features import cache
from ssal_core.learning.events.learner import EventLearner
from ssal_core.learning.expert import EXPERT, expert_answer
from ssal_core.learning.methods import LEARNERS
from ssal_core.learning.settings import PRESETS
from ssal_core.learning.windows.loop import Loop
from ssal_core.project import series_cache
from ssal_core.project.jobs import Job
from ssal_core.project.project import Project
from ssal_core.project.workspace import Workspace


def test_the_model_follows_answers_from_another_process(project):
    workspace = Workspace(project)
    before = workspace.current()
    assert workspace.current() is before
    name = next(series.name for series in before.dataset if series.name not in before.held_out)
    Project(project.path).log.add([Answer(name, 0, 24, "normal")])
    assert len(workspace.current().learner.answers) == 1
    assert before.learner.answers == []


def test_reopening_reuses_the_description_until_the_settings_change(project, monkeypatch):
    built = Workspace(project).current().learner.description
    monkeypatch.setattr(EventLearner, "describe", Mock(wraps=EventLearner.describe))
    np.testing.assert_equal(Workspace(project).current().learner.description, built)
    assert not EventLearner.describe.called
    project.configure(replace(project.settings, learner="windows"))
    assert "suspicion" in Workspace(project).current().learner.description
    assert len(list(cache.folder().rglob("*.npz"))) == project.series_count()


@pytest.mark.parametrize("learner", LEARNERS)
def test_a_damaged_cache_of_the_right_length_is_not_trusted(project, learner):
    project.configure(replace(project.settings, learner=learner))
    before = Workspace(project).current().learner.description
    path = next(cache.folder().rglob("*.npz"))
    content = path.read_bytes()
    third = len(content) // 3
    path.write_bytes(content[:third] + bytes(third) + content[2 * third :])
    np.testing.assert_equal(Workspace(project).current().learner.description, before)


def test_slow_features_can_be_cancelled(project):
    workspace = Workspace(project)
    settings = workspace.current().learner.settings
    project.configure(replace(settings, feature_set="tsfel"))
    assert workspace.wait(0.2) is None and workspace.rebuilding
    workspace.cancel_rebuild()
    assert workspace.current().learner.settings == project.settings == settings


def test_a_failed_job_keeps_its_cause():
    def work(job):
        raise SsalError("Too few labels.")

    job = Job(work)
    while job.running:
        time.sleep(0.01)
    assert (job.running, job.error) == (False, "Too few labels.")


@pytest.mark.parametrize("undone", [0, 2])
def test_a_classic_project_reopens_without_a_replay_as_the_same_model(project, monkeypatch, undone):
    project.configure(PRESETS["classic"])
    workspace = Workspace(project)
    for _ in range(8):
        snapshot = workspace.current()
        name, *rows = snapshot.learner.questions(reopen=True)[0].span
        project.log.add(
            [replace(expert_answer(snapshot.series(name), *rows), source=Source.PERSON)]
        )
    workspace.current()
    for _ in range(undone):
        project.log.undo(EXPERT, ["question"])

    rounds, train = [], Loop._train
    monkeypatch.setattr(Loop, "_train", lambda *given: (rounds.append(1), train(*given))[1])
    reopened = Workspace(project).current().learner.loop
    assert len(rounds) == 2  # before any answer, and after the last
    series_cache.forget(project.path)
    replayed = Workspace(project).current().learner.loop
    assert len(rounds) == 2 + 1 + 8 - undone and (replayed.state.pseudo >= 0).any()
    assert reopened.steps == replayed.steps
    np.testing.assert_array_equal(reopened.state.pseudo, replayed.state.pseudo)
    np.testing.assert_array_equal(reopened.state.probability, replayed.state.probability)
