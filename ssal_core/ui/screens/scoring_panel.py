"""The Evaluation page's comparison of models against true labels."""

from collections.abc import Mapping
from functools import partial
from typing import NamedTuple

import pandas as pd
import streamlit as st

from ssal_core.data.spreadsheet import to_csv
from ssal_core.evaluation import comparison, report
from ssal_core.evaluation.baselines import BASELINES, affordable, run_baseline
from ssal_core.evaluation.comparison import Detect, Scored
from ssal_core.evaluation.granularity import GRANULARITIES, SeveralTypes
from ssal_core.evaluation.headline import MODEL, Headline
from ssal_core.evaluation.scope import Scope
from ssal_core.evaluation.work import Truth
from ssal_core.project import scoring
from ssal_core.project.snapshot import Snapshot
from ssal_core.ui import session, widgets
from ssal_core.ui.screens import own_detector_panel, series_panel
from ssal_core.ui.text import plain


class Entry(NamedTuple):
    detect: Detect
    version: object  # its flags stay the same for as long as this does


def show(current: session.Opened, snapshot: Snapshot) -> None:
    top, progress = st.container(), st.container()
    st.subheader("In detail", anchor=False)
    granularity, scope, models = _choices(current, snapshot)
    with progress:
        results = _scored(models, scope, snapshot)
    headline = Headline.of(results, scope.where)
    with top:
        widgets.lead(str(headline))
        st.html(report.incidents_picture(headline))
        if snapshot.has_truth:
            _exported(snapshot)
    st.caption(f"{plain(' '.join(scope.notes))} {report.what_is_counted(granularity)}")
    if (tables := _tables(results, granularity)) is None:
        return
    st.html(report.figures_table(tables["summary"]))
    by_type, by_folder, by_series = st.tabs(
        ["By type", "By folder", "By series"], key="breakdown", on_change="rerun"
    )
    with by_type:
        _types(tables["types"], scope)
    with by_folder:
        if by_folder.open:
            st.html(report.figures_table(tables["folders"].sort_values("folder", kind="stable")))
    with by_series:
        if by_series.open:
            detectors = {name: entry.detect for name, entry in models.items()}
            series_panel.show(current, snapshot, scope, tables["series"], detectors)
    with st.container(horizontal=True):
        page = partial(report.html_report, current.project.title, scope, headline, tables)
        stem = f"evaluation-by-{granularity.replace('_', '-')}"
        widgets.download("Report (HTML)", lambda: page().encode(), f"{stem}.html", type="primary")
        for name, table in tables.items():
            label = f"{name.capitalize()} (CSV)"
            widgets.download(label, partial(to_csv, table), f"{stem}-{name}.csv")


def _choices(current: session.Opened, snapshot: Snapshot) -> tuple[str, Scope, dict[str, Entry]]:
    state, project = st.session_state, current.project
    scope = scoring.scope_of(snapshot, state.get("all series", False))
    with st.container(horizontal=True, vertical_alignment="bottom", gap="medium"):
        granularity = st.segmented_control(
            "Count by",
            GRANULARITIES,
            default="data_point",
            required=True,
            format_func=lambda name: name.replace("_", " ").capitalize(),
            help="The granularity: each variable of a point, each point, or each whole series.",
        )
        baselines = st.pills(
            "Baselines",
            list(BASELINES),
            selection_mode="multi",
            default=affordable(scope.series),
            key="baselines",
        )
        more = st.popover("More to compare")
    models = {MODEL: Entry(scoring.model_after(snapshot), snapshot)}
    with more:
        if snapshot.held_out:
            st.toggle("Score the training series too", key="all series")
        if st.toggle("Merge all types into one", key="merge"):
            scope = scope.with_types_merged()
        given = len(snapshot.learner.answers)
        title = "Add the model as it was after this many answers"
        if (
            after := st.number_input(title, 0, max(given - 1, 0), None, disabled=not given)
        ) is not None:
            earlier = scoring.model_after(snapshot, after)
            models[f"model after {after} answers"] = Entry(earlier, snapshot)
        own_detector_panel.show(project, snapshot)
    if scoring.has_detector_in_data(project, scope):
        models[scoring.IN_DATA] = Entry(scoring.detector_in_data, None)
    for name, detector in project.detectors().items():
        models[name] = Entry(detector.detect, detector)
        scope = scope.noting(f"{name}: {detector.describe(scope.series)}")
    models |= {name: Entry(partial(run_baseline, name), None) for name in baselines}
    return granularity, scope, models


def _scored(models: Mapping[str, Entry], scope: Scope, snapshot: Snapshot) -> list[Scored]:
    """Counted once, so that switching granularity only adds up, and baselines outlast answers."""
    kept = st.session_state.setdefault("scored", {})
    answered = snapshot.said.excluded.tolist() if snapshot.has_truth else snapshot.answers
    on = snapshot.revision, [s.name for s in scope.series], answered, st.session_state["merge"]
    for name, (detect, version) in models.items():
        if kept.get(name, (None,))[0] != (version, on):
            with widgets.progress_bar(f"Scoring {name}") as progress:
                kept[name] = (
                    (version, on),
                    comparison.score_model(name, scope.series, detect, progress),
                )
    return [kept[name][1] for name in models]


def _exported(snapshot: Snapshot) -> None:
    truth = Truth(snapshot.dataset, snapshot.learner.timeline)
    scores = truth.score(snapshot.labelled, snapshot.said.excluded)
    if not pd.isna(scores.point_f1):
        st.markdown(
            "That is the model alone. The labels that you would export, with the answers and over "
            f"all series, have a **point F1 of {scores.point_f1:.2f}** and an **event F1 of "
            f"{scores.event_f1:.2f}**.",
            help="For event F1, at least half of an event must be labelled. 1 is perfect.",
        )


def _tables(results: list[Scored], granularity: str) -> dict[str, pd.DataFrame] | None:
    """None, with the cause on the page, where this granularity cannot be used."""
    if granularity == "variable":
        unfit = [r for r in results if not all(each.per_variable for each in r.tallies)]
        for result in unfit:
            st.warning(f"{plain(result.model)} is left out: it does not flag each variable.")
        results = [result for result in results if result not in unfit]
    try:
        return comparison.tables(results, granularity)
    except SeveralTypes as error:
        st.info(
            f"Counting by series needs one type of anomaly in each, and {len(error.mixed)} series "
            "have several. Merge the types to count them all as one."
        )
        merge = partial(st.session_state.update, {"merge": True})
        st.button("Merge the types", type="primary", on_click=merge)
        mixed = pd.DataFrame(error.mixed.items(), columns=["Series", "Types"])
        st.dataframe(mixed, hide_index=True, width="content")
        return None


def _types(types: pd.DataFrame, scope: Scope) -> None:
    st.html(report.types_picture(types))
    if scope.absence:
        with st.container(horizontal=True, vertical_alignment="center"):
            st.markdown(plain(scope.absence))
            widen = partial(st.session_state.update, {"all series": True})
            st.button("Score all series", on_click=widen)
    st.caption(
        "The exact values: each count, divided as the method defines and summed over the series."
    )
    st.html(report.values_table(types))
