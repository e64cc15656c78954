"""Create, switch, rename, back up and delete projects."""

from datetime import datetime
from pathlib import Path

import streamlit as st

from ssal_core.errors import SsalError
from ssal_core.project import catalogue
from ssal_core.project.project import Project
from ssal_core.ui import access, session, widgets
from ssal_core.ui.text import counted, plain


@st.dialog("Rename the project")
def rename(path: Path, title: str) -> None:
    with st.form("rename", border=False), session.reporting():
        new = st.text_input("Name", title, max_chars=80).strip()
        if st.form_submit_button("Save the name", type="primary") and new:
            Project(path).database.put("title", new)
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


@st.dialog("Delete the project?")
def delete(path: Path, title: str, facts: str) -> None:
    st.markdown(f"**{plain(title)}** ({facts}) will be gone for good. Your source files stay.")
    with st.container(horizontal=True), session.reporting():
        if st.button("Keep it", type="primary"):
            st.rerun()
        if st.button("Delete for good"):
            session.delete_project(path)
            st.rerun()


st.title("Projects", anchor=False)
where = "" if access.needs_sign_in() else f" New ones go in {plain(catalogue.home())}."
st.markdown(f"A project is one file that holds its series and every answer.{where}")
if st.button("New project", type="primary"):
    st.switch_page("pages/data.py")

current = session.current_path()
for path in session.known_projects():
    row = st.container(border=True, horizontal=True, vertical_alignment="center")
    try:
        title, series, answers = catalogue.summary(path)
        facts, problem = f"{series:,} series, {counted(answers, 'answer')}", None
    except SsalError as error:
        title, facts, problem = path.name, "unreadable", plain(error)
    changed = f"{datetime.fromtimestamp(path.stat().st_mtime):%d %b %Y, %H:%M}"
    badge = " :blue-badge[Open now]" * (path == current)
    about = problem or f"{facts} · changed {changed} · {plain(path.name)}"
    row.markdown(f"**{plain(title)}**{badge}  \n:small[{about}]", width="stretch")
    if problem is None:
        if row.button("Open", key=f"open {path}"):
            session.switch_to(path)
        if row.button("Rename", key=f"rename {path}"):
            rename(path, title)
        if row.button("Back up", key=f"back up {path}"):
            with st.spinner("Copying…"):
                copy = catalogue.back_up(Project(path))
            back_up(path, copy)
    if row.button("Delete", key=f"delete {path}"):
        delete(path, title, facts)
