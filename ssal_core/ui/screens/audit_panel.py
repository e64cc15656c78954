"""The Evaluation page's estimate of how good the labels are, and the audits that test it."""

from collections.abc import Sequence

import pandas as pd
import streamlit as st

from ssal_core.data.notes import counted
from ssal_core.evaluation.report import html_table
from ssal_core.learning.quality import Estimate
from ssal_core.learning.setting_specs import describe_settings
from ssal_core.project import audits
from ssal_core.project.audits import Audit
from ssal_core.project.project import Project
from ssal_core.project.snapshot import Snapshot

TITLES = [
    ("Audit", ""),
    ("Begun", ""),
    ("The model that it measured", ""),
    ("Answered", "Skipped questions say nothing about the model."),
    ("Incidents", "In the labels, when the audit began."),
    ("False", "In those labels, with a 95% interval."),
    ("Missed", "By those labels, with a 95% interval."),
    ("Since then", ""),
]


def lead(snapshot: Snapshot) -> str:
    quality = snapshot.quality()
    held = counted(quality.incidents, "incident")
    basis = "audits and the model" if snapshot.audit.missed.expected else "the model's own opinion"
    false, missed = round(quality.false.value), round(quality.missed.value)
    return (
        f"The labels hold {held}, {quality.checked:,} of them checked. Going by {basis}, about "
        f"{false:,} may be false, and about {missed:,} more may have been missed."
    )


def show(project: Project, snapshot: Snapshot) -> None:
    kept = audits.kept(project)
    _estimate(snapshot)
    counting = [a for a in audits.applying(kept, snapshot.learner.settings) if a.judged]
    if counting:
        answers = counted(sum(len(audit.judged) for audit in counting), "answer")
        st.markdown(
            f"The ranges are 95% intervals, from the model's probabilities and {answers} to "
            f"{counted(len(counting), 'audit')}."
        )
    else:
        st.markdown(
            "No audit has tested this model yet. In one, you mark the events in a random sample of "
            "windows, without seeing the model's. It never learns from these."
        )
    if kept:
        _table(kept, snapshot)
    _window_audit(project)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        left = len(kept[-1].unanswered) if kept else 0
        if left and st.button(f"Answer the other {left}", type="primary"):
            st.switch_page("pages/audit.py")
        questions = st.number_input("Questions", 10, 2000, 50, 10, width=160)
        label = "Start another audit" if kept else "Start the audit"
        if st.button(label, type="secondary" if left or counting else "primary"):
            audits.start(project, snapshot, questions)
            st.switch_page("pages/audit.py")


def _estimate(snapshot: Snapshot) -> None:
    def figure(count: Estimate, share: Estimate, meaning: str) -> tuple[str, str]:
        shares = f"{share.low:.0%} to {share.high:.0%} {meaning}"
        return f"{count.value:,.0f}", f"{count.low:,.0f} to {count.high:,.0f}, so {shares}"

    quality, checked = snapshot.quality(), f"{snapshot.checked_share:.0%} of all points are checked"
    figures = {
        "Checked incidents": (f"{quality.checked:,}", checked),
        "Unchecked incidents": (f"{quality.unchecked:,}", "Labelled by the model alone"),
        "Likely false": figure(quality.false, quality.precision, "of the labelled ones are real"),
        "Likely missed": figure(quality.missed, quality.recall, "of the real ones are found"),
    }
    for column, (title, (value, about)) in zip(st.columns(4), figures.items(), strict=True):
        with column.container(border=True, gap=None, height="stretch"):
            st.metric(title, value)
            st.caption(about)


def _table(kept: Sequence[Audit], snapshot: Snapshot) -> None:
    rows = [[str(number), *_row(audit, snapshot)] for number, audit in enumerate(kept, 1)]
    st.html(html_table(pd.DataFrame(rows[::-1]), TITLES, 0))


def _row(audit: Audit, snapshot: Snapshot) -> list[str]:
    answered = f"{len(audit.judged):,} of {len(audit.sample):,}"
    if audit.skipped:
        answered += f", {audit.skipped:,} skipped"
    if (model := audit.model) is None:
        return [audit.started, "Not recorded", answered, "–", "–", "–", "It no longer counts"]
    errors = [f"{e.value:,.0f} ({e.low:,.0f} to {e.high:,.0f})" for e in audit.errors() or ()]
    since = "The model is the same"
    if model.settings != snapshot.learner.settings:
        since = "Other settings: it no longer counts"
    elif not model.is_of(snapshot):
        since = "Other answers or data: it still guides the estimate"
    about = f"{describe_settings(model.settings)}, after {counted(len(model.answers), 'answer')}"
    return [audit.started, about, answered, f"{model.incidents:,}", *(errors or ["–", "–"]), since]


def _window_audit(project: Project) -> None:
    if earlier := audits.earlier_window_audit(project):
        flagged, others = (
            f"{found} of {found + earlier[was_flagged, 'normal']}"
            for was_flagged in (True, False)
            for found in [earlier[was_flagged, "anomalous"]]
        )
        windows = f"{flagged} flagged windows and {others} others"
        st.caption(f"An audit of windows, of an earlier model, found anomalies in {windows}.")
