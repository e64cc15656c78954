"""What the product does, one click from the first question."""

import numpy as np
import pandas as pd
import streamlit as st

from ssal_core.data.demos import DEMOS
from ssal_core.data.notes import counted
from ssal_core.project import catalogue, news, queues, review
from ssal_core.ui import session, widgets
from ssal_core.ui.charts import progress_data
from ssal_core.ui.screens import reviewing
from ssal_core.ui.text import plain

STEPS = {
    "1. Answer": "Accept or correct the events that it proposes. Every answer is saved at once.",
    "2. Review": "Look over the anomalies that it found, and correct any that are wrong.",
    "3. Export": "Take your rows with their labels, and a detector for new data.",
}

current = session.opened()
begun = any(answer.purpose != "import" for answer in current.project.log.standing())
with st.container(horizontal_alignment="center"), st.container(width=960, gap="medium"):
    with st.container():
        st.space("small")
        st.title("Label anomalies in hundreds of time series, in minutes", anchor=False)
        st.markdown(
            "SSAL Labeler shows you the few stretches of your data that teach it most. You say "
            "whether each is anomalous, and it labels all the rest."
        )
    for column, (step, text) in zip(st.columns(3, gap="medium"), STEPS.items(), strict=True):
        column.markdown(f"**{step}**  \n{text}")

    with st.container(border=True):
        with st.container(horizontal=True, vertical_alignment="center"):
            facts = st.container(gap=None)
            facts.subheader(plain(current.project.title), anchor=False)
            if st.button("Continue labelling" if begun else "Start labelling", type="primary"):
                st.switch_page("pages/label.py")
        fresh, glimpse = st.container(), st.container()
        if remarks := current.project.database.get("remarks"):
            with st.expander(f"{counted(len(remarks), 'remark')} from reading the files"):
                st.dataframe(pd.DataFrame(remarks, columns=["File", "Remark"]), hide_index=True)

    with st.container(horizontal=True):
        if st.button("Label your own data", icon=":material/upload:"):
            st.switch_page("pages/data.py")
        for name, demo in DEMOS.items():
            about = f"Generated. {demo.description}"
            if demo.title != current.project.title and st.button(f"Demo: {demo.title}", help=about):
                session.switch_to(catalogue.demo(name))
        if len(session.known_projects()) > 1 and st.button("Open another project"):
            st.switch_page("pages/projects.py")

with glimpse:
    snapshot = session.snapshot(current)
    if highlights := review.highlights(snapshot, 3):
        st.caption("Some of what the model finds most unusual:")
    for column, span in zip(st.columns(3, gap="medium"), highlights, strict=False):
        with column.container(gap=None):
            widgets.thumbnail(snapshot, span)
            st.caption(widgets.where(snapshot.series(span[0]), span[1]))

with fresh:
    offers = {}
    if len(new := news.visit(current.project, snapshot, session.who())):
        waiting = queues.within(snapshot, queues.items(snapshot, queues.NEW, queues.Filters()), new)
        grown = len(set(snapshot.learner.timeline.series_at(new[:, 0])))
        rows, places = counted(int(np.diff(new).sum()), "row"), counted(len(waiting), "place")
        offers[queues.NEW] = (
            f"**New since your last visit:** {rows} in {grown:,} series, with {places} to check."
        )
    if changed := review.changed_places(snapshot):
        offers[queues.CHANGED] = (
            f"**Values have changed** at {counted(len(changed), 'answered place')}."
        )
    for queue, text in offers.items():
        with st.container(horizontal=True, vertical_alignment="center"):
            st.markdown(text)
            if st.button(f"Review the {queue.lower()}"):
                reviewing.go_to(queue)

dataset = snapshot.dataset
parts = [f"{len(dataset):,} series", counted(sum(map(len, dataset)), "point")]
counts = progress_data.standing(snapshot)
if counts["answers"]:
    parts.append(counted(counts["answers"], "answer"))
incidents = counted(counts["checked"] + counts["unchecked"], "incident")
parts.append(f"{incidents}, {counts['checked']:,} checked")
if snapshot.has_truth:
    parts.append("its own labels stay hidden, to score the model")
facts.markdown(" · ".join(parts) + session.generated_badge(snapshot))
