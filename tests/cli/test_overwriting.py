"""Nothing is replaced but an earlier export, and a killed command leaves nothing for long."""

import shutil
import subprocess
import sys

import pytest

from ssal_core.data.drafts import draft_folder
from ssal_core.data.export import EXPORTS
from ssal_core.data.read import read_data
from ssal_core.project import catalogue
from ssal_core.project.project import Project
from ssal_core.ui.server import launch
from tests.samples import write_spiky


@pytest.fixture
def data(tmp_path):
    return write_spiky(tmp_path / "data", count=2, points=200)


@pytest.fixture
def work(tmp_path, data):
    return Project.create(tmp_path / "p.ssal", "P", read_data(data)).path


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_source_files_are_replaced_only_by_force(ssal, refusal, work, data):
    before = contents(data)
    for args in (["--format", "yahoo", "-o", data], ["-o", data / "s1.csv"]):
        assert "--force" in refusal("export", work, *args)
        assert contents(data) == before
    ssal("export", work, "-o", data / "s1.csv", "--force")
    assert contents(data) != before


def test_a_project_is_never_replaced_whatever_its_name(refusal, work, tmp_path):
    other = shutil.copy(work, tmp_path / "other.csv")
    assert "it is a project" in refusal("export", work, "-o", other, "--force")
    assert other.read_bytes() == work.read_bytes()


@pytest.mark.parametrize("kind", ["csv", "trainset", "yahoo", "label-studio"])
def test_an_earlier_export_is_replaced_until_someone_changes_it(
    ssal, refusal, work, tmp_path, kind
):
    out = tmp_path / "out" / f"x{EXPORTS[kind].suffix}".removesuffix(".zip")
    for _ in range(2):
        ssal("export", work, "--format", kind, "-o", out)
    max(contents(out.parent)).write_text("edited")
    before = contents(out.parent)
    assert "changed since" in refusal("export", work, "--format", kind, "-o", out)
    assert contents(out.parent) == before


def test_the_demo_replaces_no_other_file(ssal, refusal, tmp_path):
    for _ in range(2):
        ssal("demo", tmp_path / "d")
    (edited := max(contents(tmp_path / "d"))).write_text("edited")
    assert "would replace your data" in refusal("demo", tmp_path / "d")
    assert edited.read_text() == "edited"


def test_reopening_keeps_the_column_choices_and_what_was_removed(ssal, data, tmp_path, monkeypatch):
    monkeypatch.setattr(launch, "serve", lambda *args, **more: None)
    ssal(data, "--time", "", "--label", "")
    project = Project(catalogue.path_for_data(data))
    project.remove_series(["s1"])
    ssal(write_spiky(data, count=3, points=200))
    found = [(series.name, series.dated, series.truth) for series in project.series()]
    assert found == [("s0", False, None), ("s2", False, None)]


def kill_during(statement):
    script = f"""
import os
from pathlib import Path
from ssal_core.data.demos import load_demo
from ssal_core.data.export import write_export
from ssal_core.project import series_store
from ssal_core.project.project import Project
def die(*args):
    os._exit(9)
series_store.insert = die
{statement}
"""
    assert subprocess.run([sys.executable, "-c", script]).returncode == 9


def test_a_killed_export_leaves_nothing(tmp_path):
    kill_during(f"write_export('yahoo', map(die, [1]), [], Path({str(tmp_path / 'out')!r}))")
    assert list(tmp_path.iterdir()) == []


def test_the_draft_of_a_killed_import_is_removed_and_one_in_use_is_not():
    home = catalogue.home()
    with draft_folder(home) as in_use:
        kill_during(f"Project.create(Path({str(home / 'p.ssal')!r}), 'P', load_demo())")
        assert len(list(home.iterdir())) == 2
        assert catalogue.listed() == []
        assert list(home.iterdir()) == [in_use.parent]
