"""Compare presets, strategies and self-training modes with the simulated expert."""

import streamlit as st

from ssal_core.evaluation.experiments import variants
from ssal_core.learning.setting_specs import SETTINGS
from ssal_core.learning.settings import PRESETS
from ssal_core.project import saved_experiments
from ssal_core.ui import session, widgets
from ssal_core.ui.screens import experiment_panel

BESIDE = "They run beside each preset as it is."

current = session.opened()
snapshot = session.snapshot(current, fresh=False)
project, jobs, settings = current.project, current.workspace.jobs, snapshot.learner.settings
session.heading(
    "Experiments", current, "A simulated expert answers from the hidden labels. Your answers stay."
)
if not snapshot.has_truth:
    st.info("Experiments need data that came with labels. Add some, or open a demo.")
    st.page_link("pages/home.py", label="Go to the demos")
    st.stop()

job = jobs.get("experiment")
running = bool(job and job.running)
form, results = st.columns([1, 3], gap="large")
with form.form("grid", border=False):
    name = st.text_input("Name", max_chars=60, placeholder="Optional")
    presets = st.multiselect(
        "Presets", list(PRESETS), ["default", "classic"], placeholder="default"
    )
    strategies, modes = (
        st.multiselect(title, list(SETTINGS[setting].choices), placeholder="None", help=BESIDE)
        for title, setting in (
            ("Other query strategies", "strategy"),
            ("Other self-training", "self_training"),
        )
    )
    with st.container(horizontal=True, vertical_alignment="bottom"):
        budget = st.number_input("Each run ends after", 1, 5000, 50, width=130)
        unit = st.selectbox("Unit", ["answers", "% of hand work"], label_visibility="collapsed")
    seeds = st.number_input(
        "Seeds", 1, 100, 3, help="Runs of each, on different splits.", width=130
    )
    with st.expander("Advanced"):
        holdout = st.number_input("Held-out share", 0.0, 0.9, float(settings.holdout), 0.1)
        quick = st.checkbox(
            "The expert accepts proposals that are nearly right",
            help="As a person would. Otherwise it is exact, and drags every event that is not.",
        )
    if st.form_submit_button("Run", type="primary", disabled=running):
        # All runs share the project's windows and one split, so that the curves can be compared.
        shared = {"window": settings.window, "overlap": settings.overlap, "holdout": holdout}
        # "" stands for a preset's own.
        grid = variants(presets or ["default"], ["", *strategies], ["", *modes], **shared)
        answers, work = (budget, None) if unit == "answers" else (None, budget / 100)
        plan = saved_experiments.Plan(grid, seeds, answers, work, quick)
        jobs["experiment"] = saved_experiments.start(project, snapshot, name.strip(), plan)
        st.rerun()

with results:
    widgets.job_status(job, "Cancelled. The runs that had ended are kept.")
    if kept := saved_experiments.kept(project):
        experiment_panel.show(project, snapshot, kept)
    elif not running:
        st.info("Choose what to compare and press Run. The learning curves will appear here.")
