"""How good the model is: against true labels, or by an audit."""

import streamlit as st

from ssal_core.ui import audit_panel, scoring_panel, session

current = session.opened()
snapshot = session.snapshot(current)
if any(series.truth for series in snapshot.dataset):
    session.heading("Evaluation", current, "How well the model finds the anomalies.")
    scoring_panel.show(current, snapshot)
    with st.expander("Audit by sample", expanded=current.project.database.get("audit") is not None):
        audit_panel.show(current, snapshot)
else:
    session.heading("Evaluation", current, "This data came without labels, so audit the model.")
    audit_panel.show(current, snapshot)
