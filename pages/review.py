"""Work through the incidents, and whatever was missed, until the labels are right."""

import streamlit as st

from ssal_core.ui import session
from ssal_core.ui.screens import reviewing

current = session.opened()
session.snapshot(current, fresh=False)
if news := st.session_state.pop("news", None):
    st.toast(news)
reviewing.screen(current)
