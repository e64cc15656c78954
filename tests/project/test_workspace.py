from dataclasses import asdict, replace
from unittest.mock import Mock

import numpy as np

from ssal_core.data.answers import Answer
from ssal_core.errors import SsalError
from ssal_core.features import cache
from ssal_core.features.window_size import suggest_window
from ssal_core.project import pool_cache
from ssal_core.project.jobs import Job
from ssal_core.project.project import Project
from ssal_core.project.workspace import Workspace


def test_the_model_follows_answers_from_another_process(project):
    workspace = Workspace(project)
    before = workspace.current()
    assert workspace.current() is before
    name = next(series.name for series in before.dataset if series.name not in before.held_out)
    Project(project.path).log.add([Answer(name, 0, 24, "normal")])
    assert len(workspace.current().loop.answers) == 1
    assert before.loop.answers == []


def test_reopening_reuses_the_pool_until_the_settings_change(project, monkeypatch):
    built = Workspace(project).current().loop.pool
    monkeypatch.setattr(pool_cache, "build_pool", Mock(wraps=pool_cache.build_pool))
    loaded = Workspace(project).current().loop.pool
    assert not pool_cache.build_pool.called
    np.testing.assert_equal(asdict(loaded), asdict(built))
    project.configure(replace(project.settings, window=12))
    assert len(Workspace(project).current().loop.pool.windows) > len(built.windows)
    assert len(list(cache.folder().rglob("*.npy"))) == 1


def test_slow_features_can_be_cancelled(project):
    workspace = Workspace(project)
    settings = workspace.current().loop.settings
    project.configure(replace(settings, feature_set="tsfel"))
    assert workspace.wait(0.2) is None and workspace.rebuilding
    workspace.cancel_rebuild()
    assert workspace.current().loop.settings == project.settings == settings


def test_a_failed_job_keeps_its_cause():
    def work(job):
        raise SsalError("Too few labels.")

    job = Job(work)
    job.join()
    assert (job.running, job.error) == (False, "Too few labels.")


def test_the_suggested_window_follows_the_period(project):
    daily = [series.values for series in project.series()]
    assert suggest_window(daily) == (24, 24)
    period, window = suggest_window([values.repeat(12, axis=0) for values in daily])
    assert (period, window) == (288, 72)
    assert suggest_window([daily[0] * 0]) == (0, 24)
