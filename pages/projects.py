"""Create, switch, rename, back up and delete projects, and take series out of them."""

from datetime import datetime
from pathlib import Path

import streamlit as st

from ssal_core.data.notes import counted
from ssal_core.errors import SsalError
from ssal_core.project import catalogue
from ssal_core.project.project import Project
from ssal_core.ui import session, widgets
from ssal_core.ui.server import access, open_projects
from ssal_core.ui.text import plain


@st.dialog("Rename the project")
def rename(project: Project, title: str) -> None:
    with st.form("rename", border=False), session.reporting():
        new = st.text_input("Name", title, max_chars=80).strip()
        if st.form_submit_button("Save the name", type="primary") and new:
            project.database.put("title", new)
            st.rerun()


@st.dialog("Remove series")
def remove_series(project: Project) -> None:
    st.markdown("A removed series and its answers leave the model and the export, until put back.")
    with session.reporting():
        leaving = st.multiselect("Series to remove", project.series_names())
        if st.button("Remove", type="primary", disabled=not leaving):
            project.remove_series(leaving)
            st.rerun()
        if removed := sorted(project.removed):
            returning = st.multiselect("Series to put back", removed)
            if st.button("Put back", disabled=not returning):
                project.put_back(returning)
                st.rerun()


@st.dialog("Back up the project")
def back_up(path: Path, copy: Path) -> None:
    st.markdown(
        f"Saved a copy of {plain(path.name)} as **{plain(copy.name)}**, among the projects."
    )
    with st.container(horizontal=True):
        widgets.download("Download the copy", copy.read_bytes, copy.name)
        if st.button("Done"):
            st.rerun()


@st.dialog("Upload a backup")
def restore() -> None:
    upload = st.file_uploader("A project file. It opens as a project of its own, replacing none.")
    if upload is not None:
        with session.reporting(), st.spinner("Checking the file…"):
            session.switch_to(catalogue.restore(upload.name, upload.getvalue()))


@st.dialog("Delete the project?")
def delete(address: str, title: str, facts: str) -> None:
    st.markdown(f"**{plain(title)}** ({facts}) will be gone for good. Your source files stay.")
    with st.container(horizontal=True), session.reporting():
        if st.button("Keep it", type="primary"):
            st.rerun()
        if st.button("Delete for good"):
            open_projects.delete(address)
            if address == session.address():
                session.switch_to(open_projects.default(), "pages/projects.py")
            st.rerun()


st.title("Projects", anchor=False)
where = "" if access.needs_sign_in() else f" New ones go in {plain(catalogue.home())}."
st.markdown(f"A project is one file that holds its series and every answer.{where}")
with st.container(horizontal=True):
    if st.button("New project", type="primary"):
        st.switch_page("pages/data.py")
    if st.button("Upload a backup"):
        restore()

for path in session.known_projects():
    # Buttons are keyed by address, so that none reaches a later project of the same name.
    address = open_projects.address_of(path)
    row = st.container(border=True, horizontal=True, vertical_alignment="center")
    try:
        title, series, answers = catalogue.summary(path)
        facts, problem = f"{series:,} series, {counted(answers, 'answer')}", None
    except SsalError as error:
        title, facts, problem = path.name, "unreadable", plain(error)
    changed = f"{datetime.fromtimestamp(path.stat().st_mtime):%d %b %Y, %H:%M}"
    badge = " :blue-badge[Open now]" if address == session.address() else ""
    about = problem or f"{facts} · changed {changed} · {plain(path.name)}"
    row.markdown(f"**{plain(title)}**{badge}  \n:small[{about}]", width="stretch")
    if problem is None:
        if row.button("Open", key=f"open {address}"):
            session.switch_to(path)
        if row.button("Rename", key=f"rename {address}"):
            rename(Project(path, verify=False), title)
        if row.button("Remove series", key=f"remove series {address}"):
            remove_series(Project(path, verify=False))
        if row.button("Back up", key=f"back up {address}"):
            with st.spinner("Copying…"):
                copy = catalogue.back_up(Project(path))
            back_up(path, copy)
    if row.button("Delete", key=f"delete {address}"):
        delete(address, title, facts)
