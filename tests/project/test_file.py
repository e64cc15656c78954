import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing, contextmanager
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from ssal_core.data.answers import Answer
from ssal_core.data.read import read_data
from ssal_core.data.series import Source
from ssal_core.errors import SsalError
from ssal_core.learning.settings import PRESETS
from ssal_core.project import catalogue, outputs, schema
from ssal_core.project.additions import Added
from ssal_core.project.database import Database
from ssal_core.project.project import Project
from ssal_core.project.workspace import Workspace
from tests.samples import write_spiky

VERSION_1 = Path(__file__).parents[1] / "fixtures" / "version_1.ssal"


def said(start, who="a", **more):
    return [Answer("s0", start, start + 24, "normal", who=who, **more)]


def starts(project):
    return [answer.start for answer in Project(project.path).log.standing()]


def test_a_project_outlives_its_source_files(tmp_path):
    dataset = read_data(write_spiky(tmp_path / "data", count=2))
    Project.create(tmp_path / "p.ssal", "P", dataset)
    shutil.rmtree(tmp_path / "data")
    reopened = Project(tmp_path / "p.ssal")
    for before, after in zip(dataset.loaded, reopened.series(), strict=True):
        np.testing.assert_array_equal(before.series.values, after.values)
        np.testing.assert_array_equal(before.series.truth.codes, after.truth.codes)
        assert reopened.original(after.name) == before.original


def test_a_saved_version_1_project_opens_whole(tmp_path):
    project = Project(shutil.copy(VERSION_1, tmp_path))
    assert (project.title, project.settings.window, project.held_out) == ("Version 1", 12, {"s2"})
    assert [
        (a.series, a.start, a.verdict, a.ranges, a.type, a.who, a.source)
        for a in project.log.standing()
    ] == [
        ("s0", 0, "normal", (), "", "first", Source.PERSON),
        ("s0", 24, "anomalous", ((25, 28),), "spike", "second", Source.PERSON),
        ("s1", 6, "normal", (), "", "simulated expert", Source.SIMULATED),
    ]
    first, *others = outputs.labelled(project, Workspace(project).current())
    assert len(others) == 2 and len(first.series) == 60
    assert np.flatnonzero(first.labelling.labels.anomalous[24:36]).tolist() == [1, 2, 3]


def test_a_migration_is_applied_whole_or_not_at_all(project, monkeypatch):
    project.log.add(said(0))
    monkeypatch.setattr(schema, "MIGRATIONS", [*schema.MIGRATIONS, "CREATE TABLE extra (x); oops;"])
    before = project.path.read_bytes()
    with pytest.raises(sqlite3.OperationalError):
        Project(project.path)
    assert project.path.read_bytes() == before
    schema.MIGRATIONS[-1] = "CREATE TABLE extra (x);"
    assert starts(project) == [0]
    with project.database.connect() as link:
        assert link.execute("SELECT count(*) FROM extra").fetchone() == (0,)


def test_a_resent_answer_or_undo_counts_once(project):
    for start, token in [(0, "x"), (0, "x"), (24, "y")]:
        project.log.add(said(start), token)
    for _ in range(2):
        assert [a.start for a in project.log.undo("a", ["question"], "u")] == [24]
    project.log.add(said(24), "y")
    assert starts(project) == [0]


def test_a_resent_undo_of_nothing_spares_later_answers(project):
    assert project.log.undo("a", ["question"], "u") == []
    project.log.add(said(0))
    project.log.undo("a", ["question"], "u")
    assert starts(project) == [0]


def test_undo_takes_back_one_whole_action_of_ones_own(project):
    project.log.add(said(0))
    project.log.add(said(24) + said(48))
    project.log.add(said(72, "b"))
    project.log.add(said(96, purpose="audit"))
    project.log.add(said(120, source=Source.SIMULATED))
    project.log.undo("a", ["question"])
    assert starts(project) == [0, 72, 96, 120]
    project.log.remove_simulated("b")
    assert starts(project) == [0, 72, 96]
    with project.database.connect() as link:
        assert link.execute("SELECT count(*) FROM answers").fetchone() == (6,)


def test_a_process_killed_mid_write_loses_nothing_that_it_reported(project):
    writer = f"""
from ssal_core.data.answers import Answer
from ssal_core.project.answer_log import AnswerLog, Database
from pathlib import Path
from uuid import uuid4
log = AnswerLog(Database(Path({str(project.path)!r})))
for _ in range(10_000):
    log.add([Answer("s0", 0, 24, "normal")] * 20, token := uuid4().hex)
    print(token, flush=True)
"""
    reported = set()
    for answers in (1, 4, 9):
        with subprocess.Popen(
            [sys.executable, "-c", writer], stdout=subprocess.PIPE, text=True
        ) as child:
            reported |= {child.stdout.readline().strip() for _ in range(answers)}
            child.kill()
        saved = Project(project.path).log.standing()
        assert reported <= {answer.batch for answer in saved}
        assert len(saved) % 20 == 0


