"""The one browser component that draws a series, and the requests that it sends back."""

from collections.abc import Mapping
from typing import Any

import streamlit as st

from ssal_core.evaluation import palette
from ssal_core.project.snapshot import Snapshot
from ssal_core.ui import chart_data
from ssal_core.ui.outbox import checked_span
from ssal_core.ui.server import ASSETS

SCRIPT = f"""
const loaded = import(new URL("{ASSETS}/main.js", location.href));
export default (component) => {{ loaded.then((main) => main.render(component)); }};
"""
COLOURS = {
    "marks": palette.MARKS,
    "question": palette.QUESTION,
    "model": palette.MODEL,
    "anomalous": palette.ANOMALOUS,
    "normal": palette.NORMAL,
}


def request(key: str, project_key: str) -> Mapping[str, Any]:
    """What the component last said. A tab left open on another project is not listened to."""
    said = (st.session_state.get(f"{key}-{project_key}") or {}).get("request") or {}
    return said if said.get("project") == project_key else {}


def show(key: str, project_key: str, snapshot: Snapshot, reply: dict[str, Any]) -> str | None:
    """Draw the component with the reply to its request. Returns a page that it asks to go to."""
    said = request(key, project_key)
    if view := said.get("view"):
        name, start, stop = checked_span(view["span"], snapshot)
        reply["detail"] = chart_data.stretch(snapshot.series(name), view["shown"], start, stop)
        reply["detail"]["shown"] = view["shown"]
    reply |= {"project": project_key, "screen": key, "to": said.get("id"), "colours": COLOURS}
    component = st.components.v2.component("ssal_chart", js=SCRIPT, isolate_styles=False)
    result = component(
        key=f"{key}-{project_key}",
        data=reply,
        on_request_change=lambda: None,
        on_goto_change=lambda: None,
    )
    return result.get("goto")
