"""Bring in the user's own files, as a new project or into this one."""

from contextlib import suppress
from pathlib import Path

import streamlit as st

from ssal_core.data.options import ReadOptions
from ssal_core.errors import SsalError
from ssal_core.features.window_size import suggest_window
from ssal_core.learning.checks import SETTINGS
from ssal_core.learning.settings import Settings
from ssal_core.project import catalogue
from ssal_core.ui import access, importing, preview, session
from ssal_core.ui.text import plain

state = st.session_state
st.title("Add data", anchor=False)
st.markdown(
    "CSV, TSV, Excel or Parquet, with or without labels, as files, a folder or an archive. "
    "Yahoo S5, NAB, TRAINSET and Label Studio files are recognised."
)
left, right = st.columns(2, gap="large")
uploads = left.file_uploader("Upload files or an archive", accept_multiple_files=True)
typed = ""
if not access.needs_sign_in():
    typed = right.text_input(
        "Or give a path on this machine", placeholder="A file or folder, then Enter"
    )
elif access.data_root():
    typed = right.text_input(
        "Or give a path in the server's data folder", placeholder="Then press Enter"
    )
source = uploads or typed.strip()
if not source:
    st.stop()

key = importing.identity(source)
questions = st.container()
choices, shown = st.columns([1, 3], gap="large")
with choices:
    options = importing.column_choices(state.get(f"columns {key}"), key)
with questions:
    dataset = importing.read(source, options, "import")
if dataset is None:
    st.stop()
if options == ReadOptions() and f"columns {key}" not in state:
    state[f"columns {key}"] = dataset.loaded[0].columns
    state[f"period {key}"] = suggest_window([series.values for series in dataset.series])
    st.rerun()

with shown:
    actions = st.container()
    preview.show(dataset)
with actions:
    period, suggested = state.get(f"period {key}", (0, Settings.window))
    with st.container(horizontal=True, vertical_alignment="bottom"):
        default = Path(typed if not uploads else uploads[0].name).stem or "My data"
        title = st.text_input("Project name", default, max_chars=80, width=220).strip() or default
        low, high = map(int, SETTINGS["window"].bounds or (0, 0))
        rhythm = f"The data repeats every {period:,} points." if period else "No period was found."
        about = f"Points in each question. {rhythm}"
        window = st.number_input(
            f"Window (suggested: {suggested})", low, high, suggested, help=about, width=190
        )
        answers_by = None
        if any(series.truth for series in dataset.series):
            uses = {"Hidden, to score the model": None, "Answers already given": session.who()}
            answers_by = uses[st.selectbox("The files' labels are", list(uses), width=240)]
    with st.container(horizontal=True):
        if st.button("Start labelling", type="primary"):
            with st.spinner("Saving the project…"):
                project = catalogue.create(title, dataset, Settings(window=int(window)), answers_by)
            session.switch_to(project.path, "pages/label.py")
        current = None
        with suppress(SsalError):  # a damaged project must not block making a new one
            current = session.open_project(session.current_path())
        if current and st.button(f"Add to {plain(current.project.title)} instead"):
            with st.spinner("Saving the series…"):
                added = current.project.add_series(dataset, answers_by)
            there = len(dataset.loaded) - len(added)
            st.success(
                f"Added {len(added):,} series." + f" {there:,} were there already." * bool(there)
            )
            st.page_link("pages/label.py", label="Go on labelling")
