"""The projects that this server has open, and the addresses by which pages name them."""

import hashlib
import os
import threading
from dataclasses import dataclass
from pathlib import Path

from ssal_core.errors import SsalError
from ssal_core.project import catalogue, series_cache
from ssal_core.project.leases import QuestionLeases
from ssal_core.project.project import Project
from ssal_core.project.workspace import Workspace

GONE = "The project that this page was on has been deleted or moved. Nothing was changed."


@dataclass(frozen=True)
class Opened:
    """A project that the server has open, shared by all who work on it."""

    project: Project
    workspace: Workspace
    leases: QuestionLeases
    key: str  # the same after a restart, and different for any other project


_opened: dict[Path, Opened] = {}
_opening = threading.RLock()


def known() -> list[Path]:
    return list(dict.fromkeys([*_launched(), *catalogue.listed()]))


def default() -> Path:
    with _opening:
        return next(iter(_launched()), None) or catalogue.demo()


def address_of(path: Path) -> str:
    """The project's id, and a mark of its place, since a file copied by hand keeps its id."""
    try:
        return f"{Project(path, verify=False).id}-{_place(path)}"
    except SsalError:
        return f"unreadable-{_place(path)}"


def path_at(address: str) -> Path:
    for path in known():
        if address.endswith(_place(path)):
            found = address_of(path)
            if found == address or found.startswith("unreadable"):  # opening it tells the cause
                return path
    raise SsalError(GONE)


def open_at(address: str) -> Opened:
    with _opening:
        path = path_at(address)
        if path not in _opened or _opened[path].key != address:
            project = Project(path)
            _close(path)
            _opened[path] = Opened(project, Workspace(project), QuestionLeases(project), address)
        _opened[path].workspace.refresh()
        return _opened[path]


def delete(address: str) -> None:
    with _opening:
        path = path_at(address)
        path.unlink()
        series_cache.forget(path)
        _close(path)


def _close(path: Path) -> None:
    if closed := _opened.pop(path, None):
        for job in closed.workspace.jobs.values():
            job.cancel()


def _launched() -> list[Path]:
    path = os.environ.get("SSAL_PROJECT")
    return [Path(path)] if path and Path(path).exists() else []


def _place(path: Path) -> str:
    return hashlib.sha256(bytes(path.resolve())).hexdigest()[:6]
