"""The one browser component that draws a series, and the requests that it sends back."""

from collections.abc import Callable, Mapping
from functools import lru_cache
from itertools import count
from typing import Any
from uuid import uuid4

import streamlit as st

from ssal_core.data.answers import Purpose
from ssal_core.data.series import Series
from ssal_core.errors import SsalError
from ssal_core.evaluation import palette
from ssal_core.learning.learner import Question
from ssal_core.project import anomaly_types
from ssal_core.project.snapshot import Snapshot
from ssal_core.ui import session
from ssal_core.ui.charts import outbox
from ssal_core.ui.charts.cards import Cards
from ssal_core.ui.server.asgi import ASSETS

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
    "usual": palette.HIT,
    "echoes": [palette.NORMAL, palette.QUESTION],
}
SERVER, REPLIES = uuid4().hex, count()  # replies are numbered afresh after a restart
Replier = Callable[[Snapshot, Mapping[str, Any], Cards], dict[str, Any]]


def converse(
    current: session.Opened, purpose: Purpose, mode: str, replier: Replier
) -> Mapping[str, Any]:
    """Save what the component sent, and reply. Returns what it asks the page to do."""
    workspace, said = current.workspace, _request(purpose, current.key)
    snapshot = workspace.snapshot
    assert snapshot is not None
    receipt = outbox.deliver(
        said.get("outbox", []), current.project, snapshot, session.who(), purpose
    )
    reply: dict[str, Any] = {"mode": mode, "saved": receipt.saved, "error": receipt.error}
    if undone := [span for outcome in receipt.saved.values() for span in outcome.get("undone", [])]:
        # Its question comes back, with what the model proposes without that answer.
        snapshot, said = (
            workspace.wait(1) or snapshot,
            {**said, "showing": undone[0], "place": None},
        )
    try:
        if current.project.revision != snapshot.revision:  # the log may speak of rows it lacks
            snapshot = workspace.current()
        reply["edition"] = snapshot.history.edition
        # A tab that counts rows as they were before is told so, and asks afresh.
        if said and said.get("edition", 0) == reply["edition"]:
            reply["busy"] = workspace.refresh() or workspace.snapshot is not snapshot
            cards = Cards(snapshot, current.project.log.cached(), said)
            reply |= replier(snapshot, said, cards) | _detail(snapshot, said, cards)
            reply |= {
                "trouble": workspace.error,
                "types": anomaly_types.on_keys(current.project, snapshot),
                "variables": _variable_names(tuple(snapshot.dataset)),
                "title": current.project.title,
                "who": session.who(),
            }
    except SsalError as error:
        reply["error"] = str(error)
    return _show(purpose, current.key, reply)


def viewer(
    current: session.Opened, snapshot: Snapshot, name: str, marks: dict, lanes: dict[str, dict]
) -> None:
    """A whole series, only to look at. `lanes` gives some variables marks of their own instead."""
    said = _request("view", current.key)
    cards = Cards(snapshot, snapshot.answers, {**said, "pins": list(lanes)})
    card = cards.card(Question(name, 0, len(snapshot.series(name)), [], "", blind=True))
    reply = {"mode": "view", "card": card | {"marks": marks, "lanes": lanes or None}}
    if (said.get("view") or {"span": [None]})["span"][0] == name:
        reply |= _detail(snapshot, said, cards)
    _show("view", current.key, reply)


def _request(key: str, project_key: str) -> Mapping[str, Any]:
    """What the component last said. A tab left open on another project is not listened to."""
    said = (st.session_state.get(f"{key}-{project_key}") or {}).get("request") or {}
    return said if said.get("project") == project_key else {}


def _detail(snapshot: Snapshot, said: Mapping[str, Any], cards: Cards) -> dict[str, Any]:
    if not (view := said.get("view")):
        return {}
    return {
        "detail": cards.detail(
            outbox.checked_span(view["span"], snapshot), view["shown"], view["marked"]
        )
    }


def _show(key: str, project_key: str, reply: dict[str, Any]) -> Mapping[str, Any]:
    to = _request(key, project_key).get("id")
    envelope = {"project": project_key, "screen": key, "to": to, "colours": COLOURS}
    component = st.components.v2.component("ssal_chart", js=SCRIPT, isolate_styles=False)
    return component(
        key=f"{key}-{project_key}",
        data=reply | envelope | {"server": SERVER, "number": next(REPLIES)},
        on_request_change=lambda: None,
        on_goto_change=lambda: None,
        on_similar_change=lambda: None,
    )


@lru_cache(maxsize=1)
def _variable_names(dataset: tuple[Series, ...]) -> list[str]:
    """In the order of their keys, which is thus the same for every question."""
    names = (name for series in dataset if len(series.variables) > 1 for name in series.variables)
    return list(dict.fromkeys(names))[:8]
