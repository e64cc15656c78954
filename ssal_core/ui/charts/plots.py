"""Plotly charts of results: curves with bands, and bars."""

from dataclasses import dataclass
from html import escape
from typing import Any

import pandas as pd
import plotly.graph_objects as go
import streamlit as st

from ssal_core.evaluation.palette import CURVES

DASHES = ("solid", "dash", "dot", "dashdot", "longdash")
PATTERNS = ("", "/", ".", "\\", "x", "-")


@dataclass(frozen=True)
class Curve:
    name: str
    y: pd.Series  # indexed by x
    low: pd.Series | None = None
    high: pd.Series | None = None
    starred: float | None = None  # an x to mark


def curves(lines: list[Curve], x_title: str, y_title: str, star: str, **x_axis: Any) -> None:
    figure = go.Figure()
    for index, curve in enumerate(lines):
        colour, x, name = CURVES[index % len(CURVES)], list(curve.y.index), escape(curve.name)
        quiet = {"showlegend": False, "hoverinfo": "skip", "legendgroup": name}
        if curve.low is not None and curve.high is not None:
            outline = {"x": x + x[::-1], "y": [*curve.high, *curve.low[::-1]], "mode": "none"}
            figure.add_scatter(**outline, fill="toself", fillcolor=colour, opacity=0.16, **quiet)
        line = {"color": colour, "dash": DASHES[index % len(DASHES)], "width": 2.2}
        mode = "lines" if len(x) > 20 else "lines+markers"
        figure.add_scatter(x=x, y=list(curve.y), name=name, legendgroup=name, mode=mode, line=line)
        if curve.starred is not None and pd.notna(curve.starred):
            marker = {"symbol": "star", "size": 14, "color": colour}
            level = curve.y.asof(curve.starred)
            figure.add_scatter(x=[curve.starred], y=[level], mode="markers", marker=marker, **quiet)
    if any(pd.notna(curve.starred) for curve in lines):
        marker = {"symbol": "star", "size": 12, "color": CURVES[-1]}
        figure.add_scatter(x=[None], y=[None], mode="markers", marker=marker, name=star)
    figure.update_xaxes(title=x_title, **x_axis).update_yaxes(title=y_title, hoverformat=".4~g")
    _show(figure.update_layout(hovermode="x unified", hoverlabel_namelength=-1), 340)


def bars(shares: pd.DataFrame, y_title: str) -> None:
    """A group for each row, and in it a bar for each column."""
    figure = go.Figure()
    for index, (name, column) in enumerate(shares.items()):
        pattern = {"shape": PATTERNS[index % len(PATTERNS)], "fillmode": "overlay", "size": 6}
        marker = {"color": CURVES[index % len(CURVES)], "pattern": pattern}
        groups = [escape(str(each)) for each in shares.index]
        figure.add_bar(x=groups, y=list(column), name=escape(str(name)), marker=marker)
    figure.update_xaxes(title="Type of anomaly", type="category")
    _show(figure.update_yaxes(title=y_title, range=[0, 1.02], tickformat=".0%"), 300)


def _show(figure: go.Figure, height: int) -> None:
    legend = {"orientation": "h", "y": 1.02, "yanchor": "bottom"}
    figure.update_layout(
        height=height, legend=legend, showlegend=True, margin={"t": 10, "b": 10, "r": 10}
    )
    st.plotly_chart(figure, config={"displayModeBar": False})
