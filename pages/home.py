"""What the product does, one click from the first question."""

import pandas as pd
import streamlit as st

from ssal_core.data.demos import DEMOS
from ssal_core.project import catalogue
from ssal_core.ui import session
from ssal_core.ui.text import counted, plain

st.title("Label anomalies in hundreds of time series, in minutes", anchor=False)
st.markdown(
    "SSAL Labeler shows you the few stretches of your data that teach it most. You say whether "
    "each is anomalous, and it labels all the rest."
)
STEPS = {
    "1. Answer": "One key for each highlighted window. Every answer is saved at once.",
    "2. Review": "Look over the anomalies that it found, and correct any that are wrong.",
    "3. Export": "Take your rows with their labels, and a detector for new data.",
}
for column, (step, text) in zip(st.columns(3), STEPS.items(), strict=True):
    column.markdown(f"**{step}**  \n{text}")

current = session.opened()
answers = len(current.project.log.standing())
with st.container(border=True):
    st.subheader(plain(current.project.title), anchor=False)
    facts = st.empty()
    facts.markdown(f"{current.project.series_count():,} series")
    if st.button("Continue labelling" if answers else "Start labelling", type="primary"):
        st.switch_page("pages/label.py")
    if remarks := current.project.database.get("remarks"):
        with st.expander(f"{counted(len(remarks), 'remark')} from reading the files"):
            st.dataframe(pd.DataFrame(remarks, columns=["File", "Remark"]), hide_index=True)

with st.container(horizontal=True):
    if st.button("Label your own data", icon=":material/upload:"):
        st.switch_page("pages/data.py")
    for name, demo in DEMOS.items():
        elsewhere = demo.title != current.project.title
        if elsewhere and st.button(f"Demo: {demo.title}", help=f"Generated. {demo.description}"):
            session.switch_to(catalogue.demo(name))
    if len(session.known_projects()) > 1 and st.button("Open another project"):
        st.switch_page("pages/projects.py")

dataset = session.snapshot(current, fresh=False).dataset
parts = [f"{len(dataset):,} series", counted(sum(map(len, dataset)), "point")]
parts += [counted(answers, "answer")] * bool(answers)
parts += [":gray-badge[Generated data]"] * any(series.generated for series in dataset)
if any(series.truth for series in dataset):
    parts.append("It came with labels, which stay hidden and are used to score the model.")
facts.markdown(" · ".join(parts))