def truncated(path):
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])


def with_a_flipped_byte(path):
    # In every copy, since SQLite may leave one in a free page.
    stored = Project(path).series()[0].values[300:302].tobytes()
    path.write_bytes(path.read_bytes().replace(stored, bytes([stored[0] ^ 0xFF]) + stored[1:]))


def from_the_future(path):
    with closing(sqlite3.connect(path)) as link:
        link.execute("PRAGMA user_version = 99")


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (truncated, "damaged"),
        (with_a_flipped_byte, "damaged"),
        (lambda path: path.write_text("timestamp,value\n" * 99), "not a project"),
        (lambda path: path.write_bytes(b""), "not an SSAL Labeler project"),
        (from_the_future, "newer version"),
    ],
)
def test_a_file_that_cannot_be_read_is_named_and_left_untouched(project, spoil, cause):
    spoil(project.path)
    before = project.path.read_bytes()
    with pytest.raises(SsalError, match=f"work.ssal.*{cause}"):
        Workspace(Project(project.path)).current()
    assert project.path.read_bytes() == before


def test_a_full_disk_leaves_the_project_as_it_was(project, tmp_path, monkeypatch):
    connect = Database.connect

    @contextmanager
    def cramped(database, mode="rw"):
        with connect(database, mode) as link:
            link.execute("PRAGMA max_page_count = 1")  # SQLite raises this to the present size
            yield link

    monkeypatch.setattr(Database, "connect", cramped)
    more, before = read_data(write_spiky(tmp_path / "more", count=20)), project.path.read_bytes()
    for write in (lambda: project.add_series(more), lambda: project.log.add(said(0) * 500)):
        with pytest.raises(SsalError, match="disk is full"):
            write()
        assert project.path.read_bytes() == before
    with pytest.raises(SsalError, match=r"new\.ssal.*disk is full"):
        Project.create(tmp_path / "empty" / "new.ssal", "New", more)
    assert list((tmp_path / "empty").iterdir()) == []


def test_changed_data_is_added_beside_the_old_and_the_same_data_is_not(project, spiky, tmp_path):
    assert project.add_series(read_data(spiky)) == Added()
    changed = read_data(write_spiky(tmp_path / "changed", count=1, seed=9))
    with pytest.raises(SsalError, match="s0 does not look like"):
        project.add_series(changed)
    assert project.add_series(changed, if_different="separate").series == ["s0 (2)"]
    assert project.add_series(changed) == Added()


def test_labels_that_arrive_later_become_the_hidden_labels(tmp_path, spiky):
    bare = read_data(write_spiky(tmp_path / "bare", labels=False))
    project = Project.create(tmp_path / "p.ssal", "P", bare)
    workspace = Workspace(project)
    assert not any(series.truth for series in workspace.current().dataset)
    assert project.add_series(read_data(spiky)).series == []
    assert all(series.truth for series in workspace.current().dataset)
    assert len(project.held_out) == 3


def test_labels_as_answers_are_exported_as_given_and_never_overrule_a_correction(tmp_path, spiky):
    dataset = read_data(spiky)
    project = Project.create(tmp_path / "p.ssal", "P", dataset, answers_by="a")
    workspace, truth = Workspace(project), dataset.series[0].truth.anomalous
    assert workspace.current().labelling("s0").labels.anomalous.tolist() == truth.tolist()
    spike, count = int(truth.argmax()), len(project.log.standing())
    project.log.add([Answer("s0", spike, spike + 1, "normal", purpose="review")])
    project.add_series(dataset, "a")
    assert len(project.log.standing()) == count + 1
    project.add_series(dataset, "b")
    assert not workspace.current().labelling("s0").labels.anomalous[spike]


def test_a_change_of_settings_keeps_every_answer_in_training(project):
    training = sorted({series.name for series in project.series()} - project.held_out)
    project.log.add([Answer(name, 0, 24, "normal") for name in training[:5]])
    project.configure(replace(PRESETS["classic"], holdout=0.5, seed=3))
    assert len(project.held_out) == 5
    assert len(Workspace(project).current().learner.answers) == 5
    with pytest.raises(SsalError, match="Window size must be"):
        project.configure(replace(project.settings, window=1))


def test_a_backup_opens_like_any_other_project(project):
    project.log.add(said(0))
    copy = catalogue.back_up(project)
    title, series, answers = catalogue.summary(copy)
    assert title.startswith("Work (backup") and (series, answers) == (10, 1)
    assert catalogue.back_up(project) != copy and len(catalogue.listed()) == 2
