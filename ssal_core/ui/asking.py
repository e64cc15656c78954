"""The question screen, for labelling and for the audit."""

from collections.abc import Callable, Mapping
from functools import cache
from typing import Any

import numpy as np
import streamlit as st

from ssal_core.data.answers import Purpose
from ssal_core.data.series import Labelling, Source
from ssal_core.errors import SsalError
from ssal_core.learning.labelling import suspect_points
from ssal_core.learning.state import ANOMALOUS, UNKNOWN
from ssal_core.project import audits
from ssal_core.project.desk import Question, Visit
from ssal_core.project.snapshot import Snapshot
from ssal_core.ui import chart, chart_data, outbox, session

PAGES = {name: f"pages/{name}.py" for name in ("review", "export", "evaluation")}


@st.fragment
def screen(current: session.Opened, purpose: Purpose) -> None:
    """Only this fragment runs for an answer, and the browser does not wait for it."""
    snapshot = current.workspace.snapshot
    assert snapshot is not None
    said = chart.request(purpose, current.key)
    receipt = outbox.deliver(
        said.get("outbox", []), current.project, snapshot, session.who(), purpose
    )
    reply: dict[str, Any] = {"mode": "ask", "saved": receipt.saved, "error": receipt.error}
    if said:
        try:
            reply |= _reply(current, snapshot, said, receipt, purpose == "audit")
        except SsalError as error:
            reply["error"] = str(error)
    if page := chart.show(purpose, current.key, snapshot, reply):
        st.switch_page(PAGES[page])


def _reply(
    current: session.Opened,
    snapshot: Snapshot,
    said: Mapping[str, Any],
    receipt: outbox.Receipt,
    audit: bool,
) -> dict[str, Any]:
    busy = current.workspace.refresh() or current.workspace.snapshot is not snapshot
    undone = [span for outcome in receipt.saved.values() for span in outcome.get("undone", [])]
    showing = next(iter(undone), said["showing"])
    visit = Visit(
        tab=said["tab"],
        who=session.who(),
        showing=showing and outbox.checked_span(showing, snapshot),
        holding=[outbox.checked_span(span, snapshot) for span in said["holding"]],
        audit=audit,
        reopen=said["reopen"],
    )
    queue = current.desk.questions(visit, snapshot)
    drawn = {tuple(span) for span in said["drawn"]}

    @cache
    def labelling(name: str) -> Labelling:
        # With the latest answers, which the snapshot may not have learned yet.
        own = [answer for answer in current.project.log.cached() if answer.series == name]
        return snapshot.untyped_labelling(name, own)

    return {
        "queue": [
            _card(snapshot, labelling, question, question.span in drawn) for question in queue
        ],
        "busy": busy,
        "trouble": current.workspace.error,
        "stop": None if audit or said["goOn"] else snapshot.stop_reason,
        "types": outbox.type_names(current.project, snapshot),
        "progress": _audit_progress(current) if audit else _progress(current, snapshot),
        "title": current.project.title,
        "who": session.who(),
    }


def _card(
    snapshot: Snapshot, labelling: Callable[[str], Labelling], question: Question, drawn: bool
) -> dict[str, Any]:
    """One question. Hidden labels are never part of it."""
    name, start, stop = question.span
    series, scores = snapshot.series(name), snapshot.point_scores(name)
    shown = chart_data.shown_variables(scores, start, stop)
    card: dict[str, Any] = {
        "span": question.span,
        "reason": question.reason,
        "generated": series.generated,
        "marks": {},
        "suspects": [],
        "probability": None,
    }
    if not drawn:
        card["picture"] = chart_data.picture(series, shown, start, stop)
    if not question.blind:
        suspects = suspect_points(scores[start:stop]) & ~np.isnan(series.values[start:stop])
        card["marks"] = chart_data.label_marks(labelling(name), start)
        card["suspects"] = [
            [index, start + row, series.values[start + row, index]]
            for row, index in np.argwhere(suspects).tolist()
        ]
        card["probability"] = snapshot.loop.probability(question.span)
    return card


def _progress(current: session.Opened, snapshot: Snapshot) -> dict[str, Any]:
    state = snapshot.loop.state
    given = [a for a in current.project.log.cached() if a.purpose not in ("audit", "import")]
    verdicts = [answer for answer in given if answer.verdict != "skip"]
    curve = sorted(current.workspace.curve.items())
    return {
        "answers": len(verdicts),
        "skipped": len(given) - len(verdicts),
        "simulated": sum(answer.source == Source.SIMULATED for answer in given),
        "windows": int(state.lesson.trainable.sum()),
        "byAnswers": int(np.count_nonzero(state.lesson.answered != UNKNOWN)),
        "bySelfTraining": int(np.count_nonzero(state.pseudo != UNKNOWN)),
        "flagged": int(np.count_nonzero(state.flags[state.lesson.trainable] == ANOMALOUS)),
        "change": snapshot.change,
        "curve": curve[:: len(curve) // 200 + 1] + curve[-1:],
        "heldOut": len(snapshot.held_out),
        "expert": any(series.truth is not None for series in snapshot.dataset),
    }


def _audit_progress(current: session.Opened) -> dict[str, Any]:
    total = len(current.project.database.get("audit")["sample"])
    return {"audit": [total - len(audits.unanswered(current.project)), total]}
