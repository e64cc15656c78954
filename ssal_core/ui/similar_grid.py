"""“Find similar”: the nearest shapes to an anomaly, to accept or reject in bulk."""

from dataclasses import replace
from uuid import uuid4

import streamlit as st

from ssal_core.data.answers import Answer, Verdict
from ssal_core.learning.loop import Span
from ssal_core.project import review
from ssal_core.project.snapshot import Snapshot
from ssal_core.ui import session, widgets
from ssal_core.ui.text import counted

SHOWN, ACROSS = 12, 4


def open_for(current: session.Opened, snapshot: Snapshot, example: Answer) -> None:
    found = review.similar(snapshot, (example.series, example.start, example.stop), SHOWN)
    _grid(current, snapshot, example, found, uuid4().hex)


@st.dialog("Similar shapes", width="large")
def _grid(
    current: session.Opened, snapshot: Snapshot, example: Answer, found: list[Span], token: str
) -> None:
    """The windows are fixed while the dialog is open, and `token` saves them only once."""
    if not found:
        st.info("Every other window has been answered.")
        return
    st.markdown(
        f"Nearest to **{widgets.where(snapshot.series(example.series), example.start)}**. "
        "Untick any that you are unsure of: they stay as they are."
    )
    ticked = []
    columns = [column for _ in range(0, len(found), ACROSS) for column in st.columns(ACROSS)]
    for index, (span, column) in enumerate(zip(found, columns, strict=False)):
        with column.container(gap=None):
            widgets.thumbnail(snapshot, span)
            label = widgets.where(snapshot.series(span[0]), span[1])
            ticked += [span] * st.checkbox(f":small[{label}]", True, key=f"{token} {index}")
    verdict: Verdict | None = None
    with st.container(horizontal=True):
        windows = counted(len(ticked), "window")
        if st.button(f"Accept {windows} as anomalous", type="primary", disabled=not ticked):
            verdict = "anomalous"
        if st.button(f"Reject {windows} as normal", disabled=not ticked):
            verdict = "normal"
    if verdict:
        answers = [Answer(*span, verdict, who=session.who(), purpose="similar") for span in ticked]
        kind = example.type if verdict == "anomalous" else ""
        with session.reporting():
            current.project.log.add([replace(answer, type=kind) for answer in answers], token)
            st.session_state["news"] = (
                f"Saved {windows} as {verdict}. One Undo takes them all back."
            )
            st.rerun()
