"""The baseline for the labelling screen: `st.button` and `st.plotly_chart`, with no learning."""

import os
from pathlib import Path

import pandas as pd
import plotly.graph_objects as go
import streamlit as st


@st.cache_resource
def load() -> list[pd.Series]:
    files = sorted(Path(os.environ["DATA"]).rglob("*.csv"))[:60]
    return [pd.read_csv(file)["value"] for file in files]


st.set_page_config(layout="wide")
st.session_state.setdefault("answers", 0)
if st.button("Normal", shortcut="n"):
    st.session_state["answers"] += 1
answers = st.session_state["answers"]
values, start = load()[answers % len(load())], 100 + 12 * (answers % 40)
for name, part, height in (("zoom", values[start - 72 : start + 96], 340), ("whole", values, 180)):
    figure = go.Figure(go.Scatter(x=part.index, y=part), {"title": f"{name} {answers}."})
    st.plotly_chart(figure.add_vrect(start, start + 24), height=height)
