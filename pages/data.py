"""Bring in the user's own files, as a new project or into this one."""

from contextlib import suppress
from pathlib import Path

import streamlit as st

from ssal_core.data.dataset import Dataset
from ssal_core.data.options import ReadOptions
from ssal_core.data.read import NoSeries
from ssal_core.errors import SsalError
from ssal_core.learning.settings import Settings
from ssal_core.project import catalogue
from ssal_core.ui import session
from ssal_core.ui.screens import column_controls, importing, preview
from ssal_core.ui.server import access, open_projects
from ssal_core.ui.text import plain

BLANKS = {"Normal": "normal", "Not labelled yet": "unlabelled"}

state = st.session_state
st.title("Add data", anchor=False)
st.markdown(
    "CSV, TSV, Excel, Parquet, JSON or NumPy, with or without labels, as files, a folder or an "
    "archive. Files from monitoring systems, loggers, benchmarks and labelling tools are read."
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

blanks_key = f"blanks {importing.identity(source)}"
options = ReadOptions(
    changepoints=state.get("changepoints", False),
    blank_labels=BLANKS.get(state.get(blanks_key, "")),
    corrections=column_controls.corrections(),
)
with st.container():
    try:
        dataset = importing.read(source, options, "import")
    except NoSeries as error:
        st.error(plain(error))
        dataset = Dataset([], error.skipped)
if dataset is None:
    st.stop()

choices, shown = st.columns([1, 3], gap="large")
with shown:
    actions = st.container()
    file = preview.show(dataset)
with choices:
    if file is not None:
        column_controls.show(dataset, file)
    if any("changepoint" in item.columns.all for item in dataset.loaded):
        st.checkbox("Count change points as a type of anomaly", key="changepoints")
if not dataset.loaded:
    st.stop()

with actions:
    in_doubt = any(item.blanks_in_doubt for item in dataset.loaded)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        default = Path(typed if not uploads else uploads[0].name).stem or "My data"
        title = st.text_input("Project name", default, max_chars=80, width=220).strip() or default
        answers_by = None
        if any(series.truth for series in dataset.series):
            uses = {"Hidden, to score the model": None, "Answers already given": session.who()}
            use = st.selectbox("The files' labels are", list(uses), key="labels are", width=240)
            answers_by = uses[use]
        if in_doubt or options.blank_labels:
            st.selectbox(
                "A blank label means",
                list(BLANKS),
                None,
                key=blanks_key,
                placeholder="Choose" if answers_by else "Normal",
                width=200,
            )
    if unsettled := bool(answers_by and in_doubt):
        st.warning("The files mark only the anomalies. Choose what a blank label means.")
    with st.container(horizontal=True):
        if st.button("Start labelling", type="primary", disabled=unsettled):
            with st.spinner("Saving the project…"):
                project = catalogue.create(title, dataset, Settings(), answers_by)
            session.switch_to(project.path, "pages/label.py")
        current = None
        with suppress(SsalError):  # a damaged or deleted project must not block making a new one
            current = open_projects.open_at(session.address()).project
        adding = current and st.button(
            f"Add to **{plain(current.title)}** instead", disabled=unsettled
        )
    if current:
        importing.add_to(current, dataset, answers_by, bool(adding), importing.identity(source))
