"""The Evaluation page's comparison of models against true labels."""

from collections.abc import Callable
from functools import partial
from typing import Any

import pandas as pd
import streamlit as st

from ssal_core.data.series import Series, runs
from ssal_core.data.spreadsheet import to_csv
from ssal_core.evaluation import comparison, report
from ssal_core.evaluation.baselines import BASELINES, run_baseline
from ssal_core.evaluation.granularity import FALSE_POSITIVES, GRANULARITIES, SeveralTypes
from ssal_core.project import outputs
from ssal_core.project.snapshot import Snapshot
from ssal_core.ui import session, widgets
from ssal_core.ui.charts import chart, chart_data, plots
from ssal_core.ui.screens import own_detector_panel
from ssal_core.ui.text import plain

NOW = "this project's model"
# A model's name → what identifies its flags, and how to make the detector.
Models = dict[str, tuple[object, Callable[[], comparison.Detect]]]


def show(current: session.Opened, snapshot: Snapshot) -> None:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        granularity = st.segmented_control(
            "Count by",
            GRANULARITIES,
            default="data_point",
            required=True,
            format_func=lambda name: name.replace("_", " ").capitalize(),
            help="The granularity: each variable of a point, each point, or each whole series.",
        )
        chosen = st.pills(
            "Compare with",
            list(BASELINES),
            selection_mode="multi",
            default=["robust z-score", "random"],
        )
        more = st.popover("More to compare")
    held_out_only = bool(snapshot.held_out) and not more.toggle("Score the training series too")
    dataset = outputs.scored_series(snapshot, held_out_only)
    if more.toggle("Merge all types into one", key="merge"):
        dataset = [comparison.merge_types(series) for series in dataset]
    scope = outputs.scope(snapshot, dataset, held_out_only)
    models: Models = {NOW: (snapshot, partial(outputs.model_after, snapshot, None))}
    with more:
        models |= _earlier_model(snapshot)
        own_detector_panel.show(current.project, snapshot)
    own = current.project.detectors()
    if (
        any(series.outside for series in dataset)
        and current.project.database.get("consulted") not in own
    ):
        models[outputs.IN_DATA] = snapshot, lambda: outputs.detector_in_data
    for name, detector in own.items():
        models[name] = detector, partial(getattr, detector, "detect")
        scope += f" {name}: {detector.describe(dataset)}"
    models |= {name: (name, partial(partial, run_baseline, name)) for name in chosen}
    scope += " All types are merged into one." * st.session_state["merge"]
    st.caption(f"{plain(scope)} The counts are of {report.UNITS[granularity]}.")

    results = _scored(models, dataset, snapshot)
    if granularity == "variable":
        unfit = [r for r in results if not all(each.per_variable for each in r.tallies)]
        for result in unfit:
            st.warning(f"{plain(result.model)} is left out: it does not flag each variable.")
        results = [result for result in results if result not in unfit]
    try:
        tables = comparison.tables(results, granularity)
    except SeveralTypes as error:
        st.info(
            f"Counting by series needs one type of anomaly in each, and {len(error.mixed)} series "
            "have several. Merge the types to count them all as one."
        )
        st.button(
            "Merge the types",
            type="primary",
            on_click=st.session_state.update,
            args=[{"merge": True}],
        )
        mixed = pd.DataFrame(error.mixed.items(), columns=["Series", "Types"])
        st.dataframe(mixed, hide_index=True, width="content")
        return
    _table(tables["summary"])
    _breakdowns(current, snapshot, tables, models)
    with st.container(horizontal=True):
        page = partial(report.html_report, current.project.title, scope, granularity, tables)
        widgets.download("Report (HTML)", page, "evaluation.html", type="primary")
        for name, table in tables.items():
            widgets.download(f"{name.capitalize()} (CSV)", partial(to_csv, table), f"{name}.csv")


def _earlier_model(snapshot: Snapshot) -> Models:
    given = len(snapshot.learner.answers)
    title = "Add the model as it was after this many answers"
    after = st.number_input(title, 0, max(given - 1, 0), None, disabled=not given)
    if after is None:
        return {}
    return {f"after {after} answers": (snapshot, partial(outputs.model_after, snapshot, after))}


def _scored(models: Models, dataset: list[Series], snapshot: Snapshot) -> list[comparison.Scored]:
    """Counted once, so that switching granularity only adds up."""
    kept = st.session_state.setdefault("scored", {})
    on = (snapshot, [series.name for series in dataset], st.session_state["merge"])
    for name, (identity, make) in models.items():
        if kept.get(name, (None,))[0] != (identity, on):
            with widgets.progress_bar(f"Scoring {name}") as progress, st.spinner("Scoring…"):
                kept[name] = (identity, on), comparison.score_model(name, dataset, make(), progress)
    return [kept[name][1] for name in models]


def _breakdowns(
    current: session.Opened, snapshot: Snapshot, tables: dict[str, pd.DataFrame], models: Models
) -> None:
    by_type, by_folder, by_series = st.tabs(["By type", "By folder", "By series"])
    with by_type:
        types = tables["types"].sort_values(
            "type", key=lambda t: t.replace(FALSE_POSITIVES, "~"), kind="stable"
        )
        found = types[types["type"] != FALSE_POSITIVES].assign(
            share=lambda t: t["value"] / t["best"]
        )
        left, right = st.columns([3, 2])
        with left:
            _table(report.presentable(types))
        with right:
            shares = found.pivot_table("share", "type", "model", sort=False)
            plots.bars(shares, "Value, as a share of the best")
    with by_folder:
        _table(tables["folders"].sort_values("folder", kind="stable"))
    with by_series:
        table = tables["series"].sort_values("f1", kind="stable")
        table = table.iloc[(table["model"] != NOW).argsort(kind="stable")]
        st.caption("Worst first. Click a row to see its hits, misses and false alarms.")

        def pick(row: pd.Series) -> None:
            st.session_state["examined"] = row["model"], row["series"]

        widgets.pick_row(table, "by series", pick, _columns(table), 260)
        model, name = st.session_state.pop("examined", (None, None))
    if model in models:
        series = next(each for each in outputs.scored_series(snapshot, False) if each.name == name)
        _examine(
            current,
            snapshot,
            series,
            model,
            comparison.outcomes(series, models[model][1]()(series)),
        )


@st.dialog("Hits, misses and false alarms", width="large")
def _examine(
    current: session.Opened, snapshot: Snapshot, series: Series, model: str, outcomes: dict
) -> None:
    wrong = runs(outcomes["miss"] | outcomes["false_alarm"])
    st.markdown(f"**{plain(series.name)}**, as flagged by {plain(model)}. Scroll to zoom.")
    marks = chart_data.marks(outcomes, int(wrong[0, 0]) if len(wrong) else 0)
    chart.viewer(current, snapshot, series.name, marks)


def _table(table: pd.DataFrame) -> None:
    height: Any = "content" if len(table) < 9 else 300
    st.dataframe(
        table, hide_index=True, column_config=_columns(table), height=height, placeholder="–"
    )


def _columns(table: pd.DataFrame) -> dict[str, Any]:
    config: dict[str, Any] = {}
    for name, column in table.items():
        heading, meaning = report.COLUMNS[name]
        digits = {"f": "%.6f" if name in report.NORMALISED else "%.3f", "i": "localized"}
        if column.dtype.kind in digits:
            looks = {"help": meaning or None, "format": digits[column.dtype.kind]}
            config[name] = st.column_config.NumberColumn(heading, **looks)  # type: ignore[arg-type]
        else:
            config[name] = heading
    return config
