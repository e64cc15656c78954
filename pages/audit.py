"""Answer the audit's random sample."""

import streamlit as st

from ssal_core.project import audits
from ssal_core.ui import session
from ssal_core.ui.screens import asking

current = session.opened()
if audits.latest(current.project) is None:
    st.switch_page("pages/evaluation.py")
session.snapshot(current, fresh=False)
asking.screen(current, "audit")
