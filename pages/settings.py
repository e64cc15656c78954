"""Change how the loop works, at any point in a project."""

from dataclasses import replace
from typing import Any

import streamlit as st

from ssal_core.errors import SsalError
from ssal_core.learning.setting_specs import SETTINGS
from ssal_core.learning.settings import EVENT_SETTINGS, PRESETS
from ssal_core.project import anomaly_types
from ssal_core.ui import session
from ssal_core.ui.text import plain

COMMON = {
    "events": ["strategy", "self_training", "stop_rule"],
    "windows": ["window", "strategy", "self_training", "feature_set"],
}

current = session.opened()
project, state = current.project, st.session_state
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
    key=f"preset {saved}",
    help="Default labels whole events. Windows asks about short windows of one size. Classic is "
    "the published method, on windows and with permanent pseudo-labels.",
)
shown = presets[preset] if preset else saved
offered = {name: list(setting.choices) for name, setting in SETTINGS.items()}
if shown.learner == "events":
    offered = {name: list(choices) for name, choices in EVENT_SETTINGS.items()}
del offered["learner"]


def control(name: str) -> Any:
    setting, value = SETTINGS[name], getattr(shown, name)
    common: dict[str, Any] = {"help": setting.help, "key": f"{name} {saved} {preset}"}
    if setting.choices:
        return st.selectbox(setting.title, offered[name], offered[name].index(value), **common)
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
    values = controls(COMMON[shown.learner])
    with st.expander("Advanced"):
        rest = [name for name in offered if name not in values]
        values |= controls(sorted(rest, key=lambda name: isinstance(getattr(saved, name), bool)))
    if shown.columns:
        kept = st.checkbox(f"Use only the chosen features: {plain(', '.join(shown.columns))}", True)
        same = (values["feature_set"], values["signal"]) == (shown.feature_set, shown.signal)
        values["columns"] = shown.columns if kept and same else ()
    apply = st.form_submit_button("Apply", type="primary")
if apply:
    project.configure(replace(shown, **values))
    state["applied"] = project.settings
    st.rerun()  # so that the controls are drawn from what is saved now
if state.get("applied") == saved:
    session.snapshot(current)
    st.success("Applied. The model has learned again from every answer.")
state.pop("applied", None)


def change_types(key: str, before: list[str]) -> None:
    assert known is not None
    added, removed = [name for name in state[key] if name not in before], {*before} - {*state[key]}
    state["type edits"] = state.get("type edits", 0) + 1
    try:
        anomaly_types.change(project, known, added, removed)
    except SsalError as error:
        state["type problem"] = str(error)


st.subheader("Types of anomaly", anchor=False)
if (known := current.workspace.snapshot) is not None:
    keys = {name: key for key, name in enumerate(anomaly_types.on_keys(project, known), 1) if name}
    key = f"types {state.get('type edits')} {keys}"
    st.multiselect(
        "Nine have a number key. Removing one leaves its answers and the other keys as they are.",
        list(keys),
        list(keys),
        lambda name: f"{keys[name]}: {name}" if keys.get(name, 99) <= anomaly_types.KEYS else name,
        key=key,
        on_change=change_types,
        args=[key, list(keys)],
        accept_new_options=True,
        placeholder="Type a name, such as spike, and press Enter",
    )
    if problem := state.pop("type problem", None):
        st.error(plain(problem))
