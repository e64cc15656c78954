"""How good the model is: against true labels, or by an audit."""

import streamlit as st

from ssal_core.project import audits, scoring
from ssal_core.ui import session, widgets
from ssal_core.ui.screens import audit_panel, own_detector_panel, scoring_panel

current = session.opened()
project, snapshot = current.project, session.snapshot(current)
session.heading("Evaluation", current)
if snapshot.has_truth:
    scoring_panel.show(current, snapshot)
    with st.expander("The estimate without true labels, and audits", bool(audits.kept(project))):
        audit_panel.show(project, snapshot)
else:
    widgets.lead(audit_panel.lead(snapshot))
    audit_panel.show(project, snapshot)
    st.subheader("Detectors, on the rows that are checked", anchor=False)
    if scoring.scope_of(snapshot).series:
        scoring_panel.show(current, snapshot)
    else:
        st.markdown("Once you have checked some rows, detectors are scored on them here.")
        own_detector_panel.show(project, snapshot)
