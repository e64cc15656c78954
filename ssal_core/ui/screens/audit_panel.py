"""The Evaluation page's estimate of how good the labels are, and the audit that sharpens it."""

import streamlit as st

from ssal_core.learning.quality import Estimate
from ssal_core.project import audits
from ssal_core.project.snapshot import Snapshot
from ssal_core.ui import session


def _figure(count: Estimate, share: Estimate, meaning: str) -> tuple[str, str]:
    shares = f"{share.low:.0%} to {share.high:.0%} {meaning}"
    return f"{count.value:,.0f}", f"{count.low:,.0f} to {count.high:,.0f}, so {shares}"


def show(current: session.Opened, snapshot: Snapshot) -> None:
    project, quality = current.project, snapshot.quality()
    drawn, left = len(audits.sample(project)), len(audits.unanswered(project))
    checked = f"{snapshot.checked_share:.0%} of all points are checked"
    figures = {
        "Checked incidents": (f"{quality.checked:,}", checked),
        "Unchecked incidents": (f"{quality.unchecked:,}", "Labelled by the model alone"),
        "Likely false": _figure(quality.false, quality.precision, "of the labelled ones are real"),
        "Likely missed": _figure(quality.missed, quality.recall, "of the real ones are found"),
    }
    for column, (title, (value, about)) in zip(st.columns(4), figures.items(), strict=True):
        with column.container(border=True, gap=None, height="stretch"):
            st.metric(title, value)
            st.caption(about)
    if drawn > left:
        st.markdown(
            f"The ranges are 95% intervals, from the model's probabilities and the audit: "
            f"**{drawn - left} of {drawn} answered**."
        )
    else:
        st.markdown(
            "So far this is the model's own opinion. An audit puts it to the test: you mark the "
            "events in a random sample of windows, without seeing the model's. "
            "It never learns from these."
        )
    if earlier := audits.earlier_window_audit(project):
        flagged, others = (
            f"{found} of {found + earlier[was_flagged, 'normal']}"
            for was_flagged in (True, False)
            for found in [earlier[was_flagged, "anomalous"]]
        )
        windows = f"{flagged} flagged windows and {others} others"
        st.caption(f"An earlier audit found anomalies in {windows}.")
    with st.container(horizontal=True, vertical_alignment="bottom"):
        if left and st.button(f"Answer the other {left}", type="primary"):
            st.switch_page("pages/audit.py")
        questions = st.number_input("Questions", 10, 2000, 50, 10, width=160)
        label = "Start a new audit" if drawn else "Start the audit"
        if st.button(label, type="secondary" if drawn else "primary"):
            audits.start(project, snapshot, questions)
            st.switch_page("pages/audit.py")
