"""Navigation. Start with `ssal`, or with `streamlit run app.py`."""

from pathlib import Path

import streamlit as st

from ssal_core.ui import session
from ssal_core.ui.server import asgi


def navigate() -> None:
    pages = {
        "": [
            st.Page("pages/home.py", title="Start", default=True),
            st.Page("pages/label.py", title="Label"),
            st.Page("pages/review.py", title="Review"),
            st.Page("pages/evaluation.py", title="Evaluation"),
            st.Page("pages/export.py", title="Export"),
            st.Page("pages/audit.py", title="Audit", visibility="hidden"),
        ],
        "Research": [
            st.Page("pages/experiments.py", title="Experiments"),
            st.Page("pages/features.py", title="Features"),
        ],
        "Project": [
            st.Page("pages/data.py", title="Add data"),
            st.Page("pages/projects.py", title="Projects"),
            st.Page("pages/team.py", title="Team"),
            st.Page("pages/settings.py", title="Settings"),
        ],
    }
    session.run(st.navigation(pages, position="top"))


# With a function as the entry point, a deep link cannot run a page without the shared set-up.
app = st.App(
    navigate,
    routes=asgi.routes(Path(__file__).with_name("pages")),
    middleware=asgi.middleware(),
    lifespan=asgi.lifespan,
)
