"""The folder that holds a user's projects."""

import hashlib
import os
import re
from datetime import datetime
from pathlib import Path

from platformdirs import user_data_path

from ssal_core.data.dataset import Dataset
from ssal_core.data.demos import DEMOS, load_demo
from ssal_core.learning.settings import Settings
from ssal_core.project.project import SUFFIX, Project

DEFAULT_DEMO = next(iter(DEMOS))


def home() -> Path:
    return Path(os.environ.get("SSAL_HOME") or user_data_path("ssal")).expanduser().resolve()


def listed() -> list[Path]:
    """The project files, most recently changed first."""
    return sorted(home().glob(f"*{SUFFIX}"), key=lambda path: -path.stat().st_mtime)


def summary(path: Path) -> tuple[str, int, int]:
    """A project's title, series and answers, without reading its points."""
    project = Project(path, verify=False)
    return project.title, project.series_count(), len(project.log.standing())


def path_for_data(data: Path) -> Path:
    """Where the project for this data lives, so that opening the data again resumes it."""
    data = data.expanduser().resolve()
    return home() / f"{_slug(data.stem)}-{hashlib.sha256(bytes(data)).hexdigest()[:8]}{SUFFIX}"


def create(title: str, dataset: Dataset, settings: Settings, answers_by: str | None) -> Project:
    return Project.create(_free_path(title), title, dataset, settings, answers_by)


def demo(name: str = DEFAULT_DEMO, path: Path | None = None) -> Path:
    """The project of a generated demo, made on first use."""
    path = path or home() / f"demo-{name}{SUFFIX}"
    if not path.exists():
        Project.create(path, DEMOS[name].title, load_demo(name))
    return path


def back_up(project: Project) -> Path:
    """Copy a project into the folder, where the copy opens like any other."""
    title = f"{project.title} (backup {datetime.now():%Y-%m-%d %H:%M})"
    target = _free_path(f"{project.path.stem} backup")
    target.parent.mkdir(parents=True, exist_ok=True)
    project.back_up(target)
    Project(target).database.put("title", title)
    return target


def _free_path(title: str) -> Path:
    path, number = home() / f"{_slug(title)}{SUFFIX}", 1
    while path.exists():
        number += 1
        path = home() / f"{_slug(title)}-{number}{SUFFIX}"
    return path


def _slug(title: str) -> str:
    return re.sub(r"\W+", "-", title.lower()).strip("-")[:50] or "project"
