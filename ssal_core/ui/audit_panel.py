"""The audit's part of the Evaluation page."""

import streamlit as st

from ssal_core.evaluation.audit import CALM, estimate
from ssal_core.project import audits
from ssal_core.project.snapshot import Snapshot
from ssal_core.ui import session
from ssal_core.ui.text import counted

FIGURES = {
    "precision": ("Precision", "The share of the flagged windows that are anomalous."),
    "recall": ("Recall", "The share of the anomalous windows that are flagged."),
    "recall_if_calm": (
        "Recall, if calm windows are normal",
        "Recall among the flagged windows and the most suspicious of the others.",
    ),
}


def show(current: session.Opened, snapshot: Snapshot) -> None:
    project = current.project
    st.markdown(
        "You answer a random sample of windows, some that the model "
        "flags and some that it does not, without seeing which. The model never learns from these."
    )
    if drawn := project.database.get("audit"):
        left, strata = len(audits.unanswered(project)), audits.strata(project)
        st.markdown(
            f"**{len(drawn['sample']) - left} of {len(drawn['sample'])} answered**, on the model "
            f"as it was after {counted(drawn['after'], 'answer')}."
        )
        estimates = estimate(strata)
        for column, (name, (title, meaning)) in zip(st.columns(3), FIGURES.items(), strict=True):
            with column.container(border=True, gap=None):
                found = estimates.get(name)
                st.metric(title, f"{found.value:.0%}" if found else "–", help=meaning)
                interval = found and f"95% interval: {found.low:.0%} to {found.high:.0%}"
                st.caption(interval or "Needs more answers")
        if "recall" in estimates and strata[CALM].windows:
            st.caption(
                f"Recall's interval is wide because {counted(strata[CALM].asked, 'answer')} cannot "
                f"rule out rare anomalies among {strata[CALM].windows:,} calm windows."
            )
        if left and st.button(f"Answer the other {left}", type="primary"):
            st.switch_page("pages/audit.py")
    with st.container(horizontal=True, vertical_alignment="bottom"):
        questions = st.number_input("Questions", 10, 2000, 50, 10, width=160)
        label = "Start a new audit" if drawn else "Start the audit"
        if st.button(label, type="secondary" if drawn else "primary"):
            audits.start(project, snapshot, questions)
            st.switch_page("pages/audit.py")
