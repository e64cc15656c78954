"""How good the model is: against true labels, or by an audit."""

import streamlit as st

from ssal_core.evaluation.work import Truth
from ssal_core.project import outputs
from ssal_core.ui import session
from ssal_core.ui.screens import audit_panel, own_detector_panel, scoring_panel

current = session.opened()
snapshot = session.snapshot(current)
if outputs.has_truth(snapshot):
    session.heading("Evaluation", current, "How well the model finds the anomalies.")
    exported = Truth(snapshot.dataset, snapshot.learner.timeline).counts(
        snapshot.labelled, snapshot.said.excluded
    )
    st.markdown(
        f"The exported labels, answers included, have a **point F1 of {exported.f1:.2f}** over all "
        "labelled series. The tables are of the model alone."
    )
    scoring_panel.show(current, snapshot)
    with st.expander(
        "The estimate without hidden labels, and the audit",
        expanded=current.project.database.get("audit") is not None,
    ):
        audit_panel.show(current, snapshot)
else:
    session.heading(
        "Evaluation", current, "This data came without labels, so their quality is estimated."
    )
    audit_panel.show(current, snapshot)
    st.subheader("Your own detector", anchor=False)
    if outputs.scored_series(snapshot, held_out_only=False):
        scoring_panel.show(current, snapshot)
    else:
        st.markdown("Once you have checked some rows, detectors are scored on them here.")
        own_detector_panel.show(current.project, snapshot)
