"""Compare presets, strategies and self-training modes with the simulated expert."""

from functools import partial

import pandas as pd
import streamlit as st

from ssal_core.data.spreadsheet import to_csv, to_xlsx
from ssal_core.evaluation.experiments import summarise, variants
from ssal_core.learning.setting_specs import SETTINGS
from ssal_core.learning.settings import PRESETS
from ssal_core.project import research
from ssal_core.ui import session, widgets
from ssal_core.ui.charts import plots

MEASURES = {
    "f1": "F1 on held-out series",
    "precision": "Precision on held-out series",
    "recall": "Recall on held-out series",
    "pool_f1": "F1 on the training series",
    "wrong_pseudo_labels": "Wrong pseudo-labels",
    "classified": "Windows classified",
    "left": "Windows left",
    "seconds": "Seconds a round",
}
SUMMARY = {
    "variant": "Preset, strategy, self-training",
    "seeds": "Seeds",
    "answers": "Answers",
    "mean_f1": "Mean F1",
    "worst_f1": "Worst F1",
    "pool_f1": "F1, training series",
    "wrong_pseudo_labels": "Wrong pseudo-labels",
    "runs_stopped": "Runs that stopped",
    "stopped_at": "Stopped at (median)",
    "seconds_a_round": "Seconds a round",
}

current = session.opened()
snapshot = session.snapshot(current, fresh=False)
project, workspace = current.project, current.workspace
session.heading(
    "Experiments", current, "A simulated expert answers from the hidden labels. Your answers stay."
)
if not any(series.truth for series in snapshot.dataset):
    st.info("Experiments need data that came with labels. Add some, or open a demo.")
    st.page_link("pages/home.py", label="Go to the demos")
    st.stop()

job = workspace.jobs.get("experiment")
form, results = st.columns([1, 3], gap="large")
with form.form("grid", border=False):
    presets = st.multiselect(
        "Presets", list(PRESETS), ["default", "classic"], placeholder="default"
    )
    own = "Each preset's own"
    strategies = st.multiselect(
        "Query strategies", list(SETTINGS["strategy"].choices), placeholder=own
    )
    modes = st.multiselect(
        "Self-training", list(SETTINGS["self_training"].choices), placeholder=own
    )
    with st.container(horizontal=True):
        answers = st.number_input("Answers", 1, 5000, 50, help="In each run.")
        seeds = st.number_input("Seeds", 1, 100, 3, help="Runs of each, on different splits.")
    if st.form_submit_button("Run", type="primary", disabled=bool(job and job.running)):
        # All runs share the project's windows and split, so that the curves can be compared.
        settings = snapshot.learner.settings
        shared = {
            "window": settings.window,
            "overlap": settings.overlap,
            "holdout": settings.holdout,
        }
        grid = variants(presets or ["default"], strategies, modes, **shared)
        workspace.jobs["experiment"] = research.start_experiment(
            project, snapshot, grid, seeds, answers
        )
        st.rerun()

with results:
    widgets.job_status(job, "Cancelled. The runs that had ended are kept.")
    stored = project.database.all("experiment")
    if not stored:
        if not (job and job.running):
            st.info("Choose what to compare and press Run. The learning curves will appear here.")
        st.stop()
    with st.container(horizontal=True):
        name = st.selectbox("Experiment", list(stored)[::-1])
        measure = st.selectbox("Show", list(MEASURES), format_func=MEASURES.__getitem__)
    rounds = pd.DataFrame(stored[name]["rounds"])
    summary = summarise(rounds)
    lines = []
    for variant, stopped_at in zip(summary["variant"], summary["stopped_at"], strict=True):
        runs = rounds[rounds["variant"] == variant].pivot_table(measure, "answers", "seed").ffill()
        spread = runs.mean(axis=1), runs.min(axis=1), runs.max(axis=1)
        lines.append(plots.Curve(variant, *spread, starred=stopped_at))
    plots.curves(lines, "Answers", MEASURES[measure], "stop rule fired (median)")
    ended, planned = int(summary["seeds"].sum()), stored[name]["runs"]
    st.caption(
        "Lines are means, and bands run from the worst seed to the best. "
        + f"Only {ended} of {planned} runs have ended. " * (ended < planned)
        + "No series is held out, so all scores are on training series." * (not snapshot.held_out)
    )
    st.dataframe(summary.round(3), hide_index=True, column_config=SUMMARY, placeholder="–")
    with st.container(horizontal=True):
        widgets.download("Every round (CSV)", partial(to_csv, rounds), "experiment.csv")
        sheets = {"summary": summary, "rounds": rounds}
        widgets.download("Summary and rounds (xlsx)", partial(to_xlsx, sheets), "experiment.xlsx")
