"""The set-up that every page shares: who is here, and which project is open."""

import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from uuid import uuid4

import streamlit as st

from ssal_core.errors import SsalError
from ssal_core.evaluation.report import TEMPLATES
from ssal_core.project.snapshot import Snapshot
from ssal_core.ui.server import access, open_projects, sign_in
from ssal_core.ui.server.asgi import STATIC
from ssal_core.ui.server.open_projects import Opened
from ssal_core.ui.text import plain

DEFAULT_NAME = "me"


def run(page: st.Page) -> None:
    """Run a page for a signed-in person, and turn the core's errors into messages."""
    icon = str(STATIC / "icon.svg")
    st.set_page_config(f"{page.title} · SSAL Labeler", icon, layout="wide")
    st.html(STATIC / "app.css")
    st.html(TEMPLATES / "parts.css")
    st.logo(icon)
    state = st.session_state
    if access.needs_sign_in():
        sign_in.admit()
    elif state.setdefault("who", st.query_params.get("name") or DEFAULT_NAME) != DEFAULT_NAME:
        st.query_params["name"] = state["who"]  # in the address, it outlasts a refresh
    with reporting():
        _follow_address()
        page.run()


@contextmanager
def reporting() -> Iterator[None]:
    try:
        yield
    except (SsalError, OSError) as error:
        st.error(plain(error))


def who() -> str:
    """Asked afresh for every answer, since a sign-in can end while its tabs are open."""
    return sign_in.current().name if access.needs_sign_in() else str(st.session_state["who"])


def known_projects() -> list[Path]:
    return open_projects.known()


def address() -> str:
    """That of this tab's project, whether or not it is still there."""
    return str(st.session_state["project"])


def switch_to(path: Path, page: str = "pages/home.py") -> None:
    st.switch_page(page, query_params={"project": open_projects.address_of(path)})


def _follow_address() -> None:
    """The address decides, so that a reload, Back or a bookmark shows the project that it did."""
    state = st.session_state
    wanted = st.query_params.get("project") or state.get("project")
    if not wanted:
        wanted = open_projects.address_of(open_projects.default())
    elif wanted != state.get("project"):  # a link may give the file's name instead
        named = (path for path in known_projects() if path.name == wanted)
        wanted = next(map(open_projects.address_of, named), wanted)
    if state.setdefault("project", wanted) != wanted:
        for key in set(state) - {"who", "pass"}:  # what the pages remembered of the last project
            del state[key]
        state["project"] = wanted
    if st.query_params.get("project") != wanted:
        st.query_params["project"] = wanted


def opened() -> Opened:
    try:
        current = open_projects.open_at(address())
    except SsalError as error:
        st.error(plain(error))
        st.page_link("pages/projects.py", label="Open another project")
        st.stop()
    # A tab keeps its unsent answers under this key. They must not go out under the next person's
    # name, nor hold up all later ones for a series that has been removed.
    owner = who() if access.needs_sign_in() else ""
    mark = zlib.crc32(repr((owner, sorted(current.project.removed))).encode())
    return replace(current, key=f"{current.key}-{mark}")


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


def generated_badge(snapshot: Snapshot) -> str:
    generated = any(series.generated for series in snapshot.dataset)
    return " :gray-badge[Generated data]" if generated else ""


def heading(title: str, current: Opened, purpose: str = "") -> None:
    """A page's title, what it is for, and the project that it shows."""
    known = current.workspace.snapshot
    with st.container(horizontal=True, vertical_alignment="bottom"):
        st.title(title, anchor=False, width="content")
        st.caption(plain(current.project.title) + (generated_badge(known) if known else ""))
    if purpose:
        st.markdown(purpose)
