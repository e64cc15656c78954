"""The Review screen: a queue of incidents, possible misses or whole series, with its list."""

from collections import defaultdict
from collections.abc import Mapping
from itertools import islice
from typing import Any
from uuid import uuid4

import streamlit as st

from ssal_core.data.notes import counted
from ssal_core.data.ranges import Span, meet
from ssal_core.data.series import UNTYPED
from ssal_core.learning.learner import Question
from ssal_core.project import anomaly_types, news, overview, queues
from ssal_core.project.leases import AHEAD
from ssal_core.project.queues import Item
from ssal_core.project.snapshot import Snapshot
from ssal_core.ui import session
from ssal_core.ui.charts import chart, outbox, progress_data
from ssal_core.ui.charts.cards import Cards
from ssal_core.ui.charts.chart_data import moment
from ssal_core.ui.screens import similar_grid

MOST_ROWS = 120


@st.fragment
def screen(current: session.Opened) -> None:
    def reply(snapshot: Snapshot, said: Mapping[str, Any], cards: Cards) -> dict[str, Any]:
        listed = queues.items(snapshot, said["queue"], queues.Filters(**said["filters"]))
        if said["queue"] == queues.NEW:
            new = news.visit(current.project, snapshot, session.who())
            listed = queues.within(snapshot, listed, new)
        showing = _showing(snapshot, said)
        at = next((i for i, item in enumerate(listed) if item.span == showing), None)
        queue = (
            []
            if showing is None
            else [queues.item_at(snapshot, showing) if at is None else listed[at]]
        )
        done = defaultdict(list)
        for span in [*said["passed"], *(item.span for item in queue)]:
            done[span[0]].append(span)
        onward = listed[at or 0 :] + listed[: at or 0]
        left = (i for i in onward if not any(meet(i.span, span) for span in done[i.span[0]]))
        queue += islice(left, AHEAD + 1 - len(queue))
        first = max((at or 0) - MOST_ROWS // 3, 0)
        answer = {
            "queue": [_card(item, cards) for item in queue],
            "progress": progress_data.standing(snapshot),
            "rows": [_row(snapshot, item) for item in listed[first : first + MOST_ROWS]],
            "listed": len(listed),
            "offer": st.session_state.get("offer"),
            "queues": list(queues.QUEUES),
            "allTypes": [UNTYPED, *anomaly_types.in_use(snapshot)],
        }
        if said["seriesKnown"] != len(snapshot.dataset):
            answer["series"] = list(snapshot.positions)
        if said["overview"]:
            answer["overview"] = _overview(snapshot)
        return answer

    result = chart.converse(current, "review", "review", reply)
    if (asked := result.get("similar")) and (snapshot := current.workspace.snapshot):
        similar_grid.open_for(
            current, snapshot, outbox.checked_span(asked["span"], snapshot), asked["type"]
        )
    if result.get("goto"):
        st.switch_page("pages/export.py")


def go_to(queue: str) -> None:
    """Open the page on this queue. The token makes the tab switch only once."""
    st.session_state["offer"] = {"queue": queue, "token": uuid4().hex}
    st.switch_page("pages/review.py")


def _showing(snapshot: Snapshot, said: Mapping[str, Any]) -> Span | None:
    if place := said["place"]:  # a click on the overview
        series = snapshot.series(outbox.checked_span([place[0], 0, 1], snapshot)[0])
        rows = overview.bin_rows(series, overview.common_times(snapshot.dataset))
        first, last = rows[[max(place[1] - 1, 0), min(place[1] + 2, overview.BINS)]].tolist()
        row = min((first + last) // 2, len(series) - 1)
        return queues.span_at(snapshot, series.name, row, (last - first) // 2)
    return said["showing"] and outbox.checked_span(said["showing"], snapshot)


def _card(item: Item, cards: Cards) -> dict[str, Any]:
    card = cards.card(Question(*item.span, list(item.drawn), "")) | {"kind": item.kind}
    if answer := item.answer:
        card["given"] = {
            name: getattr(answer, name) for name in ("who", "type", "variables", "note")
        }
    return card


def _row(snapshot: Snapshot, item: Item) -> dict[str, Any]:
    name, start, stop = item.span
    series, answer = snapshot.series(name), item.answer
    facts = [moment(series, start), counted(stop - start, "point")]
    if item.kind == "series":
        facts = [counted(len(item.drawn), "unchecked incident")]
    if answer:
        facts += [answer.type, ", ".join(answer.variables), answer.note]
    verdict = answer and {
        "anomalous": "✓ anomalous",
        "skip": "skipped",
        "excluded": "bad data",
    }.get(answer.verdict, "normal")
    return {
        "span": item.span,
        "facts": " · ".join(filter(None, facts)),
        "verdict": verdict,
        "chance": item.chance,
    }


def _overview(snapshot: Snapshot) -> dict[str, Any]:
    times = overview.common_times(snapshot.dataset)
    ends = (
        None
        if times is None
        else times[[0, overview.BINS // 2, -1]].astype("datetime64[ms]").astype(int).tolist()
    )
    return {
        "rows": [(row + ord("0")).tobytes().decode() for row in overview.states(snapshot)],
        "times": ends,
    }
