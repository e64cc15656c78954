"""Plotly charts of results: curves with bands."""

from dataclasses import dataclass
from html import escape
from typing import Any

import pandas as pd
import plotly.graph_objects as go
import streamlit as st

from ssal_core.evaluation.palette import CURVES, LINE

DASHES = ("solid", "dash", "dot", "dashdot", "longdash")


@dataclass(frozen=True)
class Curve:
    name: str
    y: pd.Series  # indexed by x
    low: pd.Series | None = None
    high: pd.Series | None = None
    starred: float | None = None  # an x to mark
    reference: bool = False  # drawn thin and grey


def curves(
    lines: list[Curve], x_title: str, y_title: str, star: str, share: bool = False, **x_axis: Any
) -> None:
    """With `share`, the y axis runs from 0 to 1."""
    figure = go.Figure()
    for index, curve in enumerate(lines):
        colour, x, name = CURVES[index % len(CURVES)], list(curve.y.index), escape(curve.name)
        quiet = {"showlegend": False, "hoverinfo": "skip", "legendgroup": name}
        if curve.low is not None and curve.high is not None:
            outline = {"x": x + x[::-1], "y": [*curve.high, *curve.low[::-1]], "mode": "none"}
            figure.add_scatter(**outline, fill="toself", fillcolor=colour, opacity=0.16, **quiet)
        line = {"color": colour, "dash": DASHES[index % len(DASHES)], "width": 2.2}
        mode = "lines" if len(x) > 20 or curve.reference else "lines+markers"
        if curve.reference:
            line = {"color": LINE, "width": 1.2}
        figure.add_scatter(x=x, y=list(curve.y), name=name, legendgroup=name, mode=mode, line=line)
        if curve.starred is not None and pd.notna(curve.starred):
            marker = {"symbol": "star", "size": 14, "color": colour}
            level = curve.y.asof(curve.starred)
            figure.add_scatter(x=[curve.starred], y=[level], mode="markers", marker=marker, **quiet)
    if any(pd.notna(curve.starred) for curve in lines):
        marker = {"symbol": "star", "size": 12, "color": CURVES[-1]}
        figure.add_scatter(x=[None], y=[None], mode="markers", marker=marker, name=star)
    figure.update_xaxes(title=x_title, **x_axis)
    figure.update_yaxes(title=y_title, hoverformat=".4~g", range=[-0.02, 1.02] if share else None)
    figure.update_layout(
        height=380,
        hovermode="x unified",
        hoverlabel_namelength=-1,
        legend={"orientation": "h", "y": 1.02, "yanchor": "bottom"},
        showlegend=True,
        margin={"t": 10, "b": 10, "r": 10},
    )
    st.plotly_chart(figure, config={"displayModeBar": False})
