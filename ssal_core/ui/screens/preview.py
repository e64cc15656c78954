"""What was read from the user's files, shown before anything is saved."""

from html import escape

import numpy as np
import pandas as pd
import plotly.graph_objects as go
import streamlit as st

from ssal_core.data.dataset import Dataset
from ssal_core.data.notes import counted
from ssal_core.data.series import Series
from ssal_core.evaluation.palette import LINE
from ssal_core.evaluation.thinning import thin
from ssal_core.project.project import remarks
from ssal_core.ui.charts.chart_data import MOST_POINTS, MOST_VARIABLES


def show(dataset: Dataset) -> str | None:
    """Returns the file on view: a series' own, or one that other columns might make readable."""
    by_name = {series.name: series for series in dataset.series}
    files = {item.series.name: item.file for item in dataset.loaded}
    files |= {f"{each.file} (left out)": each.file for each in dataset.skipped if each.header}
    if not files:
        return None
    state = st.session_state
    if state.get("previewed") not in files:  # a correction can rename a file's series, or drop them
        same_file = (name for name in files if files[name] == state.get("previewed file"))
        state["previewed"] = next(same_file, next(iter(files)))
    name = st.selectbox(_summary(dataset), list(files), key="previewed")
    state["previewed file"] = files[name]
    if name in by_name:
        _plot(by_name[name])
    if found := remarks(dataset):
        left_out = f", {counted(len(dataset.skipped), 'file')} left out" if dataset.skipped else ""
        with st.expander(counted(len(found), "remark") + left_out, bool(dataset.skipped)):
            st.dataframe(pd.DataFrame(found, columns=["File", "Remark"]), hide_index=True)
    return files[name]


def _summary(dataset: Dataset) -> str:
    labelled = sum(series.truth is not None for series in dataset.series)
    points = counted(sum(map(len, dataset.series)), "point")
    text = f"Preview: {len(dataset.loaded):,} series, {points}, {labelled or 'none'} with labels"
    if any(item.answers or item.exported for item in dataset.loaded):
        text += ". Exported answers come back, and the model's labels do not"
    return text


def _plot(series: Series) -> None:
    shown = series.variables[:MOST_VARIABLES]
    titles, height = [escape(name[:80]) for name in shown], 120 + 90 * len(shown)
    figure = go.Figure().set_subplots(
        len(shown), 1, shared_xaxes=True, vertical_spacing=30 / height, subplot_titles=titles
    )
    figure.update_annotations(x=0, xanchor="left", font_size=13)
    for index in range(len(shown)):
        rows = thin(series.values[:, index], 0, len(series), MOST_POINTS)
        x, y = series.times[rows], np.ascontiguousarray(series.values[rows, index])
        figure.add_scatter(
            x=x, y=y, line={"color": LINE, "width": 1}, name="", row=index + 1, col=1
        )
    figure.update_xaxes(title="Time" if series.dated else "Step", row=len(shown))
    figure.update_layout(showlegend=False, margin={"t": 25, "b": 5, "r": 5}, height=height)
    st.plotly_chart(figure, config={"displayModeBar": False})
