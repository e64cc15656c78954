"""Choose a small set of features by forward selection, and adopt it for the project."""

from dataclasses import replace
from functools import partial

import streamlit as st

from ssal_core.data.notes import counted
from ssal_core.data.spreadsheet import to_csv
from ssal_core.evaluation.feature_study import steps_table
from ssal_core.evaluation.report import html_table
from ssal_core.features.extract import FEATURE_SETS
from ssal_core.features.selection.search import LEAST_GAIN
from ssal_core.features.spec import SIGNALS
from ssal_core.learning.windows.classifiers import CLASSIFIERS
from ssal_core.project import feature_selection
from ssal_core.ui import session, widgets
from ssal_core.ui.charts import plots

STEPS = {
    "size": "Size",
    "added": "Feature added",
    "f1": "Window F1, shuffled",
    "f1_by_series": "Window F1, series held out",
    "outcome": "Outcome",
}

current = session.opened()
snapshot = session.snapshot(current)
project, jobs, settings = current.project, current.workspace.jobs, snapshot.learner.settings
session.heading(
    "Features", current, "Find the few numbers about a window that best reveal an anomaly."
)

job = jobs.get("selection")
form, results = st.columns([1, 3], gap="large")
with form.form("selection", border=False):
    sets = {name: each.title or name for name, each in FEATURE_SETS.items()}
    feature_set = st.selectbox(
        "Choose among", list(sets), list(sets).index("pool"), sets.__getitem__
    )
    sources = ["The hidden labels", "The answers"] if snapshot.has_truth else ["The answers"]
    source = st.selectbox("Learn from", sources, help="Held-out series never take part.")
    classifier = st.selectbox("Classifier", list(CLASSIFIERS))
    sizes = st.slider("Number of features", 1, 30, (1, 15))
    with st.expander("Advanced"):
        signal = st.selectbox("The pool's signal", SIGNALS)
        quick = st.checkbox("Quick", True, help="Cross-validate only the promising candidates.")
    if st.form_submit_button("Select features", type="primary", disabled=bool(job and job.running)):
        spec = replace(settings.feature_spec, feature_set=feature_set, signal=signal, columns=())
        from_answers = source == "The answers"
        jobs["selection"] = feature_selection.start_selection(
            project, snapshot, spec, from_answers, classifier, sizes, quick
        )
        st.rerun()

with results:
    widgets.job_status(job, "Cancelled. Press Select features to start again.")
    if (found := project.database.get("selection")) is None:
        if not (job and job.running):
            st.info(
                "Press Select features. Window F1 against the number of features will appear here."
            )
        st.stop()
    steps, chosen = steps_table(found).set_index("size", drop=False), found["chosen"]
    wanted = {name: found["spec"][name] for name in ("feature_set", "signal", "trim")}
    adopted = replace(settings, **wanted, columns=tuple(chosen))
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown(
            f"Chose **{counted(len(chosen), 'feature')}** of the {wanted['feature_set']} set from "
            f"{found['windows']:,} {'answered' if found['from_answers'] else 'labelled'} windows, "
            f"after dropping {len(found['dropped'])} as correlated.",
            width="stretch",
        )
        label = "In use in this project" if adopted == settings else "Use them in this project"
        about = "They describe windows, so the project then uses the window learner."
        st.button(
            label,
            help=about,
            on_click=project.configure,
            args=[adopted],
            disabled=adopted == settings,
        )
    lines = [
        plots.Curve(
            STEPS[f1],
            steps[f1],
            steps[f1] - spread,
            (steps[f1] + spread).clip(upper=1),
            len(chosen),
        )
        for f1 in ("f1", "f1_by_series")
        if (spread := steps[f"{f1}_sd"]).notna().all()
    ]
    plots.curves(
        lines,
        "Number of features",
        f"Window F1 in cross-validation ({found['classifier']})",
        "chosen",
        dtick=1,
    )
    st.caption(
        "Bands are one standard deviation over the folds. Shuffling flatters, because overlapping "
        "windows fall on both sides; holding out whole series shows what to expect on new data."
    )
    outcomes = {True: "✓ Chosen", False: f"Rejected: it gains under {LEAST_GAIN}"}
    shown = steps.assign(outcome=steps["chosen"].map(outcomes))[list(STEPS)]
    st.html(html_table(shown, [(title, "") for title in STEPS.values()], digits=4))
    widgets.download("The table (CSV)", partial(to_csv, steps), "features.csv")
