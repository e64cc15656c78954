"""Controls that correct the detected columns, one file at a time."""

from dataclasses import replace
from typing import Any

import streamlit as st

from ssal_core.data.dataset import Dataset
from ssal_core.data.notes import counted
from ssal_core.data.options import ColumnChoice, ReadOptions
from ssal_core.ui.text import plain

DETECT, NONE = "(detect)", "(none)"
# What the page has for each command-line option. The longer spelling must come first.
CONTROLS = {
    "--time ''": NONE,
    "--time": "Time column",
    "--variable": "Variables",
    "--label": "Label column",
    "--series": "Series column",
}


def corrections() -> tuple[ColumnChoice, ...]:
    return tuple(_kept().values())


def show(dataset: Dataset, file: str) -> None:
    """The controls of one file, which may be one that was left out."""
    headers = {each.file: each.header for each in dataset.skipped}
    headers |= {item.file: item.columns.all for item in dataset.loaded}
    header = headers[file]
    options = ReadOptions(corrections=corrections())
    choice = replace(options.choice_for(header, file), file=file)
    found = next((item.columns for item in dataset.loaded if item.file == file), None)
    st.markdown(f"Columns of **{plain(file)}**")

    def correct(role: str, key: str) -> None:
        value: Any = st.session_state[key]
        value = tuple(value) if role == "variables" else {DETECT: None, NONE: ""}.get(value, value)
        _kept()[header, file] = replace(_kept().get((header, file), choice), **{role: value})

    for role in ("time", "variables", "label", "series"):
        key, chosen = f"{role} of {file} {header}", getattr(choice, role)
        detected = getattr(found, role, None)
        shown: dict[str, Any] = {"key": key, "on_change": correct, "args": (role, key)}
        if role == "variables":
            st.session_state[key] = list(chosen)
            hint = f"Detected: {', '.join(detected)}" if detected else DETECT
            st.multiselect(CONTROLS["--variable"], header, placeholder=hint, **shown)
        else:
            st.session_state[key] = NONE if chosen == "" else chosen
            hint = f"Detected: {detected or 'none'}" if found else DETECT
            names = [DETECT, NONE, *header]
            st.selectbox(CONTROLS[f"--{role}"], names, None, placeholder=hint, **shown)

    alike = [other for other in headers if headers[other] == header and other != file]
    if any(replace(options.choice_for(header, other), file=file) != choice for other in alike):
        title = f"Apply to the {counted(len(alike), 'other file')} with these columns"
        st.button(title, on_click=_apply_to_all, args=[choice])


def _apply_to_all(choice: ColumnChoice) -> None:
    others = {key: each for key, each in _kept().items() if each.header != choice.header}
    st.session_state["corrections"] = others | {(choice.header, ""): replace(choice, file="")}


def _kept() -> dict[tuple[tuple[str, ...], str], ColumnChoice]:
    """By header and file, not by upload, so that they outlast another upload."""
    return st.session_state.setdefault("corrections", {})
