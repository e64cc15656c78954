"""Pieces that several pages use."""

import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from html import escape
from typing import Any, Literal

import pandas as pd
import streamlit as st

from ssal_core.data.ranges import Range, Span, as_ranges
from ssal_core.data.series import Series
from ssal_core.evaluation.palette import ANOMALOUS, QUESTION
from ssal_core.evaluation.sketch import sketch
from ssal_core.parallel import Progress
from ssal_core.project.jobs import Job
from ssal_core.project.snapshot import Snapshot
from ssal_core.ui.charts.chart_data import moment
from ssal_core.ui.server import downloads
from ssal_core.ui.text import plain


@contextmanager
def progress_bar(doing: str) -> Iterator[Progress]:
    """A bar that appears only if the work turns out to be slow."""
    holder, due = st.empty(), time.monotonic() + 0.3

    def report(done: int, total: int) -> None:
        nonlocal due
        if time.monotonic() > due:
            due = time.monotonic() + 0.1
            holder.progress(min(done / max(total, 1), 1.0), f"{plain(doing)}…")

    try:
        yield report
    finally:
        holder.empty()


def job_status(job: Job | None, after_cancel: str) -> None:
    """A running job's progress and its Cancel button, or how the last one ended."""
    if job is None:
        return
    if job.running:
        _watch(job)
    elif job.error:
        st.error(plain(job.error))
    elif job.cancelled:
        st.info(after_cancel)


@st.fragment(run_every=0.5)
def _watch(job: Job) -> None:
    if not job.running:
        st.rerun()
    with st.container(horizontal=True, vertical_alignment="bottom"):
        doing = "Stopping" if job.cancelled else job.stage
        share = job.done / max(job.total, 1)
        st.progress(share, f"{doing}: {share:.0%}. It goes on if you leave this page.")
        st.button("Cancel", on_click=job.cancel, disabled=job.cancelled)


def pick_row(
    table: pd.DataFrame,
    key: str,
    on_pick: Callable[[pd.Series], None],
    columns: Mapping[str, Any],
    height: int | Literal["stretch"],
) -> None:
    """A table in which a click on any cell picks the row, as the row was when it was drawn."""

    def picked() -> None:
        if cells := st.session_state[key]["selection"]["cells"]:
            on_pick(table.iloc[cells[0][0]])

    st.dataframe(
        table,
        key=key,
        on_select=picked,
        selection_mode="single-cell",
        hide_index=True,
        column_order=list(columns),
        column_config=dict(columns),
        height=height,
        placeholder="–",
    )


def thumbnail(
    snapshot: Snapshot, span: Span, marked: Sequence[Range] | None = None, width: int = 300
) -> None:
    """A small plot of a span and its surroundings. It is highlighted, or else what is `marked`."""
    _, start, stop = span
    column, reach = snapshot.suspect_values(span), max(stop - start, 36)
    bands = {QUESTION: as_ranges([span[1:]])}
    if marked is not None:
        bands, reach = {ANOMALOUS: as_ranges(marked)}, 12
    st.image(sketch(column, start - reach, stop + reach, bands, width), width="stretch")


def lead(sentence: str) -> None:
    st.html(f'<p class="ssal-lead">{escape(sentence)}</p>')


def where(series: Series, start: int) -> str:
    return plain(f"{series.name}, {moment(series, start)}")


def download(label: str, make: Callable[[], bytes], name: str, **looks: Any) -> None:
    long_download(label, lambda out, progress: out.write(make()), name, **looks)


def long_download(label: str, write: downloads.Writer, name: str, **looks: Any) -> None:
    """The button shows the progress that `write` reports."""
    address = downloads.address(name, write)
    st.link_button(label, address, key=address, icon=":material/download:", **looks)
