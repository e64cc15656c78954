"""Take the labels and the detector away."""

from typing import BinaryIO

import streamlit as st

from ssal_core.data.export import EXPORTS
from ssal_core.parallel import Progress
from ssal_core.project import outputs
from ssal_core.ui import session, widgets
from ssal_core.ui.server import access, launch

current = session.opened()
snapshot = session.snapshot(current)
project, workspace = current.project, current.workspace
session.heading(
    "Export",
    current,
    f"Every point of the {len(snapshot.dataset):,} series has a label: from an answer where there "
    "is one, and from the model elsewhere.",
)

labels, detector = st.columns(2, gap="large")
with labels:
    st.subheader("Labels", anchor=False)
    offer = st.container()
    kind = st.radio(
        "Format",
        list(EXPORTS),
        format_func=lambda name: EXPORTS[name].title,
        captions=[each.description for each in EXPORTS.values()],
        label_visibility="collapsed",
    )

    def write(out: BinaryIO, progress: Progress) -> None:
        # Made at the click, so that it holds the answers given since this page was drawn.
        latest = workspace.current()
        EXPORTS[kind].write(outputs.labelled(project, latest, progress), latest.answers, out)

    with offer:
        name = f"{project.path.stem}-{'labels' if kind in ('csv', 'parquet') else kind}"
        label = f"Download {EXPORTS[kind].title}"
        widgets.long_download(label, write, name + EXPORTS[kind].suffix, type="primary")

with detector:
    st.subheader("Detector", anchor=False)
    offer = st.container()
    history = st.checkbox(
        "Include each series’ recent values, so that it can judge a day alone", True
    )
    with offer:
        widgets.download(
            "Download the detector",
            lambda: workspace.current().detector(history).to_json().encode(),
            "detector.json",
        )
    st.markdown("It flags new rows and series as this model would. The file holds no code.")
    ssal = "ssal" if access.needs_sign_in() else launch.command()  # a team is on other machines
    st.code(f"{ssal} score detector.json new-data/ -o flagged.csv", "bash", wrap_lines=True)
    st.code(
        'from ssal_core import Detector\n\ndetector = Detector.load("detector.json")\n'
        'flags = detector.predict(new_rows, "name of their series")',
        "python",
    )
