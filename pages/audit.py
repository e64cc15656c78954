"""Answer the audit's random sample."""

import streamlit as st

from ssal_core.ui import asking, session

current = session.opened()
if current.project.database.get("audit") is None:
    st.switch_page("pages/evaluation.py")
session.snapshot(current, fresh=False)
asking.screen(current, "audit")
