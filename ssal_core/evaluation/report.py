"""Evaluation tables for people: their headings, and one HTML file that opens offline."""

from collections.abc import Mapping
from datetime import date
from pathlib import Path

import pandas as pd
from jinja2 import Environment, FileSystemLoader

from ssal_core.evaluation.palette import HIT

UNITS = {"variable": "variables of points", "data_point": "points", "series": "series"}
# Each column's heading, and what it means.
COLUMNS = {
    "model": ("Model", ""),
    "type": ("Type", ""),
    "folder": ("Folder", ""),
    "series": ("Series", ""),
    "value": ("Value", "The count, divided as the method defines and summed over the series."),
    "best": ("Best attainable", "The value of catching all of this type; 0 for false positives."),
    "exact": ("Variables at fault", "The value of flagging just the variables that are at fault."),
    "count": ("Flagged", ""),
    "out_of": ("Out of", ""),
    "hits": ("Hits", "Flagged, and truly anomalous."),
    "false_alarms": ("False alarms", "Flagged, but normal."),
    "misses": ("Misses", "Anomalous, but not flagged."),
    "precision": ("Precision", "The share of flags that are right."),
    "recall": ("Recall", "The share of anomalies that are flagged."),
    "f1": ("F1", "Precision and recall in one figure: 1 is perfect."),
    "event_f1": ("Event F1", "F1 over unbroken stretches, where any overlap is a hit."),
    "average_precision": ("Average precision", "How well the scores rank, whatever the threshold."),
}
NORMALISED = ("value", "best", "exact")


def presentable(table: pd.DataFrame) -> pd.DataFrame:
    """Without a column that only repeats its neighbour."""
    repeats = "exact" in table and table["exact"].equals(table["best"])
    return table.drop(columns="exact") if repeats else table


def figure(value: object, column: str) -> str:
    if isinstance(value, float):
        return "–" if pd.isna(value) else f"{value:.6f}" if column in NORMALISED else f"{value:.3f}"
    return f"{value:,}" if isinstance(value, int) else str(value)


def html_report(
    title: str, scope: str, granularity: str, tables: Mapping[str, pd.DataFrame]
) -> str:
    pages = Environment(loader=FileSystemLoader(Path(__file__).parent), autoescape=True)
    return pages.get_template("report.html").render(
        title=title,
        scope=scope,
        granularity=granularity,
        unit=UNITS[granularity],
        today=date.today(),
        tables={name: presentable(table).to_dict("records") for name, table in tables.items()},
        columns=COLUMNS,
        figure=figure,
        colour=HIT,
    )
