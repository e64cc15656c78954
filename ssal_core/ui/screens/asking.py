"""The question screen, for labelling and for the audit."""

import time
from collections.abc import Mapping
from typing import Any

import streamlit as st

from ssal_core.data.answers import Purpose
from ssal_core.project import audits
from ssal_core.project.leases import LEASE_SECONDS, TabRequest
from ssal_core.project.snapshot import Snapshot
from ssal_core.ui import session
from ssal_core.ui.charts import chart, outbox, progress_data
from ssal_core.ui.charts.cards import Cards

PAGES = {name: f"pages/{name}.py" for name in ("review", "export", "evaluation")}


@st.fragment
def screen(current: session.Opened, purpose: Purpose) -> None:
    """Only this fragment runs for an answer, and the browser does not wait for it."""

    def questions(snapshot: Snapshot, said: Mapping[str, Any], cards: Cards) -> dict[str, Any]:
        request = TabRequest(
            tab=said["tab"],
            who=session.who(),
            showing=said["showing"] and outbox.checked_span(said["showing"], snapshot),
            holding=[outbox.checked_span(span, snapshot) for span in said["holding"]],
            audit=purpose == "audit",
            reopen=said["reopen"],
        )
        queue = [cards.card(question) for question in current.leases.questions(request, snapshot)]
        if request.audit and (audit := audits.latest(current.project)):
            counts = [len(audit.judged), audit.skipped, len(audit.sample)]
            return {"queue": queue, "progress": {"audit": counts}}
        more = {
            "change": progress_data.change(snapshot),
            "curves": progress_data.curves(current.workspace.curve),
        }
        stop = None if said["goOn"] else snapshot.stop_reason
        return {"queue": queue, "progress": progress_data.standing(snapshot) | more, "stop": stop}

    def unless_unchanged(
        snapshot: Snapshot, said: Mapping[str, Any], cards: Cards
    ) -> dict[str, Any]:
        """Most requests are polls that find everything as it was. Leases still need renewing."""
        curve, wanted = current.workspace.curve, {**said, "id": None, "outbox": None}
        age = time.monotonic() // (LEASE_SECONDS / 3), curve and len(curve.random)
        state = snapshot, current.project.log.cached(), session.who(), wanted, age
        if st.session_state.get("last reply", (None,))[0] != state:
            st.session_state["last reply"] = state, questions(snapshot, said, cards)
        return st.session_state["last reply"][1]

    replier = questions if purpose == "audit" else unless_unchanged
    if page := chart.converse(current, purpose, "ask", replier).get("goto"):
        st.switch_page(PAGES[page])
