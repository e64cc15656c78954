"""Change how the loop works, at any point in a project."""

from dataclasses import replace
from typing import Any

import streamlit as st

from ssal_core.learning.checks import SETTINGS
from ssal_core.learning.settings import PRESETS
from ssal_core.ui import outbox, session
from ssal_core.ui.text import plain

COMMON = ("window", "strategy", "self_training", "feature_set")

current = session.opened()
project = current.project
saved = project.settings
session.heading("Settings", current, "The defaults suit most data. A change keeps every answer.")

# A preset is the method; the window and the split belong to the project.
presets = {
    name: replace(each, window=saved.window, seed=saved.seed) for name, each in PRESETS.items()
}
matching = next((name for name, each in presets.items() if each == saved), None)
preset = st.segmented_control(
    "Preset",
    list(presets),
    default=matching,
    format_func=str.capitalize,
    help="Classic is the published method, with permanent pseudo-labels. It is less accurate.",
)
shown = presets[preset] if preset else saved


def control(name: str) -> Any:
    setting, value = SETTINGS[name], getattr(shown, name)
    common: dict[str, Any] = {"help": setting.help, "key": f"{name} {value} {preset}"}
    if setting.choices:
        return st.selectbox(
            setting.title, list(setting.choices), list(setting.choices).index(value), **common
        )
    if setting.bounds:
        return st.number_input(
            setting.title, *map(type(value), setting.bounds), value=value, **common
        )
    return st.checkbox(setting.title, value, **common)


def controls(names: list[str]) -> dict[str, Any]:
    values = {}
    for first in range(0, len(names), 4):
        for column, name in zip(st.columns(4), names[first : first + 4], strict=False):
            with column:
                values[name] = control(name)
    return values


with st.form("settings", border=False):
    values = controls(list(COMMON))
    with st.expander("Advanced"):
        rest = [name for name in SETTINGS if name not in COMMON]
        values |= controls(sorted(rest, key=lambda name: isinstance(getattr(saved, name), bool)))
    if shown.columns:
        kept = st.checkbox(f"Use only the chosen features: {plain(', '.join(shown.columns))}", True)
        same = (values["feature_set"], values["signal"]) == (shown.feature_set, shown.signal)
        values["columns"] = shown.columns if kept and same else ()
    if st.form_submit_button("Apply", type="primary"):
        project.configure(replace(shown, **values))
        session.snapshot(current)
        st.success("Applied. The model has learned again from every answer.")

st.subheader("Types of anomaly", anchor=False)
if (known := current.workspace.snapshot) is not None:
    types = outbox.type_names(project, known)
    st.multiselect(
        "These are on the number keys, in this order. Removing one leaves its answers as they are.",
        types,
        types,
        key="types",
        on_change=lambda: project.database.put("types", st.session_state["types"]),
        max_selections=outbox.MOST_TYPES,
        accept_new_options=True,
        placeholder="Type a name, such as spike, and press Enter",
    )
