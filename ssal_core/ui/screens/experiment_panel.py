"""One saved experiment: its curves, its summary and its settings."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict
from functools import partial

import pandas as pd
import streamlit as st

from ssal_core.data.notes import counted
from ssal_core.data.spreadsheet import to_csv, to_xlsx
from ssal_core.evaluation.experiments import across_seeds, presentable, summarise
from ssal_core.evaluation.report import html_table
from ssal_core.evaluation.work import Truth
from ssal_core.learning.setting_specs import describe_settings
from ssal_core.project import saved_experiments
from ssal_core.project.project import Project
from ssal_core.project.saved_experiments import Experiment
from ssal_core.project.snapshot import Snapshot
from ssal_core.ui import session, widgets
from ssal_core.ui.charts import plots
from ssal_core.ui.text import plain

MEASURES = {
    "label_point_f1": "Point F1 of the labels",
    "label_event_f1": "Event F1 of the labels",
    "f1": "Window F1, held out",
    "precision": "Window precision, held out",
    "recall": "Window recall, held out",
    "pool_f1": "Window F1 on the training series",
    "wrong_pseudo_labels": "Wrong pseudo-labels",
    "classified": "Windows classified",
    "left": "Windows left",
    "seconds": "Seconds a round",
}
SHARES = ("label_point_f1", "label_event_f1", "f1", "precision", "recall", "pool_f1")
ALONG = {"actions": "Work", "answers": "Answers"}
AXES = {"actions": "Keys and drags", "answers": "Answers"}


def show(project: Project, snapshot: Snapshot, kept: Sequence[Experiment]) -> None:
    by_key = {each.key: each for each in kept}
    with st.container(horizontal=True, vertical_alignment="bottom"):
        # Keyed by the newest, so that one which has just been run comes to the front.
        key = st.selectbox(
            "Experiment", list(by_key), 0, lambda key: by_key[key].title, f"shown {kept[0].key}"
        )
        experiment = by_key[key]
        if st.button("Rename"):
            _rename(project, experiment)
        if st.button("Delete"):
            _delete(project, experiment)
    rounds, summary = experiment.rounds, summarise(experiment.rounds)
    _curves(experiment, snapshot)
    ended = int(summary["seeds"].sum())
    if ended < experiment.runs:
        st.caption(f"Only {ended} of {experiment.runs} runs have ended.")
    _summary(summary, experiment)
    with st.container(horizontal=True):
        widgets.download("Every round (CSV)", partial(to_csv, rounds), "experiment.csv")
        sheets = {"summary": summary, "rounds": rounds}
        if experiment.plan:
            variants = experiment.plan.variants.items()
            sheets["settings"] = pd.DataFrame({"variant": n, **asdict(s)} for n, s in variants)
            sheets["settings"] = sheets["settings"].drop(columns=["seed", "columns"])
        widgets.download("Summary and rounds (xlsx)", partial(to_xlsx, sheets), "experiment.xlsx")


def _curves(experiment: Experiment, snapshot: Snapshot) -> None:
    rounds = experiment.rounds
    measures, axes = ([n for n in names if rounds[n].notna().any()] for names in (MEASURES, ALONG))
    # An experiment of format 1 has only the project's split to go by.
    held_out = experiment.held_out if experiment.plan else bool(snapshot.held_out)
    titles = {
        name: title if held_out else title.replace("held out", "on the series learned from")
        for name, title in MEASURES.items()
    }
    with st.container(horizontal=True, vertical_alignment="bottom"):
        measure = st.selectbox("Show", measures, format_func=titles.__getitem__, width=340)
        along = st.segmented_control(
            "Against", axes, default=axes[0], required=True, format_func=ALONG.__getitem__
        )
    lines = []
    for variant, own in rounds.groupby("variant", sort=False):
        runs = across_seeds(own, measure, along)
        stopped_at = own[own["stop"]].groupby("seed")[along].min().median()
        spread = runs.mean(axis=1), runs.min(axis=1), runs.max(axis=1)
        lines.append(plots.Curve(str(variant), *spread, starred=stopped_at))
    if along == "actions":
        lines += _by_hand(experiment, snapshot, measure)
    plots.curves(
        lines, AXES[along], titles[measure], "stop rule fired (median)", share=measure in SHARES
    )
    st.caption(
        "Lines are means, and bands run from the worst seed to the best. The labels are an "
        "export's, in all series. A seed with nothing to find is left out."
    )


def _by_hand(experiment: Experiment, snapshot: Snapshot, measure: str) -> Iterator[plots.Curve]:
    if measure.startswith("label_") and experiment.revision == snapshot.revision:
        actions, scores = zip(
            *Truth(snapshot.dataset, snapshot.learner.timeline).by_hand(), strict=True
        )
        line = pd.DataFrame(list(scores), actions)[measure.removeprefix("label_")]
        yield plots.Curve("by hand", line.loc[: experiment.rounds["actions"].max()], reference=True)


def _summary(summary: pd.DataFrame, experiment: Experiment) -> None:
    """A column for each variant, under the settings that it ran with."""
    cells = presentable(summary)
    if plan := experiment.plan:
        end = (
            counted(plan.answers, "answer")
            if plan.answers
            else f"{plan.work:.0%} of the work by hand"
        )
        expert = "accepts proposals that are nearly right" if plan.quick_expert else "is exact"
        st.markdown(
            f"{experiment.series:,} series, {counted(plan.seeds, 'seed')}, each to {end}. "
            f"The expert {expert}."
        )
        cells.loc["Settings"] = [describe_settings(plan.variants[name]) for name in cells]
        cells = cells.loc[["Settings", *cells.index[:-1]]]
    titles = [(name, "") for name in ("Preset, strategy, self-training", *cells)]
    st.html(html_table(cells.reset_index(), titles, 3))


@st.dialog("Rename the experiment")
def _rename(project: Project, experiment: Experiment) -> None:
    with st.form("rename", border=False), session.reporting():
        name = st.text_input("New name", experiment.name, max_chars=60)
        if st.form_submit_button("Save the name", type="primary"):
            saved_experiments.rename(project, experiment.key, name.strip())
            st.rerun()


@st.dialog("Delete the experiment?")
def _delete(project: Project, experiment: Experiment) -> None:
    st.markdown(f"**{plain(experiment.title)}** will be gone for good.")
    with st.container(horizontal=True), session.reporting():
        if st.button("Keep it", type="primary"):
            st.rerun()
        if st.button("Delete for good"):
            saved_experiments.delete(project, experiment.key)
            st.rerun()
