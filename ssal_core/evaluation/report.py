"""An evaluation for people: its pictures and tables as HTML, for the page and the report alike."""

from collections.abc import Mapping
from datetime import date
from pathlib import Path

import pandas as pd
from jinja2 import Environment, FileSystemLoader

from ssal_core.evaluation import palette
from ssal_core.evaluation.baselines import BASELINES
from ssal_core.evaluation.granularity import FALSE_POSITIVES, UNITS
from ssal_core.evaluation.headline import Headline
from ssal_core.evaluation.scope import Scope

TEMPLATES = Path(__file__).with_name("templates")
# A reading is one variable of one point.
COUNTED = {"variable": "readings", "data_point": "points", "series": "series"}
# Each column's heading, and what it means.
COLUMNS = {
    "model": ("Model", ""),
    "type": ("Type", ""),
    "folder": ("Folder", ""),
    "series": ("Series", ""),
    "best": ("Best attainable", "The value of flagging all of a type; 0 for false positives."),
    "exact": ("Variables at fault", "The value of flagging just the variables that are at fault."),
    "hits": ("Hits", "Flagged, and truly anomalous."),
    "false_alarms": ("False alarms", "Flagged, but normal."),
    "misses": ("Misses", "Anomalous, but not flagged."),
    "precision": ("Precision", "The share of flags that are right."),
    "recall": ("Recall", "The share of anomalies that are flagged."),
    "f1": ("{unit} F1", "Precision and recall in one: 1 is perfect, and – is nothing to find."),
    "incident_f1": (
        "Incident F1",
        "The same, from the incidents found, missed and falsely raised.",
    ),
    "average_precision": ("Average precision", "How well the scores rank, whatever the threshold."),
}
MOST_TYPES = 40  # that are drawn; the table has them all


def headings(granularity: str) -> dict[str, tuple[str, str]]:
    unit = UNITS[granularity].capitalize()
    return {name: (title.format(unit=unit), about) for name, (title, about) in COLUMNS.items()}


def what_is_counted(granularity: str) -> str:
    more = ": one variable of one point" if granularity == "variable" else ""
    return f"The counts are of {COUNTED[granularity]}{more}."


def presentable(table: pd.DataFrame) -> pd.DataFrame:
    """The columns that people read. The others are in the files."""
    unscored = "average_precision" in table and table["average_precision"].isna().all()
    shown = table[[name for name in table if name in COLUMNS]]
    return shown.drop(columns="average_precision") if unscored else shown


def exact_values(types: pd.DataFrame) -> pd.DataFrame:
    """The method's values: a row for each type, false positives first, and a column a model."""
    types = _false_positives_first(types)
    limits = types.groupby("type", sort=False)[["best", "exact"]].first()
    if limits["exact"].equals(limits["best"]):
        limits = limits[["best"]]
    values = types.pivot_table("value", "type", "model", sort=False)
    named = limits.rename(columns=lambda name: COLUMNS[name][0])
    return pd.concat([named, values], axis=1).rename_axis("Type")


def incidents_picture(headline: Headline) -> str:
    return _render("incidents.html", headline=headline)


def types_picture(types: pd.DataFrame) -> str:
    groups = list(_false_positives_first(types).groupby("type", sort=False))[: MOST_TYPES + 1]
    rows = {kind: own.to_dict("records") for kind, own in groups}
    false_rows = rows.pop(FALSE_POSITIVES)
    counted = COUNTED[types["granularity"].iloc[0]]
    return _render("types.html", false_rows=false_rows, types=rows, counted=counted)


def figures_table(table: pd.DataFrame) -> str:
    shown, known = presentable(table), headings(table["granularity"].iloc[0])
    return html_table(shown, [known[name] for name in shown], digits=3)


def values_table(types: pd.DataFrame) -> str:
    shown, meanings = exact_values(types).reset_index(allow_duplicates=True), dict(COLUMNS.values())
    return html_table(shown, [(name, meanings.get(name, "")) for name in shown], digits=6)


def html_table(table: pd.DataFrame, titles: list[tuple[str, str]], digits: int) -> str:
    """`titles` has each column's heading and meaning."""

    def cell(value: object) -> str:
        if isinstance(value, float):
            return "–" if pd.isna(value) else f"{value:,.{digits}f}"
        return f"{value:,}" if isinstance(value, int) else str(value)

    numeric = [kind.kind in "if" for kind in table.dtypes]
    rows = [list(map(cell, row)) for row in table.itertuples(index=False)]
    return _render("table.html", titles=titles, numeric=numeric, rows=rows)


def html_report(
    title: str, scope: Scope, headline: Headline, tables: Mapping[str, pd.DataFrame]
) -> str:
    """One file that opens offline."""
    granularity = tables["summary"]["granularity"].iloc[0]
    parts = {name: figures_table(tables[name]) for name in ("summary", "folders", "series")}
    parts |= {
        "incidents": incidents_picture(headline),
        "types": types_picture(tables["types"]),
        "exact": values_table(tables["types"]),
    }
    return _render(
        "report.html",
        title=title,
        scope=scope,
        headline=headline,
        granularity=granularity,
        counts=what_is_counted(granularity),
        today=date.today(),
        parts=parts,
        meanings=headings(granularity).values(),
    )


def _false_positives_first(types: pd.DataFrame) -> pd.DataFrame:
    return types.iloc[(types["type"] != FALSE_POSITIVES).argsort(kind="stable")]


_pages = Environment(loader=FileSystemLoader(TEMPLATES), autoescape=True, trim_blocks=True)
_pages.filters["number"] = "{:,}".format


def _render(template: str, **values: object) -> str:
    return _pages.get_template(template).render(values, palette=palette, baselines=BASELINES)
