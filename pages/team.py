"""Who answered what, how far people agree, and the conflicts to settle."""

from collections import Counter

import pandas as pd
import streamlit as st

from ssal_core.data.answers import Answer
from ssal_core.data.notes import counted
from ssal_core.project import team
from ssal_core.ui import session, widgets
from ssal_core.ui.server import access, sign_in
from ssal_core.ui.text import plain

current = session.opened()
snapshot = session.snapshot(current)
project, state = current.project, st.session_state
session.heading("Team", current, "Several people can label at once. Each gets different windows.")


def rename() -> None:
    state["who"] = " ".join(state["name"].split()) or session.DEFAULT_NAME
    st.query_params["name"] = state["who"]


def settle(chosen: Answer) -> None:
    with session.reporting():
        team.settle(project, chosen, session.who())


def ask_twice() -> None:
    with session.reporting():
        project.database.put("ask_twice", state["twice"] / 100)


def unsettle() -> None:
    with session.reporting():
        project.log.undo(session.who(), ["settle"])


with st.container(horizontal=True, gap="large"):
    locked = access.needs_sign_in()
    about = "It is saved with each of your answers, and Undo reaches only your own."
    st.text_input(
        "Your name",
        session.who(),
        60,
        "name",
        help=about,
        on_change=rename,
        disabled=locked,
        width=260,
    )
    share = round(100 * project.database.get("ask_twice", default=team.DEFAULT_SHARE))
    st.number_input(
        "Windows asked of two people (%)",
        0,
        100,
        share,
        5,
        key="twice",
        on_change=ask_twice,
        width=260,
    )

if access.needs_sign_in():
    st.button("Sign out", on_click=sign_in.sign_out)

people, pairs = st.columns([1, 2], gap="large")
people.subheader("Answers", anchor=False)
if given := Counter(answer.who for answer in snapshot.answers if answer.verdict != "skip"):
    people.dataframe(
        pd.DataFrame(given.most_common(), columns=["Name", "Answers"]), hide_index=True
    )
else:
    people.info("No answers yet. The Label page asks the first question.")
pairs.subheader("Agreement", anchor=False)
if agreements := team.agreements(snapshot.answers):
    kappa = st.column_config.NumberColumn(
        "Cohen's kappa", format="%.2f", help="1 is full agreement, and 0 no better than chance."
    )
    headings = {"first": "Person", "second": "With", "windows": "Both answered", "agreed": "Agreed"}
    config: dict = {**headings, "kappa": kappa}
    pairs.dataframe(
        pd.DataFrame(agreements), hide_index=True, column_config=config, placeholder="–"
    )
else:
    pairs.info("This shows once two people, under different names, have answered the same window.")

conflicts = team.conflicts(snapshot.answers)
st.subheader(
    f"{counted(len(conflicts), 'conflict')} to settle" if conflicts else "No conflicts",
    anchor=False,
)
if conflicts:
    st.caption("Until a conflict is settled, the later answer stands.")
if any(
    a.purpose == "settle" and a.who.casefold() == session.who().casefold() for a in snapshot.answers
):
    st.button("Undo my last settlement", on_click=unsettle)
for span, opinions in list(conflicts.items())[:10]:
    with st.container(border=True):
        st.markdown(widgets.where(snapshot.series(span[0]), span[1]))
        for column, answer in zip(st.columns(max(len(opinions), 2)), opinions, strict=False):
            with column:
                widgets.thumbnail(snapshot, answer.reach, answer.ranges, width=560)
                said = counted(len(answer.ranges), "event") if answer.ranges else answer.verdict
                if answer.type:
                    said += f", {answer.type}"
                # The answer is in the key, so a second click cannot land on the next conflict.
                label = plain(f"Keep {answer.who}: {said}")
                st.button(label, key=f"{answer.batch} {span}", on_click=settle, args=[answer])
