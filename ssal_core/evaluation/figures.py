"""A series with its labels, as a Plotly figure for notebooks."""

from html import escape

import numpy as np
lazy from plotly.graph_objects import Figure
lazy from plotly.subplots import make_subplots

from ssal_core.data.ranges import as_ranges, touching
from ssal_core.data.series import FinalLabels, Series, Source, runs
from ssal_core.evaluation import palette
from ssal_core.evaluation.thinning import thin
from ssal_core.features.outside import alarms
from ssal_core.learning.learner import Question

MOST_POINTS, MOST_VARIABLES = 20_000, 8
AROUND = 150  # rows to each side of a question, at least


def labelled_figure(series: Series, labelling: FinalLabels, question: Question | None) -> Figure:
    first, last, title = 0, len(series), escape(series.name)
    anomalous, by_model = labelling.labels.anomalous, labelling.source == Source.MODEL
    marks = {
        palette.MARKS["person_anomalous"][:2]: runs(anomalous & ~by_model),
        palette.MARKS["model"][:2]: runs(anomalous & by_model),
    }
    if series.outside:
        marks[palette.MARKS["outside"][:2]] = runs(alarms(series.outside))
    if question:
        _, start, stop = question.reach
        around = max((stop - start) // 2, AROUND)
        first, last = max(start - around, 0), min(stop + around, len(series))
        marks["Proposed", palette.QUESTION] = as_ranges(question.proposed)
        title += f": which of the rows {question.start} to {question.stop - 1} are anomalous?"

    # Of many variables, those that are flagged most.
    assert labelling.labels.by_variable is not None
    flagged = labelling.labels.by_variable[first:last].sum(axis=0)
    shown = np.sort(np.argsort(-flagged, kind="stable")[:MOST_VARIABLES]).tolist()
    figure = make_subplots(len(shown), shared_xaxes=True, vertical_spacing=0.02)
    for place, variable in enumerate(shown, 1):
        column = series.values[:, variable]
        lines = [(thin(column, first, last, MOST_POINTS), "", palette.LINE)]
        for (name, colour), ranges in marks.items():
            inside = touching(ranges, first, last).clip(first, last)
            if len(inside):  # -1 breaks the line between two ranges
                parts = (thin(column, start, stop, MOST_POINTS) for start, stop in inside)
                rows = np.concatenate([np.r_[part, -1] for part in parts])
                lines.append((rows, name, colour))
        for rows, name, colour in lines:
            figure.add_scatter(
                x=series.times[np.maximum.accumulate(rows)],
                y=np.where(rows < 0, np.nan, column[rows]),
                customdata=rows,
                hovertemplate="%{y} at %{x}<br>row %{customdata}<extra></extra>",
                mode="lines+markers" if name else "lines",
                line={"color": colour, "width": 1.2},
                name=name,
                legendgroup=name,
                showlegend=bool(name) and place == 1,
                row=place,
                col=1,
            )
        figure.update_yaxes(title_text=escape(series.variables[variable]), row=place, col=1)
    if question:
        began, ended = series.times[[question.start, question.stop - 1]].tolist()
        figure.add_vrect(began, ended, fillcolor=palette.QUESTION, opacity=0.1, line_width=0)
    return figure.update_layout(title=title, template="plotly_white", height=260 + 120 * len(shown))
