"""Upload the output of one's own detector, and choose what is taken from it."""

from dataclasses import replace

import streamlit as st

from ssal_core.data.options import ReadOptions
from ssal_core.project.own_detectors import OwnDetector
from ssal_core.project.project import Project
from ssal_core.project.snapshot import Snapshot
from ssal_core.ui import session
from ssal_core.ui.screens import importing
from ssal_core.ui.text import plain


def show(project: Project, snapshot: Snapshot) -> None:
    with session.reporting():
        _upload(project, snapshot)
    consulted = project.database.get("consulted")
    for name in project.database.get("detectors", default={}):
        with st.container(horizontal=True, vertical_alignment="center"):
            st.markdown(f"**{plain(name)}**")
            label = (
                "Stop using it" if name == consulted else "Use it in charts, Review and learning"
            )
            st.button(
                label,
                f"consult {name}",
                on_click=project.consult,
                args=[None if name == consulted else name],
            )
            st.button("Remove", f"remove {name}", on_click=project.keep_detector, args=[name, None])


def _upload(project: Project, snapshot: Snapshot) -> None:
    files = st.file_uploader(
        "Add your own detector's flags",
        accept_multiple_files=True,
        help="Each series' times under its own name, with a column of flags, of scores or both; or "
        "flags for each variable, such as `Temperature Anomaly`. A zip keeps folder names.",
    )
    options = ReadOptions(detector_output=True).over(project.read_options)
    if not files or not (output := importing.read(files, options, "uploaded flags")):
        return
    columns = list(dict.fromkeys(name for item in output.loaded for name in item.columns.all))
    with st.container(horizontal=True):
        name = st.text_input("Its name", "your detector", max_chars=40).strip() or "your detector"
        flag = st.selectbox("Flags", columns, None, placeholder="Detect")
        score = st.selectbox("Scores", columns, None, placeholder="Detect")
        threshold = st.number_input("Flag scores over", value=None, format="%g")
    # Saved once for each choice, so that removing it does not bring it back.
    choice = importing.identity(files), name, flag, score, threshold
    if st.session_state.get("detector saved") == choice:
        return
    if flag or score:
        output = importing.read(files, replace(options, flag=flag, score=score), "chosen flags")
    if output:
        project.keep_detector(name, OwnDetector.read(output, snapshot.dataset, threshold))
        st.session_state["detector saved"] = choice
