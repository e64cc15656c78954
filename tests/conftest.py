import pytest

from ssal_core.data.read import read_data
from ssal_core.project.project import Project
from tests.samples import write_spiky


@pytest.fixture(autouse=True)
def own_folders(tmp_path, monkeypatch):
    """No test touches the user's projects or cache."""
    monkeypatch.setenv("SSAL_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("SSAL_CACHE", str(tmp_path / "cache"))


@pytest.fixture(scope="session")
def spiky(tmp_path_factory):
    """A folder of generated, labelled series."""
    return write_spiky(tmp_path_factory.mktemp("data") / "spiky")


@pytest.fixture
def project(tmp_path, spiky):
    return Project.create(tmp_path / "work.ssal", "Work", read_data(spiky))
