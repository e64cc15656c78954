"""“Find similar”: the nearest shapes to an anomaly, to accept or reject in bulk."""

from dataclasses import replace
from uuid import uuid4

import streamlit as st

from ssal_core.data.answers import Answer, Verdict
from ssal_core.data.notes import counted
from ssal_core.data.ranges import Span
from ssal_core.project import review
from ssal_core.project.snapshot import Snapshot
from ssal_core.ui import session, widgets

SHOWN, ACROSS = 12, 4


def open_for(current: session.Opened, snapshot: Snapshot, example: Span, kind: str) -> None:
    found = review.similar(snapshot, example, SHOWN)
    _grid(current, snapshot, example, kind, found, uuid4().hex)


@st.dialog("Similar shapes", width="large")
def _grid(
    current: session.Opened,
    snapshot: Snapshot,
    example: Span,
    kind: str,
    found: list[Span],
    token: str,
) -> None:
    """The ranges are fixed while the dialog is open, and `token` saves them only once."""
    if not found:
        st.info("Nothing unanswered looks like this.")
        return
    st.markdown(
        f"Nearest to **{widgets.where(snapshot.series(example[0]), example[1])}**. "
        "Untick any that you are unsure of: they stay as they are."
    )
    ticked = []
    columns = [column for _ in range(0, len(found), ACROSS) for column in st.columns(ACROSS)]
    for index, (span, column) in enumerate(zip(found, columns, strict=False)):
        with column.container(gap=None):
            widgets.thumbnail(snapshot, span)
            label = widgets.where(snapshot.series(span[0]), span[1])
            if st.checkbox(f":small[{label}]", True, key=f"{token} {index}"):
                ticked.append(span)
    verdict: Verdict | None = None
    with st.container(horizontal=True):
        ranges = counted(len(ticked), "range")
        if st.button(f"Accept {ranges} as anomalous", type="primary", disabled=not ticked):
            verdict = "anomalous"
        if st.button(f"Reject {ranges} as normal", disabled=not ticked):
            verdict = "normal"
    if verdict:
        answers = [Answer(*span, verdict, who=session.who(), purpose="similar") for span in ticked]
        if verdict == "anomalous":
            answers = [replace(a, ranges=(a.span[1:],), type=kind) for a in answers]
        with session.reporting():
            current.project.log.add(answers, token, snapshot.history.edition)
            st.session_state["news"] = f"Saved {ranges} as {verdict}. One Undo takes them all back."
            st.rerun()
