"""The set-up that every page shares: who is here, and which project is open."""

import os
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from uuid import uuid4

import streamlit as st

from ssal_core.errors import SsalError
from ssal_core.project import catalogue, pool_cache
from ssal_core.project.desk import Desk
from ssal_core.project.project import Project
from ssal_core.project.snapshot import Snapshot
from ssal_core.project.workspace import Workspace
from ssal_core.ui import access, sign_in
from ssal_core.ui.text import plain

STATIC = Path(__file__).with_name("static")
DEFAULT_NAME = "me"


@dataclass(frozen=True)
class Opened:
    """A project that the server has open, shared by all who work on it."""

    project: Project
    workspace: Workspace
    desk: Desk
    key: str  # the same after a restart, and different for any other project file


_opened: dict[Path, Opened] = {}
_opening = threading.RLock()


def run(page: st.Page) -> None:
    """Run a page for a signed-in person, and turn the core's errors into messages."""
    icon = str(STATIC / "icon.svg")
    st.set_page_config(f"{page.title} · SSAL Labeler", icon, layout="wide")
    st.html(STATIC / "app.css")
    st.logo(icon)
    state = st.session_state
    if access.needs_sign_in():
        state["who"] = sign_in.signed_in_name()
    elif state.setdefault("who", st.query_params.get("name") or DEFAULT_NAME) != DEFAULT_NAME:
        st.query_params["name"] = state["who"]  # in the address, it outlasts a refresh
    with reporting():
        page.run()


@contextmanager
def reporting() -> Iterator[None]:
    try:
        yield
    except (SsalError, OSError) as error:
        st.error(plain(error))


def who() -> str:
    return str(st.session_state["who"])


def launch_project() -> Path:
    with _opening:
        return Path(path) if (path := os.environ.get("SSAL_PROJECT")) else catalogue.demo()


def known_projects() -> list[Path]:
    launched = [Path(path)] if (path := os.environ.get("SSAL_PROJECT")) else []
    return [path for path in dict.fromkeys([*launched, *catalogue.listed()]) if path.exists()]


def open_project(path: Path) -> Opened:
    with _opening:
        if path not in _opened:
            project = Project(path)
            key = f"{project.database.get('id')}-{path.name}"
            _opened[path] = Opened(project, Workspace(project), Desk(project), key)
        _opened[path].workspace.refresh()
        return _opened[path]


def delete_project(path: Path) -> None:
    with _opening:
        path.unlink()
        pool_cache.forget(path)
        if closed := _opened.pop(path, None):
            for job in closed.workspace.jobs.values():
                job.cancel()


def switch_to(path: Path, page: str = "pages/home.py") -> None:
    """Open another project in this tab, forgetting what the pages remembered of the last."""
    for key in set(st.session_state) - {"who", "pass"}:
        del st.session_state[key]
    st.session_state["project"] = path
    st.switch_page(page)


def current_path() -> Path:
    path = st.session_state.get("project")
    if path is None or not path.exists():
        known = known_projects()
        named = [each for each in known if each.name == st.query_params.get("project")]
        path = next(iter(named), None) or launch_project()
        st.session_state["project"] = path = path if path.exists() else catalogue.demo()
    if st.query_params.get("project") != path.name:
        st.query_params["project"] = path.name
    return path


def opened() -> Opened:
    try:
        return open_project(current_path())
    except SsalError as error:
        st.error(plain(error))
        st.page_link("pages/projects.py", label="Open another project")
        st.stop()


def snapshot(current: Opened, fresh: bool = True) -> Snapshot:
    """The project's model, with progress while it gets ready. Unless `fresh`, it may lag a bit."""
    workspace = current.workspace
    if not fresh and workspace.snapshot and not workspace.rebuilding:
        return workspace.snapshot
    if (ready := workspace.wait(0.5)) is not None:
        return ready
    holder = st.empty()
    with holder.container():
        bar = st.progress(0.0)
        if workspace.rebuilding and current.project.settings.feature_set != "residual":
            st.button("Cancel", key=uuid4().hex, on_click=workspace.cancel_rebuild)
    while (ready := workspace.wait(0.2)) is None:
        doing, done = workspace.activity
        bar.progress(done, f"{doing}…")
    holder.empty()
    return ready


def heading(title: str, current: Opened, purpose: str) -> None:
    """A page's title, what it is for, and the project that it shows."""
    known = current.workspace.snapshot
    generated = known is not None and any(series.generated for series in known.dataset)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        st.title(title, anchor=False, width="content")
        st.caption(plain(current.project.title) + " :gray-badge[Generated data]" * generated)
    st.markdown(purpose)
