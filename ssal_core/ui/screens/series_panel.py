"""The Evaluation page's list of series, beside the chart of the one that is picked."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
import streamlit as st

from ssal_core.data.notes import counted
from ssal_core.data.series import Series
from ssal_core.evaluation import report
from ssal_core.evaluation.comparison import Detect
from ssal_core.evaluation.outcomes import outcomes
from ssal_core.evaluation.scope import Scope
from ssal_core.project.snapshot import Snapshot
from ssal_core.ui import session, widgets
from ssal_core.ui.charts import chart, chart_data
from ssal_core.ui.text import plain

LISTED = ("series", "hits", "misses", "false_alarms", "f1")


@st.fragment
def show(
    current: session.Opened,
    snapshot: Snapshot,
    scope: Scope,
    table: pd.DataFrame,
    detectors: Mapping[str, Detect],
) -> None:
    state, granularity = st.session_state, table["granularity"].iloc[0]
    listing, drawing = st.columns([4, 5], gap="medium")
    with listing:
        model = st.selectbox("Flagged by", table["model"].unique(), key="examined model")
        own = table[table["model"] == model]
        own = own.iloc[(-own["misses"] - own["false_alarms"]).argsort(kind="stable")]
        st.caption("The most errors first. Click a series to draw it.")
        widgets.pick_row(
            own,
            f"by series {model} {granularity}",
            lambda row: state.update(examined=row["series"]),
            _columns(granularity),
            height=385,
        )
    picked = own[own["series"] == state.get("examined")]
    row = (picked if len(picked) else own).iloc[0]
    series = next(each for each in scope.series if each.name == row["series"])
    with drawing:
        found = counted(row["hits"], "hit"), counted(row["misses"], "miss", "misses")
        st.markdown(
            f"**{plain(series.name)}**: {', '.join(found)} and "
            f"{counted(row['false_alarms'], 'false alarm')}, in {report.COUNTED[granularity]}."
        )
        _draw(
            current, snapshot, series, outcomes(series, detectors[model](series).flags, granularity)
        )


def _draw(
    current: session.Opened, snapshot: Snapshot, series: Series, masks: Mapping[str, np.ndarray]
) -> None:
    """Where each variable has outcomes of its own, those with the most errors are shown."""
    wrong = np.any([mask for kind, mask in masks.items() if kind != "hit"], axis=0)
    near = int(wrong.any(axis=1).argmax())
    marks = chart_data.marks({kind: mask.max(axis=1) for kind, mask in masks.items()}, near)
    lanes = {}
    if wrong.shape[1] > 1:
        for index in np.argsort(-wrong.sum(axis=0), kind="stable")[: chart_data.MOST_VARIABLES]:
            own = {kind: mask[:, index] for kind, mask in masks.items()}
            lanes[series.variables[index]] = chart_data.marks(own, near)
    chart.viewer(current, snapshot, series.name, marks, lanes)


def _columns(granularity: str) -> dict[str, Any]:
    known = report.headings(granularity)
    numbers = {
        name: st.column_config.NumberColumn(
            known[name][0], help=known[name][1], format="%.3f" if name == "f1" else "localized"
        )
        for name in LISTED[1:]
    }
    # A fixed width, or long names would push the figures out of sight.
    return {"series": st.column_config.TextColumn("Series", width=290)} | numbers
